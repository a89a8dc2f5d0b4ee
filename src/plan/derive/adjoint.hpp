// The derivative of each primitive, as more nodes of the same primitives. With G the gradient at
// the result:
//
//   C = A·B      gives  G·Bᵀ at A, and Aᵀ·G at B
//   c = f(a)     gives  G ⊙ f′(a)
//   a gather     gives  the scatter-add of G by the same table, and the other way round
//   X = A⁻¹B     gives  A⁻ᵀG at B, and -A⁻ᵀG·Xᵀ at A
#pragma once

#include "plan/builder.hpp"

namespace gradstep::plan {

/// What the gradient `upstream` of node `id` adds to the gradient of `graph.operands(id)[operand]`.
/// `output` is the node's value as later lines know it, which slopes such as a*(1 - a) use.
/// Both gradients may be a single number that stands for every entry. Samples are kept apart.
NodeId pull_back(PlanBuilder& builder, NodeId id, std::size_t operand, NodeId upstream,
                 NodeId output);

}  // namespace gradstep::plan
