// Identities that a textbook uses in a backward pass, and that the chain rule alone would miss.
#pragma once

#include <functional>

#include "plan/builder.hpp"

namespace gradstep::plan {

/// The sums of the gradient `g` over the groups of `per`, which `sum` makes. Factors that are the
/// same for a whole group are taken outside: Σ c·u = c·Σ u. A sum that is 0 by algebra is still
/// written out, but its value is exactly 0, which no interval arithmetic could prove.
NodeId summed_gradient(PlanBuilder& builder, NodeId g, Pattern per,
                       const std::function<NodeId(NodeId)>& sum);

/// The gradient at the scores of a = softmax(z), where the gradient `g` at a is -k·y/a, as that of
/// a logarithm is. The a then cancels, which leaves k·(a·Σy - y). None for any other `g`.
NodeId through_log_of_softmax(PlanBuilder& builder, NodeId g, NodeId a);

}  // namespace gradstep::plan
