#include "unknowns/kinds/linear_step.hpp"

#include <algorithm>

namespace gradstep::unknowns {

using formula::Expr;
using plan::Role;

void refuse_rule() {
  throw Error("this optimizer's step is not one fixed linear map, so no single rate bounds it", {},
              "gd, momentum and nesterov are, without clipping or projection");
}

LinearStep::LinearStep(Task& task) : task_(task) {
  for (const char* name : {"learning_rate", "lambda", "theta"})
    letters.add_letter(formula::name(name));
  const plan::EquationId first = task_.plan.parameters[0];
  for (const plan::Variable& variable : task_.plan.variables) {
    const plan::Equation& equation = task_.plan.graph.equations[variable.equation];
    const bool is_state =
        equation.role == Role::State && equation.subject == first && !equation.is_part;
    if (is_state) letters.add_letter(formula::name(equation.drawn_name()));
    if (is_state || variable.equation == first) moving_.push_back(&variable);
  }
  if (moving_.size() > 2) refuse_rule();
  for (const plan::Unknown& letter : task.open_letters) letters.add_letter(letter.formula);

  // PyTorch's first step differs from its later ones, which are what decide.
  constexpr std::int64_t late_step = 100;
  next_ = stepped(late_step);
  const Tensor later = stepped(late_step + 1);
  PolynomialMatrix map(2, Tensor(2));
  for (std::size_t row = 0; row < next_.size(); ++row) {
    Polynomial linear;
    for (std::size_t column = 0; column < next_.size(); ++column) {
      map[row][column] = letters.derivative(next_[row], distance_id + column);
      linear += map[row][column] * Polynomial::variable(distance_id + column);
    }
    if (letters.has_calls(next_[row]) || !(next_[row] - linear).trimmed().is_zero() ||
        !(next_[row] - later[row]).trimmed().is_zero()) {
      refuse_rule();
    }
  }
  mode = {map[0][0] + map[1][1], determinant(map).trimmed()};
}

/// One step in which only the first entry of the first parameter is away from the minimum.
Tensor LinearStep::stepped(std::int64_t steps_done) {
  const plan::Graph& graph = task_.plan.graph;
  Expansion step(task_.plan, task_.numbers, letters);
  for (std::size_t i = 0; i < task_.open_letters.size(); ++i) {
    step.leave_open(task_.open_letters[i], Polynomial::variable(distance_id + moving_.size() + i));
  }
  for (const plan::Variable& variable : task_.plan.variables) {
    Tensor value(graph.size(variable.current));
    const auto place = std::ranges::find(moving_, &variable);
    if (place != moving_.end())
      value[0] = Polynomial::variable(distance_id + (place - moving_.begin()));
    if (graph.equations[variable.equation].role == Role::Setting) value[0] = Real(steps_done);
    step.set(variable.current, std::move(value));
  }
  for (const plan::Equation& equation : graph.equations) {
    if (equation.name == "learning_rate" && equation.role != Role::State &&
        equation.role != Role::Ask) {
      step.set(equation.reference, {Polynomial::variable(rate_id)});
    }
  }
  for (std::size_t i = 0; i < task_.search.gradients.size(); ++i) {
    Tensor gradient = step.value(task_.search.gradient_points[i]);
    for (Polynomial& entry : gradient) entry = entry * Polynomial::variable(curvature_id);
    step.set(task_.search.gradients[i], std::move(gradient));
  }
  Tensor next;
  for (const plan::Variable& variable : task_.plan.variables) {
    const plan::Equation& equation = graph.equations[variable.equation];
    if (equation.role == Role::Setting || equation.is_part) continue;
    const Tensor& value = step.value(variable.next);
    const bool moves = std::ranges::count(moving_, &variable) > 0;
    if (moves) next.push_back(value[0]);
    if (!std::all_of(value.begin() + (moves ? 1 : 0), value.end(),
                     std::mem_fn(&Polynomial::is_zero)))
      refuse_rule();
  }
  return next;
}

std::vector<VariableId> LinearStep::open_settings() const {
  std::vector<VariableId> found = (mode.trace * mode.determinant + mode.trace).variables();
  std::erase_if(found, [](VariableId id) { return id < distance_id; });
  return found;
}

Mode LinearStep::mode_at(const Polynomial& curvature) {
  return {letters.replaced(mode.trace, {{curvature_id, curvature}}),
          letters.replaced(mode.determinant, {{curvature_id, curvature}})};
}

void LinearStep::show() const {
  Working& working = task_.working;
  const Hushed repeated(working, "step of the rule");
  working.stage("Follow one direction",
                {"Along an eigenvector, let ", symbol(distance_id),
                 " be the distance from the minimum. The gradient is then ",
                 term(Polynomial::variable(curvature_id) * Polynomial::variable(distance_id)).expr,
                 ", and one step gives"});
  for (std::size_t row = 0; row < next_.size(); ++row) {
    const Expr sum = next_.size() > 1
                         ? term(next_[row]).expr
                         : formula::combine(formula::Kind::Multiply,
                                            {term(mode.trace).expr, symbol(distance_id)});
    working.show(formula::combine(formula::Kind::Subscript,
                                  {symbol(distance_id + row), formula::word("new")}),
                 {{sum, term(next_[row]).exact}});
  }
  if (next_.size() == 1) return;
  working.say({"This is a linear map, whose trace and determinant are"});
  working.show(formula::name("T"), {term(mode.trace)});
  working.show(formula::name("D"), {term(mode.determinant)});
}

}  // namespace gradstep::unknowns
