// Changes to how a problem is worked, such as a student's slip. The planner calls each edit's
// hooks, in order, whenever it makes a rule, a definition or a step of the chain rule.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "catalog/optimizers.hpp"
#include "plan/graph/graph.hpp"
#include "problem/problem.hpp"

namespace gradstep::plan {

class PlanBuilder;

/// One step of the chain rule: from the gradient of `node` to that of one of its operands.
struct Link {
  NodeId node = none;
  std::size_t operand = 0;
  NodeId upstream = none;
  /// Where `node` is a product: what multiplies that operand.
  NodeId factor = none;
  /// Set to the operand's gradient to replace the node's own rule.
  NodeId gradient = none;
};

/// Any member may be empty.
struct Edit {
  std::function<void(problem::Structure&)> structure;
  std::function<void(catalog::Rule&)> rule;
  /// Changes the plan's own copy of an element-wise function's row.
  std::function<void(catalog::Function&)> function;
  std::function<void(PlanBuilder&, Link&)> link;
  /// Returns an equation's definition, which is printed and differentiated.
  std::function<NodeId(PlanBuilder&, const Equation&)> definition;
  /// Returns what later equations see in place of the equation's value.
  std::function<NodeId(PlanBuilder&, const Equation&, NodeId value)> value;
};

using Edits = std::vector<Edit>;

/// The structure to give a Planner together with these edits.
std::shared_ptr<const problem::Structure> edited(std::shared_ptr<const problem::Structure> stated,
                                                 const Edits& edits);

}  // namespace gradstep::plan
