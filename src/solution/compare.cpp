#include "solution/compare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "plan/rule.hpp"
#include "solution/doubts.hpp"
#include "solution/figures/illustrator.hpp"
#include "solution/listing.hpp"

namespace gradstep::solution {
namespace {

std::shared_ptr<const problem::Structure> under(const problem::Structure& structure,
                                                std::string_view convention) {
  auto changed = std::make_shared<problem::Structure>(structure);
  changed->optimizer->convention = {std::string(convention)};
  return changed;
}

Options answers_only(Options options, bool document) {
  options.working = false;
  options.lines = false;
  options.question = false;
  options.document = document;
  options.figures = options.figures && document;
  return options;
}

/// A convention's rule, with only the defaults that this problem leaves to it.
catalog::Rule rule_in_force(const problem::Optimizer& optimizer) {
  catalog::Rule rule = plan::rule_of(optimizer);
  std::erase_if(rule.defaults, [&](const formula::Definition& usual) {
    const std::string& name = usual.name.text;
    return problem::find(optimizer.settings, name) != nullptr ||
           (name == "learning_rate" && !optimizer.learning_rate.empty()) ||
           std::ranges::any_of(optimizer.state,
                               [&](auto& state) { return state.name.text == name; });
  });
  return rule;
}

/// One convention's outcome.
struct Trial {
  std::string convention;
  catalog::Rule rule;
  Solution solution;
  std::string error;
};

Section section_for(const std::vector<const Trial*>& trials, const Comparison::Group& group) {
  Section section{Section::Kind::Stage, list_words(group.conventions)};
  // Unlike equations can still agree on this problem, so each distinct set is shown.
  std::vector<std::vector<std::string>> shown;
  for (const Trial* trial : group.error.empty() ? trials : std::vector<const Trial*>{}) {
    const std::vector<std::string> formulas = in_formulas(trial->rule);
    if (std::ranges::count(shown, formulas) > 0) continue;
    shown.push_back(formulas);
    std::vector<std::string> sharing;
    for (const Trial* other : trials) {
      if (in_formulas(other->rule) == formulas) sharing.push_back(other->convention);
    }
    Facts facts = rule_facts("Rule", trial->rule);
    if (sharing.size() < trials.size()) facts.remark = {list_words(sharing)};
    section.blocks.emplace_back(std::move(facts));
  }
  if (!group.error.empty()) {
    section.blocks.emplace_back(Paragraph{{"No answer: " + group.error + "."}, Tone::Bad});
    return section;
  }
  const std::vector<Block>& answers = trials[0]->solution.document.sections.back().blocks;
  section.blocks.insert(section.blocks.end(), answers.begin(), answers.end());
  return section;
}

/// One row an ask and one column a group, for the answers that are single numbers.
Table side_by_side(const std::vector<Comparison::Group>& groups) {
  Table table{.header = {{"ask"}}};
  for (std::size_t g = 0; g < groups.size(); ++g) {
    if (!groups[g].error.empty()) continue;
    table.header.push_back({fmt::format("{}. {}", g + 1, groups[g].conventions[0])});
    std::size_t row = 0;
    for (const Answer& answer : groups[g].answers) {
      constexpr std::size_t longest = 6;
      for (std::size_t i = 0; i < answer.entries.size() && answer.entries.size() <= longest;
           ++i, ++row) {
        if (row == table.rows.size()) {
          table.rows.push_back(
              {{answer.shape.empty() ? answer.ask
                                     : fmt::format("{}, entry {}", answer.ask, i + 1)}});
        }
        const Entry& entry = answer.entries[i];
        table.rows[row].resize(table.header.size() - 1);
        table.rows[row].push_back(entry.is_label ? Prose{entry.printed.text}
                                                 : Prose{formula::numeral(entry.printed.text)});
      }
    }
  }
  for (std::vector<Prose>& row : table.rows) row.resize(table.header.size());
  return table;
}

std::vector<Trial> try_conventions(const problem::Problem& problem, const Options& options) {
  const std::optional<problem::Optimizer>& optimizer = problem.structure->optimizer;
  if (!optimizer || !optimizer->rule.empty()) {
    throw Error("compare needs an optimizer with a name, whose conventions it can try",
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
      trial.rule = rule_in_force(*changed.structure->optimizer);
      trial.solution = Solver(changed.structure, answers_only(options, true)).solve(changed);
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
                               const std::vector<std::vector<const Trial*>>& groups) {
  problem::Problem working = problem;
  std::vector<Route> routes;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const Trial& trial = *groups[g][0];
    if (!trial.error.empty()) continue;
    if (routes.empty()) working.structure = under(*problem.structure, trial.convention);
    routes.push_back({fmt::format("{}. {}", g + 1, trial.convention), trial.solution.trail});
  }
  return draw_conventions(working, routes);
}

}  // namespace

Comparison compare_conventions(const problem::Problem& problem, const Options& options) {
  const std::vector<Trial> trials = try_conventions(problem, options);
  Comparison comparison{.document = {problem.title}};
  std::vector<std::vector<const Trial*>> members;
  for (const Trial& trial : trials) {
    auto group = std::ranges::find_if(comparison.groups, [&](const Comparison::Group& known) {
      return known.error == trial.error && print_alike(known.answers, trial.solution.answers);
    });
    if (group == comparison.groups.end()) {
      group = comparison.groups.insert(
          group, {{}, in_formulas(trial.rule), trial.solution.answers, trial.error});
      members.emplace_back();
    }
    group->conventions.push_back(trial.convention);
    members[group - comparison.groups.begin()].push_back(&trial);
  }

  const bool agree = comparison.groups.size() == 1;
  Section opening{
      .blocks = {Paragraph{{agree ? "Every convention gives the same answers."
                                  : "Find your course's equations, or its key's answers, "
                                    "below. Then put that name in the optimizer as its "
                                    "\"convention\"."}}}};
  if (Table table = side_by_side(comparison.groups); !agree && !table.rows.empty()) {
    opening.blocks.emplace_back(std::move(table));
  }
  if (std::optional<Figure> paths = paths_of(problem, members)) {
    opening.blocks.emplace_back(std::move(*paths));
  }
  comparison.document.sections.push_back(std::move(opening));
  for (std::size_t g = 0; g < members.size(); ++g) {
    comparison.document.sections.push_back(section_for(members[g], comparison.groups[g]));
  }
  return comparison;
}

Rivals::Rivals(const problem::Structure& structure, const Options& options)
    : structure_(structure), options_(answers_only(options, false)) {
  const std::optional<problem::Optimizer>& optimizer = structure.optimizer;
  if (!optimizer || !optimizer->rule.empty() || !optimizer->convention.text.empty()) return;
  const catalog::Rule usual = rule_in_force(*optimizer);
  if (usual.convention != nullptr) {
    form_ = fmt::format("the \"{}\" form of {} ({})", usual.convention->name,
                        usual.optimizer->title, usual.convention->title);
  } else if (problem::find(optimizer->settings, "weight_decay") != nullptr) {
    form_ = "a weight decay that is added to the gradient";
  } else {
    return;
  }
  std::vector<std::vector<std::string>> distinct = {in_formulas(usual)};
  for (const catalog::Convention* convention : conventions_of(*usual.optimizer)) {
    problem::Optimizer other = *optimizer;
    other.convention = {std::string(convention->name)};
    try {
      std::vector<std::string> formulas = in_formulas(rule_in_force(other));
      if (std::ranges::count(distinct, formulas) > 0) continue;
      distinct.push_back(std::move(formulas));
      conventions_.push_back(other.convention.text);
    } catch (const Error&) {
      continue;  // It cannot have been meant: it does not read the problem's settings.
    }
  }
  solvers_.resize(conventions_.size());
}

std::string Rivals::warning(const problem::Problem& problem, const Solution& solution) {
  // A long run is not repeated just to find out.
  const bool is_long = structure_.steps.value_or(structure_.epochs.value_or(1)) > 100;
  for (std::size_t i = 0; i < conventions_.size(); ++i) {
    try {
      std::optional<Solver>& solver = solvers_[i];
      if (!is_long && !solver) solver.emplace(under(structure_, conventions_[i]), options_);
      if (solver && print_alike(solver->solve(problem).answers, solution.answers)) continue;
    } catch (const Error&) {
      continue;
    }
    return fmt::format(
        "The problem names no convention, so this is {}. Other courses {}get other "
        "answers; gradstep compare shows them all.",
        form_, is_long ? "may " : "");
  }
  return {};
}

}  // namespace gradstep::solution
