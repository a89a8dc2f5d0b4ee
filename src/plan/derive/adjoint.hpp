// The derivative of each primitive, as more nodes of the same primitives.
#pragma once

#include "plan/builder.hpp"

namespace gradstep::plan {

/// What the gradient `upstream` of node `id` adds to the gradient of `graph.operands(id)[operand]`.
/// `output` is the node's value as later lines know it, which slopes such as a*(1 - a) use.
/// Both gradients may be a single number that stands for every entry. Samples are kept apart.
NodeId pull_back(PlanBuilder& builder, NodeId id, std::size_t operand, NodeId upstream,
                 NodeId output);

}  // namespace gradstep::plan
