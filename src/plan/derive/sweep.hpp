// Reverse-mode differentiation over named equations. The gradient at q is the sum of what reaches
// it through each equation u that uses it,
//
//   ∂L/∂q = Σᵤ (∂u/∂q)ᵀ ∂L/∂u,
//
// and each such gradient becomes an equation of the plan too. A sweep starts from its seeds, the
// gradients that are known: 1 at the loss, a stated gradient at its value, 1 at the p of
// derivative(p, q), or a unit vector for one row of a Jacobian or a Hessian.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "plan/builder.hpp"

namespace gradstep::plan {

class Sweep {
 public:
  struct Seed {
    EquationId equation;
    NodeId gradient;
    bool is_supplied = false;  ///< The question states it.
  };

  /// A known derivative of `from` by the node `to` in the formula of `skipped`.
  struct Shortcut {
    EquationId from = none;
    EquationId skipped = none;
    NodeId to = none;
    std::function<NodeId()> derivative;
  };

  struct Setup {
    std::vector<Seed> seeds;
    EquationId of = none;  ///< What is differentiated, where that is not the loss.
    /// Each gradient is an equation, and a line of the solution. Otherwise it stays a formula.
    bool named = true;
    /// Keep a shared value's derivative for each sample, rather than summing over them.
    bool per_sample = false;
    Shortcut shortcut;
    /// The values whose line is δ, minus their gradient, each with that line's name.
    std::map<EquationId, std::string> descent_deltas;
  };

  Sweep(PlanBuilder& builder, Setup setup);

  /// The derivative by `q`, in q's shape. Only what it needs is added to the graph.
  NodeId gradient(EquationId q);

 private:
  /// The gradients of the nodes inside one equation's formula.
  struct Inside {
    std::map<NodeId, std::vector<std::pair<NodeId, std::size_t>>> users;
    std::map<NodeId, NodeId> gradients;
  };
  struct Path {
    EquationId via;
    NodeId gradient;
  };

  Inside& inside(EquationId equation);
  NodeId node_gradient(EquationId equation, NodeId id);
  std::vector<Path> paths_to(EquationId q);
  NodeId total(EquationId q);
  NodeId name(EquationId q, const Path& path, bool is_share);
  NodeId fitted(NodeId gradient, NodeId value);
  std::vector<EquationId> users_of(EquationId q) const;

  PlanBuilder& builder_;
  Graph& graph_;
  Setup setup_;
  /// For each equation that a seed depends on, those of them that use it.
  std::map<EquationId, std::vector<EquationId>> users_;
  std::map<EquationId, NodeId> gradients_;
  std::map<EquationId, Inside> insides_;
};

/// All derivatives of the entries of `p` by the entries of `qs`, one row for each of p's.
NodeId jacobian(PlanBuilder& builder, EquationId p, const std::vector<EquationId>& qs);

}  // namespace gradstep::plan
