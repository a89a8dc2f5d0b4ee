// The arguments of one call of a tensor function, read as tensors, sizes or words.
#pragma once

#include <cstdint>
#include <vector>

#include "plan/graph/windows.hpp"
#include "plan/lower/lower.hpp"

namespace gradstep::plan {

/// It keeps the call as typed, with its tensors as placeholders, so that it can be printed.
class BuiltinCall {
 public:
  BuiltinCall(Lowering& lowering, const formula::Expr& call, const catalog::Function& row);

  /// Argument i as a node, or none if it was left out. `repeated`: each of its entries stands in
  /// a longer formula.
  NodeId tensor(std::size_t i, bool repeated = true);
  /// A size must be known before any value is, so it is a formula in numbers and givens.
  std::size_t whole(const formula::Expr& expr, std::int64_t least);
  /// One size for both axes, or a list of two.
  Pair pair(const formula::Expr& expr, std::int64_t least);
  /// The groups of x's entries that the second argument names.
  Pattern per(NodeId x) const;
  /// In a user's formula, sum(e^2) over `data` looks like a sum over samples, and is not.
  void refuse_one_number(NodeId x) const;
  /// `result`, printed as this call.
  NodeId finish(NodeId result);

  Lowering& lower;
  Graph& graph;
  const catalog::Function& function;
  std::vector<formula::Expr> args;  ///< In the signature's order.
  Call written;

 private:
  std::vector<formula::Expr> typed_;
};

}  // namespace gradstep::plan
