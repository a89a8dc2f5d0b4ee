// The sentences and displays from which a question is put together.
#include "question/question.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formula/changed.hpp"
#include "problem/wording.hpp"
#include "solution/values.hpp"

namespace gradstep::question {

using document::Calculation;
using document::Paragraph;
using document::Prose;
using document::Section;
using formula::Expr;
using formula::Kind;

void Statement::say(Prose sentence) {
  if (!std::exchange(is_open_, true)) {
    section.blocks.emplace_back(Paragraph{std::move(sentence)});
    return;
  }
  Prose& text = std::get<Paragraph>(section.blocks.back()).text;
  text.emplace_back(" ");
  std::ranges::move(sentence, std::back_inserter(text));
}

void Statement::show(std::vector<Calculation> equations) {
  is_open_ = false;
  if (!equations.empty()) section.blocks.emplace_back(document::Facts{{}, std::move(equations)});
}

void Statement::show(document::Table table) {
  is_open_ = false;
  section.blocks.emplace_back(std::move(table));
}

void Statement::tell(std::string opening, std::vector<Calculation> values) {
  constexpr std::size_t most_in_line = 6;
  const auto is_short = [](const Calculation& value) {
    const Expr& expr = value.terms[0].expr;
    if (expr->kind == Kind::Divide) return expr[0]->args.empty() && expr[1]->args.empty();
    return expr->kind != Kind::List ||
           (expr->args.size() <= most_in_line && expr[0]->kind != Kind::List);
  };
  Prose sentence = {std::move(opening)};
  if (values.size() > most_in_line || !std::ranges::all_of(values, is_short)) {
    say(std::move(sentence));
    return show(std::move(values));
  }
  for (const Calculation& value : values) {
    sentence.emplace_back(&value == values.data()    ? " "
                          : &value == &values.back() ? " and "
                                                     : ", ");
    const Expr& stated = value.terms[0].expr;
    sentence.emplace_back(explain::look_alike(value.subject, stated)
                              ? stated
                              : Expr(Kind::Compare, "==", {value.subject, stated}));
  }
  sentence.emplace_back(".");
  say(std::move(sentence));
}

Expr Statement::typed(const problem::Value& value, std::optional<std::size_t> sample) const {
  if (value.formula) {
    if (!sample) return in_symbols(value.formula);
    if (value.formula->kind == Kind::List) return value.formula[*sample];
    return formula::combine(Kind::Index, {value.formula, formula::numeral(*sample + 1)});
  }
  const number::Shape shape(value.shape.begin() + (sample ? 1 : 0), value.shape.end());
  const std::size_t size = number::size_of(shape);
  const auto entries = numbers_.subspan(value.first + sample.value_or(0) * size);
  if (value.labels) return formula::word(structure.label_at(entries[0]));
  constexpr int typed_digits = 32;
  const auto print = [&](std::size_t i) {
    const number::Printed usual = print_operand(entries[i], {}, 0);
    return usual.exact ? usual : print_operand(entries[i], {}, typed_digits);
  };
  return solution::tensor_term(shape, print, solution::longest_axis_stated(size)).expr;
}

Expr Statement::in_symbols(const Expr& formula) const {
  return changed(formula, [&](const Expr& part) {
    return part->kind == Kind::Name ? symbol(part->text) : part;
  });
}

Expr Statement::symbol(const std::string& name, bool at_start) const {
  const auto& equations = context.plan.graph.equations;
  const auto found = std::ranges::find(equations, name, &plan::Equation::name);
  if (found == equations.end()) return explain::as_symbol(context.notation.letter(name));
  const auto id = static_cast<plan::EquationId>(found - equations.begin());
  const engine::Time first_step{context.plan.schedule.start + 1};
  return context.notation.symbol(id, at_start ? std::optional(first_step) : std::nullopt);
}

void write_question(const explain::Context& context, const problem::Problem& problem,
                    const DrawModel& draw) {
  Statement statement(context, problem.numbers);
  if (!problem.note.empty()) statement.section.blocks.emplace_back(Paragraph{{problem.note}});
  const problem::Wording* wording = context.structure.wording.get();
  if (wording != nullptr && wording->text) {
    std::ranges::move(filled_in(*wording->text, statement, draw),
                      std::back_inserter(statement.section.blocks));
  } else {
    state_letters(statement);
    state_model(statement);
    state_samples(statement);
    state_loss(statement);
    state_values(statement);
    if (context.plan.rule) state_training(statement);
    state_conventions(statement);
  }
  if (context.structure.letters.empty()) state_rounding(statement);
  for (std::size_t i = 0; wording != nullptr && i < wording->parts.size(); ++i) {
    const problem::Part& part = wording->parts[i];
    solution::PartText& filled = context.solution.part_texts.emplace_back();
    if (!part.changed)
      filled = {filled_in(part.text, statement, draw), filled_in(part.answer, statement, draw)};
  }
  document::Document& question = context.solution.question;
  question.title = problem.title;
  question.sections.emplace_back(std::move(statement.section)).id = Section::Id::Statement;
  question.sections.emplace_back(list_asks(context)).id = Section::Id::Asks;
}

void open_with_question(solution::Solution& solution) {
  std::vector<Section>& sections = solution.document.sections;
  std::vector<Section> all = std::exchange(solution.question.sections, {});
  if (!sections.empty() && sections[0].kind == Section::Kind::Part) {
    sections[0].heading = "Solution: " + to_lower(sections[0].heading);
  } else if (!sections.empty() && sections[0].kind != Section::Kind::Answers) {
    all.push_back({Section::Kind::Part, "Solution"});
  }
  std::ranges::move(sections, std::back_inserter(all));
  solution.document = {solution.title, std::move(all)};
}

}  // namespace gradstep::question
