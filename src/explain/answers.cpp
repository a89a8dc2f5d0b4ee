// The answers: as data, and as the closing section, each with its moment.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "explain/context.hpp"
#include "explain/tensor_formula.hpp"
#include "formula/search.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/update/rule.hpp"
#include "solution/values.hpp"

namespace gradstep::explain {
namespace {

using document::Calculation;
using document::Prose;
using document::Section;
using document::Term;
using formula::Expr;
using formula::Kind;
using plan::Question;
using solution::Answer;
using solution::Entry;

const plan::Equation& equation_at(const Context& context, const Question& question,
                                  std::int64_t step) {
  const plan::Schedule& schedule = context.plan.schedule;
  const bool is_short = question.on_short_batch != plan::none && schedule.is_short(step);
  return context.plan.graph.equations[is_short ? question.on_short_batch : question.equation];
}

Entry entry_for(const Context& context, const Question& question, const number::Real& value) {
  if (question.is_label) {
    return {value, {context.structure.label_at(value), true}, {}, true};
  }
  // A count is a whole number however long it is.
  const auto count =
      context.structure.architecture && context.rounding.kind == number::Rounding::Kind::Automatic
          ? value.whole()
          : std::nullopt;
  return {value,
          count ? number::Printed{std::to_string(*count), true} : print(value, context.rounding),
          context.options.in_full ? print_in_full(value) : std::string()};
}

/// A list over steps has the step as its first axis, or is flat if a short batch makes it ragged.
number::Shape shape_of(const Context& context, const Question& question,
                       const std::vector<engine::Reading>& readings, std::size_t entries) {
  if (readings.empty()) return {0};
  const plan::NodeId value = equation_at(context, question, readings[0].step).reference;
  number::Shape shape = plan::squeezed(context.plan.graph[value].shape);
  if (question.moment.every > 0) shape.insert(shape.begin(), readings.size());
  return number::size_of(shape) == entries ? shape : number::Shape{entries};
}

/// The named value and the entry of it that an ask such as grad(W)[1,2] picks, if it does.
std::optional<std::pair<plan::EquationId, std::size_t>> entry_asked(const plan::Graph& graph,
                                                                    plan::NodeId id) {
  if (!graph.is_written(id, Kind::Index) || graph.size(id) != 1) return std::nullopt;
  const plan::Call& call = graph.call_of(id);
  if (graph.equation_of(call.args[0]) == plan::none) return std::nullopt;
  std::size_t entry = 0;
  for (plan::NodeId at = call.shown; at != call.args[0]; at = graph[at].inputs[0]) {
    if (graph[at].is(number::Primitive::Gather)) {
      entry = graph[at].task.table[entry];
    } else if (graph[at].op != plan::Op::View) {
      return std::nullopt;
    }
  }
  return std::pair(graph.equation_of(call.args[0]), entry);
}

Term value_of(const Context& context, std::span<const Entry> entries, const number::Shape& shape,
              bool is_counted) {
  if (!entries.empty() && entries[0].is_label) {
    std::vector<Expr> labels;
    for (const Entry& entry : entries) labels.push_back(formula::word(entry.printed.text));
    return {labels.size() == 1 ? labels[0] : formula::combine(Kind::List, std::move(labels))};
  }

  Term term = solution::tensor_term(
      shape, [&](std::size_t i) { return entries[i].printed; },
      context.options.detail == solution::Detail::Full
          ? SIZE_MAX
          : solution::longest_axis_stated(entries.size()));
  // Rounding on the way, by carrying or in floating point, leaves only counts and classes exact.
  term.exact =
      term.exact && (is_counted || (!context.structure.carry && context.solution.certified));
  return term;
}

/// Whether an answer has a probability for each class, and so needs the classes named.
bool is_by_class(const Context& context, const Question& question, const Answer& answer) {
  const Expr& head = unindexed(question.formula);
  return (head->text == "yhat" || head->text == "test_yhat") && !answer.shape.empty() &&
         answer.shape.back() == context.structure.classes.size() &&
         context.plan.graph.value_of(context.plan.landmarks.output).size() > 1;
}

}  // namespace

std::string moment_in_words(const Context& context, const Question& question, std::int64_t step) {
  const plan::Plan& plan = context.plan;
  const plan::Equation& asked = plan.graph.equations[question.equation];
  const bool is_of_a_step = std::ranges::any_of(asked.uses, [&](plan::EquationId used) {
    return plan.graph.equations[used].phase == plan::Phase::Step;
  });
  const bool is_only_step = plan.schedule.steps() == 1;
  const bool never_changes = plan.graph[asked.reference].constant && !is_of_a_step;
  if (!plan.rule || (never_changes && (is_only_step || question.moment.is_last()))) return {};
  if (question.moment.after) {
    if (step == plan.schedule.start) return "at the start";
    return is_only_step && step == 1 ? "after the update" : fmt::format("after step {}", step);
  }
  const bool is_of_model = std::ranges::any_of(asked.uses, [&](plan::EquationId used) {
    const plan::Role role = plan.graph.equations[used].role;
    return (role >= plan::Role::Forward && role <= plan::Role::Gradient) ||
           role == plan::Role::Classification;
  });
  if (!is_of_model) return fmt::format("in step {}", step);
  if (plan::sets(*plan.rule, "lookahead"))
    return fmt::format("in step {}, at the look-ahead point", step);
  return is_only_step ? "before the update" : fmt::format("in step {}, before its update", step);
}

Expr subject_of(const Context& context, const Question& question, std::optional<Time> time) {
  const plan::Graph& graph = context.plan.graph;
  const auto symbol = [&](plan::EquationId id, Part part) {
    const plan::Equation& named = graph.equations[id];
    if (named.name == "sample_loss") part.sample = Part::any_sample;
    Expr look =
        context.notation.symbol(id, named.role == plan::Role::Gradient ? std::nullopt : time, part);
    if (named.phase != plan::Phase::Test) return look;
    if (look[0]->kind == Kind::Word || lists("prediction accuracy", look[0]->text))
      return formula::word("test " + look[0]->text);
    return as_symbol(formula::combine(Kind::Subscript, {look[0], formula::word("test")}));
  };
  const plan::NodeId asked = graph.equations[question.equation].definition;
  if (const auto picked = entry_asked(graph, asked)) return symbol(picked->first, {picked->second});
  const Expr written = TensorWriter{context.plan, [&](plan::EquationId id, Part part) {
                                      return symbol(id, {.slice = part.slice});
                                    }}(asked);
  return written ? written : question.formula;
}

void read_answers(const Context& context) {
  const std::vector<Question>& questions = context.plan.questions;
  context.solution.answers.reserve(questions.size());
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const Question& question = questions[i];
    const std::vector<engine::Reading>& readings = context.recording.readings[i];
    if (readings.empty() && question.moment.every == 0) {
      throw Error(fmt::format("step {} is asked for, but \"until\" stops the run at step {}",
                              question.moment.step, context.recording.last_step),
                  question.typed.span);
    }
    Answer& answer = context.solution.answers.emplace_back(Answer{question.typed.text});
    for (const engine::Reading& reading : readings) {
      for (const number::Real& value : context.recording.values_of(reading)) {
        answer.entries.push_back(entry_for(context, question, value));
      }
    }
    answer.shape = shape_of(context, question, readings, answer.entries.size());
  }
}

