#include "solve/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/grouped.hpp"
#include "base/spelling.hpp"
#include "explain/forms.hpp"
#include "explain/listing.hpp"
#include "figures/illustrator.hpp"
#include "problem/keys.hpp"
#include "solve/other_conventions.hpp"

namespace gradstep::solve {
namespace {

using document::Figure;
using document::Paragraph;
using document::Prose;
using document::Section;
using document::Table;
using solution::Answer;
using solution::Entry;
using solution::Options;

/// One convention's outcome.
struct Trial {
  std::string convention;
  catalog::Rule rule;
  solution::Solution solution;
  std::string error;
};

/// Unlike equations can still agree on this problem, so each distinct set is shown.
void add_rules(const std::vector<Trial>& trials, Section& section) {
  std::vector<explain::Form> forms;
  forms.reserve(trials.size());
  for (const Trial& trial : trials) forms.push_back({trial.rule, {trial.convention}});
  for (const auto& [rule, sharing] : explain::merged(forms)) {
    document::Facts facts = explain::rule_facts("Rule", rule);
    if (sharing.size() < trials.size()) facts.remark = {list_words(sharing)};
    section.blocks.emplace_back(std::move(facts));
  }
}

Section section_for(const std::vector<Trial>& trials, const Comparison::Group& group) {
  Section section{Section::Kind::Stage, list_words(group.conventions)};
  if (!group.error.empty()) {
    section.blocks.emplace_back(
        Paragraph{{"No answer: " + group.error + "."}, document::Tone::Bad});
    return section;
  }
  if (!trials[0].rule.equations.empty()) add_rules(trials, section);
  // Without working, a solution is its answers and any notes on how far their digits hold.
  for (const Section& part : trials[0].solution.document.sections) {
    section.blocks.insert(section.blocks.end(), part.blocks.begin(), part.blocks.end());
  }
  return section;
}

/// Empty past the answer's end: `until` may stop each convention's run at another step.
Prose cell_for(std::span<const Entry> entries, std::size_t place) {
  if (place >= entries.size()) return {};
  const std::string& text = entries[place].printed.text;
  return entries[place].is_label ? Prose{text} : Prose{formula::numeral(text)};
}

/// A row for each entry of the answer to one ask, unless some column has too many.
void add_rows(const Answer& asked, const std::vector<std::span<const Answer>>& columns,
              Table& table) {
  constexpr std::size_t most_entries = 6;
  std::vector<std::span<const Entry>> answers;
  std::size_t longest = 0;
  for (const std::span<const Answer> column : columns) {
    const auto found = std::ranges::find(column, asked.ask, &Answer::ask);
    answers.push_back(found == column.end() ? std::span<const Entry>() : found->entries);
    longest = std::max(longest, answers.back().size());
  }
  if (longest > most_entries) return;
  for (std::size_t i = 0; i < longest; ++i) {
    std::vector<Prose>& row = table.rows.emplace_back();
    row.push_back(
        {asked.shape.empty() ? asked.ask : fmt::format("{}, entry {}", asked.ask, i + 1)});
    for (const std::span<const Entry> entries : answers) row.push_back(cell_for(entries, i));
  }
}

/// The short answers, with a column for each group that has answers. At least one has.
Table side_by_side(const std::vector<Comparison::Group>& groups) {
  Table table{.header = {{"ask"}}};
  std::vector<std::span<const Answer>> columns;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    if (!groups[g].error.empty()) continue;
    table.header.push_back({fmt::format("{}. {}", g + 1, groups[g].conventions[0])});
    columns.emplace_back(groups[g].answers);
  }
  for (const Answer& asked : columns[0]) add_rows(asked, columns, table);
  return table;
}

/// An architecture as the textbook, PyTorch and Keras count it.
std::vector<Trial> try_libraries(const problem::Problem& problem, const Options& options) {
  std::vector<Trial> trials;
  for (const std::string_view library : problem::convention_words) {
    const auto convention = static_cast<problem::Architecture::Convention>(trials.size());
    Trial& trial = trials.emplace_back(Trial{std::string(library)});
    try {
      auto structure = std::make_shared<problem::Structure>(*problem.structure);
      structure->architecture = recounted(*structure->architecture, convention);
      problem::Problem changed = problem;
      changed.structure = structure;
      trial.solution = Solver(structure, options).solve(changed);
    } catch (const Error& error) {
      if (convention == problem.structure->architecture->convention) throw;
      trial.error = error.what();
    }
  }
  return trials;
}

std::vector<Trial> try_conventions(const problem::Problem& problem, const Options& options) {
  const std::optional<problem::Optimizer>& optimizer = problem.structure->optimizer;
  Options answers_only = solution::without_working(options);
  answers_only.document = true;
  if (problem.structure->architecture && !optimizer) return try_libraries(problem, answers_only);
  if (!optimizer || !optimizer->rule.empty()) {
    throw Error(
        "compare needs an optimizer with a name, or an architecture, whose conventions it can try",
        optimizer ? optimizer->span : Span{});
  }
  std::vector<Trial> trials;
  std::optional<Error> first_error;
  for (const catalog::Convention* convention :
       conventions_of(catalog::optimizer_named(optimizer->name))) {
    problem::Problem changed = problem;
    changed.structure = under(*problem.structure, convention->name);
    Trial& trial = trials.emplace_back(Trial{std::string(convention->name)});
    try {
      trial.rule = explain::rule_in_force(*changed.structure->optimizer);
      trial.solution = Solver(changed.structure, answers_only).solve(changed);
    } catch (const Error& error) {
      trial.error = error.what();
      if (!first_error) first_error = error;
    }
  }
  if (first_error && std::ranges::none_of(trials, &std::string::empty, &Trial::error))
    throw Error(*first_error);
  return trials;
}

/// One path for each group of conventions that has answers.
std::optional<Figure> paths_of(const problem::Problem& problem,
                               const std::vector<std::vector<Trial>>& groups) {
  problem::Problem working = problem;
  std::vector<figures::Route> routes;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const Trial& trial = groups[g][0];
    if (!trial.error.empty()) continue;
    if (routes.empty()) working.structure = under(*problem.structure, trial.convention);
    routes.push_back({fmt::format("{}. {}", g + 1, trial.convention), trial.solution.trail});
  }
  return figures::draw_conventions(working, routes);
}

}  // namespace

