// An equation's formula as a whole, in vectors and matrices.
#pragma once

#include <functional>

#include "formula/expr.hpp"
#include "plan/plan.hpp"

namespace gradstep::explain {

struct TensorWriter {
  const plan::Plan& plan;
  /// What stands for a named value: its symbol, or its numbers. `in_stack`: an ask reads all its
  /// samples at once.
  std::function<formula::Expr(plan::EquationId, bool in_stack)> named;
  /// Whether a factor that is left out while it is 1 is so now.
  std::function<bool(plan::NodeId)> is_one;

  /// Empty where only single entries have a formula, as for a convolution's backward pass.
  formula::Expr operator()(plan::NodeId root) const;
};

/// A formula that can stand between equals signs: a comparison gets brackets.
formula::Expr as_term(const formula::Expr& expr);

/// A childless node of the kind and text by which formulas write an operation; empty if none does.
formula::Expr spelling_of(number::Operation operation);

}  // namespace gradstep::explain
