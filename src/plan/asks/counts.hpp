// The asks of an `architecture`, such as shape(k) and parameter_count().
#pragma once

#include "plan/lower/lower.hpp"

namespace gradstep::plan {

/// The sizes that such a call asks for. Throws Error for a layer that has none.
problem::Sizes sizes_asked(const problem::Architecture& network, const formula::Expr& call);

/// What the loader counted for this call, or none if it is no such call. `givens` has the values
/// of any letters.
NodeId count_asked(PlanBuilder& builder, const Scope& givens, const formula::Expr& call);

}  // namespace gradstep::plan
