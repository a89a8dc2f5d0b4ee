#include "figures/readout.hpp"

#include <fmt/format.h>

#include "plan/update/rule.hpp"

namespace gradstep::figures {

using document::Prose;
using plan::EquationId;
using plan::none;
using plan::Role;

Readout::Readout(const explain::Context& context, const explain::Frame& frame)
    : context_(context), graph_(context.plan.graph), frame_(frame), rounding_(context.rounding) {
  constexpr int most_digits = 6;
  if (rounding_.digits > most_digits) rounding_ = {};
  rounding_.fractions = false;
  for (const EquationId id : frame.scene.equations) {
    const plan::Equation& equation = graph_.equations[id];
    if (equation.role != Role::Gradient || (equation.of != none && size(equation.of) > 1)) continue;
    top_ = equation.of;
    if (top_ == none) break;
  }
}

formula::Expr Readout::differentiated() const {
  return top_ == none ? explain::as_symbol(context_.notation.loss())
                      : context_.notation.symbol(top_, {});
}

EquationId Readout::find(const std::string& name) const {
  EquationId found = none;
  for (EquationId id = 0; id < static_cast<EquationId>(graph_.equations.size()); ++id) {
    const plan::Equation& equation = graph_.equations[id];
    const bool is_of_step = equation.phase == plan::Phase::Step ||
                            (equation.phase == plan::Phase::Setup && equation.role != Role::Sample);
    const bool is_ahead =
        equation.role == Role::Lookahead && found != none && equation.subject == found;
    if (is_of_step && equation.role <= Role::Loss && (equation.name == name || is_ahead))
      found = id;
  }
  return found;
}

EquationId Readout::gradient_of(EquationId id) const {
  for (EquationId other = 0; id != none && other < static_cast<EquationId>(graph_.equations.size());
       ++other) {
    const plan::Equation& equation = graph_.equations[other];
    const bool is_by_it =
        equation.subject == id || (graph_.equations[id].role == Role::Lookahead &&
                                   equation.subject == graph_.equations[id].subject);
    if (equation.role == Role::Gradient && is_by_it && equation.of == top_ && !equation.is_share &&
        !equation.is_part && frame_.has(equation.reference)) {
      return other;
    }
  }
  return none;
}

const number::Shape& Readout::shape(EquationId id) const {
  return graph_.value_of(id).shape;
}

std::optional<number::Printed> Readout::printed(EquationId id, std::size_t entry) const {
  if (id == none || !frame_.has(graph_.equations[id].reference)) return std::nullopt;
  const number::Real& value = frame_.values(graph_.equations[id].reference)[entry];
  if (graph_.equations[id].role < Role::Lookahead) return print_operand(value, rounding_, 0);
  number::Printed text = print(value, rounding_);
  text.exact = text.exact && !context_.structure.carry;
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

std::string Readout::circumstances() const {
  const plan::Plan& plan = context_.plan;
  std::string words;
  if (plan.rule && plan::sets(*plan.rule, "lookahead"))
    words += " All are at the look-ahead point.";
  if (plan.schedule.steps() > 1) words += fmt::format(" This is step {}.", frame_.time.step);
  if (plan.schedule.batch_size > 1) {
    words += " It shows the first sample, but a parameter's gradient is the whole batch's.";
  }
  return words;
}

}  // namespace gradstep::figures
