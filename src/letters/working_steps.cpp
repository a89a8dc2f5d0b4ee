// An optimizer's steps in letters: each equation of the rule, with the values so far put in, and
// simplified. Of a long run, the first steps and the last are shown.
#include <fmt/format.h>

#include <algorithm>

#include "formula/parse.hpp"
#include "formula/print.hpp"
#include "letters/points.hpp"
#include "letters/working.hpp"

namespace gradstep::letters {
namespace {

document::Prose rule_of_step(const plan::Equation& equation, const Quantity& quantity) {
  if (equation.is_supplied) return {"given"};
  if (quantity.is_derivative()) return {"the derivative at this point"};
  const bool is_model = equation.role == plan::Role::Forward || equation.role == plan::Role::Loss;
  return {is_model ? "definition" : "update rule"};
}

}  // namespace

void Working::write_step_line(Unroller& unroller, const Unroller::Line& line) {
  using formula::Expr;
  const plan::Equation& equation = symbols_.graph.equations[line.equation];
  const Quantity& quantity = symbols_.quantity(line.equation);
  const algebra::Term definition = line.definition.at(quantity.name.axes);
  const algebra::Term value = line.value.at(quantity.name.axes);
  const bool is_short = value->cost <= longest_answer_shown;
  const Layout layout = display_.for_line(quantity, {definition, is_short ? value : definition});

  const auto in_this_step = [&](const Quantity& used) {
    if (used.equation == plan::none || used.is_derivative()) return Expr();
    return symbols_.notation.symbol(used.equation, explain::Time{line.step});
  };
  std::size_t cost_as_put_in = definition->cost;
  const auto its_value = [&](const Quantity& used) {
    const algebra::Term known = unroller.value(used, line.step).entry;
    if (known == used.name.entry) return Expr();
    cost_as_put_in += known->cost;
    return cost_as_put_in > longest_answer_shown
               ? Expr()
               : as_factor(display_.shown(known, Display::whole(used)));
  };
  const bool is_scalar =
      !any_part(definition, [](algebra::Term part) { return part.is(algebra::Kind::Index); });
  Expr put_in = is_short && is_scalar && !quantity.is_derivative() &&
                        options_.detail != solution::Detail::Brief
                    ? display_.shown(definition, layout, its_value)
                    : Expr();
  if (cost_as_put_in > longest_answer_shown) put_in = {};
  add(display_.shown(quantity.name.entry, layout, in_this_step),
      {equation.is_supplied ? Expr() : display_.shown(definition, layout, in_this_step), put_in,
       is_short ? display_.shown(value, layout) : Expr()},
      rule_of_step(equation, quantity), line.step);

  if (!is_short || equation.is_part || !layout.named.empty() ||
      equation.role == plan::Role::Curvature)
    return;
  const bool is_parameter = equation.role == plan::Role::Update && equation.symbol == "theta";
  claims.push_back({formula::parse(equation.name),
                    {is_parameter, line.step},
                    display_.plain(value, layout),
                    {true, symbols_.plan.schedule.start}});
}

void Working::write(Unroller& unroller) {
  constexpr std::int64_t first_shown = 3;
  std::vector<Unroller::Line> lines = unroller.lines;
  std::ranges::stable_sort(
      lines, {}, [](const Unroller::Line& line) { return std::pair(line.step, line.equation); });
  const std::int64_t start = symbols_.plan.schedule.start;
  std::int64_t open_step = -1;
  for (const Unroller::Line& line : lines) {
    const bool is_left_out = line.step > start + first_shown && line.step < lines.back().step &&
                             lines.back().step > start + first_shown + 2 &&
                             options_.detail != solution::Detail::Full;
    if (is_left_out) continue;
    if (line.step != open_step) {
      const bool follows_gap = open_step >= 0 && line.step > open_step + 1;
      open(symbols_.plan.schedule.steps() == 1 ? "Update" : fmt::format("Step {}", line.step),
           follows_gap ? document::Prose{"The steps between go the same way."} : document::Prose{});
      open_step = line.step;
    }
    write_step_line(unroller, line);
  }
}

}  // namespace gradstep::letters