Comparison compare_conventions(const problem::Problem& problem, const Options& options) {
  const std::vector<Trial> trials = try_conventions(problem, options);
  Comparison comparison{.document = {problem.title}};
  const std::vector<std::vector<Trial>> members =
      grouped(trials, [](const Trial& a, const Trial& b) {
        return a.error == b.error && print_alike(a.solution.answers, b.solution.answers);
      });
  for (const std::vector<Trial>& alike : members) {
    const Trial& first = alike[0];
    Comparison::Group& group = comparison.groups.emplace_back(Comparison::Group{
        {}, explain::in_formulas(first.rule), first.solution.answers, first.error, true});
    for (const Trial& trial : alike) {
      group.conventions.push_back(trial.convention);
      group.certified = group.certified && trial.solution.certified;
    }
  }
  const bool agree = comparison.groups.size() == 1;
  Section opening{
      .blocks = {Paragraph{
          {agree ? "Every convention gives the same answers."
           : !problem.structure->optimizer
               ? "Find your course's answers below. Then put that name in the architecture as its "
                 "\"convention\". Under keras, write the input's channels last."
               : "Find your course's equations, or its key's answers, "
                 "below. Then put that name in the optimizer as its "
                 "\"convention\"."}}}};
  if (Table table = side_by_side(comparison.groups); !agree && !table.rows.empty()) {
    opening.blocks.emplace_back(std::move(table));
  }
  if (std::optional<Figure> paths =
          problem.structure->optimizer ? paths_of(problem, members) : std::nullopt) {
    opening.blocks.emplace_back(std::move(*paths));
  }
  comparison.document.sections.push_back(std::move(opening));
  for (std::size_t g = 0; g < members.size(); ++g) {
    comparison.document.sections.push_back(section_for(members[g], comparison.groups[g]));
  }
  return comparison;
}

}  // namespace gradstep::solve
