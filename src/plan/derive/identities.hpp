// Identities that a textbook uses in its working, and that the chain rule alone would miss.
#pragma once

#include <functional>

#include "plan/builder.hpp"

namespace gradstep::plan {

/// `total` holds the sums or the means of `terms` over the groups of `per`. If those are 0 by
/// algebra, the result is written as `total` is but has the value 0 exactly, which no interval
/// arithmetic could prove. Otherwise it is `total`.
NodeId exact_if_zero(PlanBuilder& builder, NodeId total, NodeId terms, Pattern per);

/// The sums of the gradient `g` over the groups of `per`, which `sum` makes. Factors that are the
/// same for a whole group are taken outside: Σ c·u = c·Σ u.
NodeId summed_gradient(PlanBuilder& builder, NodeId g, Pattern per,
                       const std::function<NodeId(NodeId)>& sum);

/// The gradient at the scores of a = softmax(z), where the gradient `g` at a is -k·y/a, as that of
/// a logarithm is. The a then cancels, which leaves k·(a·Σy - y). None for any other `g`.
NodeId through_log_of_softmax(PlanBuilder& builder, NodeId g, NodeId a);

}  // namespace gradstep::plan
