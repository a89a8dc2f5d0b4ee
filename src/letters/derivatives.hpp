// The formula of each gradient, Jacobian and Hessian that a plan has an equation for.
#pragma once

#include <deque>

#include "letters/backward_pass.hpp"

namespace gradstep::letters {

class Derivatives {
 public:
  /// `in_letters_only`: named values will be unfolded in the answers.
  Derivatives(SymbolicPlan& symbols, bool in_letters_only)
      : symbols_(symbols), graph_(symbols.graph), in_letters_only_(in_letters_only) {}

  /// Whether an equation is a derivative that has to be worked out.
  static bool works_out(const plan::Equation& equation);
  /// In the letters and the named values.
  algebra::Tensor formula(plan::EquationId id);

  std::deque<BackwardPass> passes;  ///< In the order in which they were needed.

 private:
  BackwardPass& pass_for(plan::Phase phase, plan::EquationId of);
  const Quantity& variable(plan::EquationId subject, plan::Phase phase);
  std::vector<const Quantity*> hessian_variables(const plan::Equation& hessian);
  algebra::Tensor hessian(const plan::Equation& equation);

  SymbolicPlan& symbols_;
  const plan::Graph& graph_;
  bool in_letters_only_;
  std::map<std::pair<plan::Phase, plan::EquationId>, BackwardPass*> by_top_;
  std::map<plan::EquationId, algebra::Tensor> formulas_;
};

}  // namespace gradstep::letters
