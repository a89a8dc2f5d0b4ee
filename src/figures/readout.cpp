// Looking up a diagram's values in the first step's frame, or in the problem's own numbers.
#include "figures/readout.hpp"

#include <fmt/format.h>

#include "explain/tensor_formula.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/update/rule.hpp"

namespace gradstep::figures {

using document::Prose;
using plan::EquationId;
using plan::none;
using plan::Role;

namespace {

/// A label has no room for fractions or many digits.
number::Rounding rounding_of_labels(number::Rounding rounding) {
  constexpr int most_digits = 6;
  if (rounding.digits > most_digits) rounding = {};
  rounding.fractions = false;
  return rounding;
}

}  // namespace

Readout::Readout(const explain::Context& solved, const problem::Problem& problem)
    : context(solved),
      graph_(solved.plan.graph),
      stated_(problem.numbers),
      rounding_(rounding_of_labels(solved.rounding)) {}

Readout::Readout(const explain::Context& solved, const explain::Frame& frame)
    : context(solved),
      graph_(solved.plan.graph),
      frame_(&frame),
      rounding_(rounding_of_labels(solved.rounding)) {
  for (const EquationId id : frame.scene.equations) {
    const plan::Equation& equation = graph_.equations[id];
    if (equation.role != Role::Gradient || (equation.of != none && size(equation.of) > 1)) continue;
    top_ = equation.of;
    if (top_ == none) break;
  }
}

formula::Expr Readout::differentiated() const {
  return top_ == none ? explain::as_symbol(context.notation.loss())
                      : context.notation.symbol(top_, {});
}

EquationId Readout::find(const std::string& name) const {
  EquationId found = none;
  for (EquationId id = 0; id < static_cast<EquationId>(graph_.equations.size()); ++id) {
    const plan::Equation& equation = graph_.equations[id];
    const bool is_of_step = equation.phase == plan::Phase::Step ||
                            (equation.phase == plan::Phase::Setup && equation.role != Role::Sample);
    const bool is_ahead = frame_ != nullptr && equation.role == Role::Lookahead && found != none &&
                          equation.subject == found;
    if (is_of_step && equation.role <= Role::Loss && (equation.name == name || is_ahead))
      found = id;
  }
  return found;
}

bool Readout::shows(EquationId id) const {
  return frame_ == nullptr || std::ranges::count(frame_->scene.equations, id) > 0;
}

formula::Expr Readout::written(plan::NodeId node) const {
  const auto named = [&](EquationId id, explain::Part part) {
    return context.notation.symbol(id, {}, {.slice = part.slice});
  };
  return explain::TensorWriter{context.plan, named}(node);
}

EquationId Readout::gradient_of(EquationId id) const {
  if (frame_ == nullptr) return none;
  for (EquationId other = 0; id != none && other < static_cast<EquationId>(graph_.equations.size());
       ++other) {
    const plan::Equation& equation = graph_.equations[other];
    const bool is_by_it =
        equation.subject == id || (graph_.equations[id].role == Role::Lookahead &&
                                   equation.subject == graph_.equations[id].subject);
    if (equation.role == Role::Gradient && is_by_it && equation.of == top_ && !equation.is_share &&
        !equation.is_part && frame_->has(equation.reference)) {
      return other;
    }
  }
  return none;
}

const number::Shape& Readout::shape(EquationId id) const {
  return graph_.value_of(id).shape;
}

std::optional<number::Printed> Readout::printed(EquationId id, std::size_t entry) const {
  if (id == none) return std::nullopt;
  if (frame_ == nullptr) {
    // An unknown stands among the givens with an arbitrary value.
    if (!context.structure.unknowns.empty()) return std::nullopt;
    const std::string& name = graph_.equations[id].name;
    const problem::NamedValue* typed = problem::find(context.structure.parameters, name);
    if (typed == nullptr) typed = problem::find(context.structure.given, name);
    if (typed == nullptr || typed->value.formula || typed->value.labels) return std::nullopt;
    return print_operand(stated_[typed->value.first + entry], rounding_, 0);
  }
  if (!frame_->has(graph_.equations[id].reference)) return std::nullopt;
  const number::Real& value = frame_->values(graph_.equations[id].reference)[entry];
  if (graph_.equations[id].role < Role::Lookahead) return print_operand(value, rounding_, 0);
  number::Printed text = print(value, rounding_);
  text.exact = text.exact && !context.structure.carry;
  return text;
}

formula::Expr Readout::number(EquationId id, std::size_t entry) const {
  const std::optional<number::Printed> text = printed(id, entry);
  return text ? formula::numeral(text->text) : formula::Expr();
}

Prose Readout::statement(Prose name, EquationId id, std::size_t entry) const {
  if (const std::optional<number::Printed> text = printed(id, entry)) {
    name.emplace_back(text->exact ? " = " : " ≈ ");
    name.emplace_back(formula::numeral(text->text));
  }
  return name;
}

formula::Expr Readout::number(const number::Real& value) const {
  return formula::numeral(print_operand(value, rounding_, 0).text);
}

Prose Readout::value(EquationId id) const {
  constexpr std::size_t most_entries = 3;
  if (id == none || !number(id, 0)) return {};
  if (size(id) == 1) return {number(id, 0)};
  if (!plan::is_vector(shape(id)) || size(id) > most_entries) return {};
  Prose text;
  for (std::size_t i = 0; i < size(id); ++i)
    text.insert(text.end(), {i == 0 ? "[" : ", ", number(id, i)});
  text.emplace_back("]");
  return text;
}

TextLines Readout::value_lines(EquationId id) const {
  TextLines lines = {{{symbol(id)}}};
  if (Prose text = value(id); !text.empty())
    lines.push_back({std::move(text), document::Ink::Forward});
  return lines;
}

TextLines Readout::value_and_gradient_lines(EquationId id) const {
  TextLines lines = value_lines(id);
  if (Prose text = value(gradient_of(id)); !text.empty())
    lines.push_back({std::move(text), document::Ink::Backward});
  return lines;
}

std::string Readout::circumstances(bool with_gradients) const {
  if (frame_ == nullptr) return {};
  const plan::Plan& plan = context.plan;
  std::string words;
  if (plan.rule && plan::sets(*plan.rule, "lookahead"))
    words += " All are at the look-ahead point.";
  if (plan.schedule.steps() > 1) words += fmt::format(" This is step {}.", frame_->time.step);
  if (plan.schedule.batch_size > 1) {
    words += with_gradients
                 ? " It shows the first sample, but a parameter's gradient is the whole batch's."
                 : " It shows the first sample.";
  }
  return words;
}

}  // namespace gradstep::figures
