#include "letters/derivatives.hpp"

#include "formula/parse.hpp"
#include "formula/symbol.hpp"

namespace gradstep::letters {

using algebra::Tensor;
using algebra::Term;
using algebra::Terms;
using plan::Equation;
using plan::EquationId;
using plan::Role;

bool Derivatives::works_out(const Equation& equation) {
  return (equation.role == Role::Gradient && !equation.is_supplied) ||
         (equation.role == Role::Curvature && equation.name.starts_with("hessian("));
}

/// During a step, the model sees a parameter at its look-ahead point.
const Quantity& Derivatives::variable(EquationId subject, plan::Phase phase) {
  for (EquationId id = 0; phase == plan::Phase::Step && id < std::ssize(graph_.equations); ++id) {
    const Equation& equation = graph_.equations[id];
    if (equation.role == Role::Lookahead && equation.subject == subject)
      return symbols_.quantity(id);
  }
  return symbols_.quantity(subject);
}

std::vector<const Quantity*> Derivatives::hessian_variables(const Equation& hessian) {
  std::vector<EquationId> subjects = symbols_.plan.parameters;
  const formula::Expr call = formula::parse(hessian.name);
  if (!call->args.empty()) subjects = {symbols_.find(call[0]->text, hessian.phase)};
  std::vector<const Quantity*> variables;
  variables.reserve(subjects.size());
  for (const EquationId subject : subjects) variables.push_back(&variable(subject, hessian.phase));
  return variables;
}

BackwardPass& Derivatives::pass_for(plan::Phase phase, EquationId of) {
  BackwardPass*& known = by_top_[{phase, of}];
  if (known != nullptr) return *known;
  BackwardPass::Setup setup{.top_look = symbols_.notation.loss(),
                            .in_letters_only = in_letters_only_};
  const bool is_supplied = of == plan::none && !symbols_.structure.gradients.empty();
  for (EquationId id = 0; id < std::ssize(graph_.equations); ++id) {
    const Equation& equation = graph_.equations[id];
    if (equation.phase != phase) continue;
    if (equation.role == Role::Loss && of == plan::none &&
        (!is_supplied || equation.name == "penalty")) {
      setup.top = &symbols_.quantity(id);
    }
    if (equation.role == Role::Gradient && equation.is_supplied && is_supplied) {
      // Numbers are put in at the end, so until then a stated gradient goes by its symbol.
      const Tensor stated = symbols_.read(equation.definition);
      const bool is_plain = stated.entry->listed == 0 && symbols_.structure.gradients.size() == 1;
      setup.supplied.emplace_back(&variable(equation.subject, phase),
                                  is_plain ? stated : symbols_.quantity(id).name);
    }
    if (equation.role == Role::Curvature && works_out(equation) && of == plan::none) {
      std::ranges::copy(hessian_variables(equation), std::back_inserter(setup.targets));
    }
    for (const EquationId used : equation.uses) {
      const Equation& gradient = graph_.equations[used];
      if (equation.role > Role::Curvature && gradient.role == Role::Gradient && gradient.of == of) {
        setup.targets.push_back(&variable(gradient.subject, phase));
      }
    }
  }
  if (of != plan::none) {
    setup.top = &symbols_.quantity(of);
    setup.top_look = setup.top->look;
    setup.top_written = setup.top->written;
  }
  return *(known = &passes.emplace_back(symbols_, std::move(setup)));
}

/// The Jacobian of the finished gradient. Several parameters must each be a single number.
Tensor Derivatives::hessian(const Equation& equation) {
  const std::vector<const Quantity*> variables = hessian_variables(equation);
  algebra::Algebra& algebra = symbols_.algebra;
  const Term count = algebra.number(static_cast<unsigned>(variables.size()));
  const Terms axes = {algebra.index(0, count), algebra.index(1, count)};
  const auto in_one_piece = [&](Tensor derivative) {
    const auto is_stage = [&](Term part) {
      return part.is(algebra::Kind::Symbol) && symbols_.quantity(part).is_derivative();
    };
    if (any_part(derivative.entry, is_stage)) throw algebra::TooLarge();
    return derivative;
  };
  Terms rows;
  for (const Quantity* by : variables) {
    if (by->name.axes.size() > (variables.size() > 1 ? 0U : 1U)) {
      throw Error("in letters, a Hessian is by one vector or by single numbers", equation.span,
                  "ask for hessian(w) of one vector w");
    }
    BackwardPass& first = pass_for(equation.phase, plan::none);
    const Tensor gradient = in_one_piece(first.result(*by));
    const std::string name = symbols_.free_name("g");
    const Quantity& top =
        symbols_.declare({.written = formula::name(name), .look = formula::look_of_name(name)},
                         by->name.axes.empty() ? Terms{} : Terms{by->name.axes[0][0]});
    BackwardPass& second = passes.emplace_back(
        symbols_, BackwardPass::Setup{.top = &top,
                                      .definition = gradient,
                                      .top_look = top.look,
                                      .top_written = first.line_for(*by).derivative->written,
                                      .stands_for = first.line_for(*by).derivative,
                                      .targets = variables,
                                      .in_letters_only = in_letters_only_});
    if (variables.size() == 1) return in_one_piece(second.result(*by));
    Terms row;
    for (const Quantity* other : variables)
      row.push_back(in_one_piece(second.result(*other)).entry);
    rows.push_back(list(axes[1], row));
  }
  return {list(axes[0], rows), axes};
}

Tensor Derivatives::formula(EquationId id) {
  if (const auto known = formulas_.find(id); known != formulas_.end()) return known->second;
  const Equation& equation = graph_.equations[id];
  if (equation.role == Role::Curvature) return formulas_[id] = hessian(equation);
  Tensor result =
      pass_for(equation.phase, equation.of).result(variable(equation.subject, equation.phase));
  if (equation.is_descent_delta()) result.entry = -result.entry;
  return formulas_[id] = result;
}

}  // namespace gradstep::letters