void write_answers(const Context& context) {
  Section& section = context.add_section(
      Section::Kind::Answers, context.solution.answers.size() == 1 ? "Answer" : "Answers");
  section.id = Section::Id::Answers;
  const bool has_letters =
      (context.options.question || context.options.letters) && context.solution.answers.size() > 1;
  std::size_t lines = 0;
  for (std::size_t i = 0; i < context.solution.answers.size(); ++i)
    lines += context.recording.readings[i].size();
  section.blocks.reserve(lines);
  for (std::size_t i = 0; i < context.solution.answers.size(); ++i) {
    const Question& question = context.plan.questions[i];
    const Answer& answer = context.solution.answers[i];
    std::span<const Entry> rest = answer.entries;
    for (const engine::Reading& reading : context.recording.readings[i]) {
      const plan::NodeId value = equation_at(context, question, reading.step).reference;
      std::string remark = moment_in_words(context, question, reading.step);
      if (is_by_class(context, question, answer)) {
        remark = fmt::format("for {}{}{}", fmt::join(context.structure.classes, ", "),
                             remark.empty() ? "" : "; ", remark);
      }
      // An unknown's reading is only a placeholder; question/ fills its value in.
      const std::size_t count = question.searches ? 0 : reading.count;
      constexpr std::string_view counted[] = {"prediction",    "test_prediction", "accuracy",
                                              "test_accuracy", "step_count",      "step",
                                              "sign",          "round",           "floor"};
      const bool is_counted = std::ranges::count(counted, question.formula->text) > 0;
      section.blocks.emplace_back(
          Calculation{subject_of(context, question, Time{reading.step, question.moment.after}),
                      {question.searches
                           ? Term{}
                           : value_of(context, rest.first(count),
                                      plan::squeezed(context.plan.graph[value].shape), is_counted)},
                      remark.empty() ? Prose{} : Prose{std::move(remark)}});
      if (has_letters && rest.size() == answer.entries.size()) {
        std::get<Calculation>(section.blocks.back()).letter = solution::letter_of_ask(i);
      }
      rest = rest.subspan(count);
    }
  }
}

}  // namespace gradstep::explain
