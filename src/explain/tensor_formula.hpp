// An equation's formula as a whole, in vectors and matrices.
#pragma once

#include <functional>

#include "explain/notation.hpp"

namespace gradstep::explain {

struct TensorWriter {
  const plan::Plan& plan;
  /// What stands for a named value: its symbol, or its numbers. The part has no sample where an
  /// ask reads all samples at once.
  std::function<formula::Expr(plan::EquationId, Part)> named;
  /// Whether a factor that is left out while it is 1 is so now.
  std::function<bool(plan::NodeId)> is_one;

  /// Empty where only single entries have a formula, as for a convolution's backward pass.
  formula::Expr operator()(plan::NodeId root) const;
};

/// The index of a node that sums each column or row of a matrix; 0 for any other node. The sums of
/// the columns are Σᵢ of the rows, with k where i counts samples, and those of the rows are Σⱼ.
char index_of_sum(const plan::Node& node);

/// A formula that can stand between equals signs: a comparison gets brackets.
formula::Expr as_term(const formula::Expr& expr);

/// A childless node of the kind and text by which formulas write an operation; empty if none does.
formula::Expr spelling_of(number::Operation operation);

}  // namespace gradstep::explain
