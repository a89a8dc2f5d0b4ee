// The asks of an `architecture`: shape(k), parameter_count(k) and receptive_field(k).
#pragma once

#include "plan/builder.hpp"

namespace gradstep::plan {

/// What the loader counted for this call, or none if it is no such call.
NodeId count_asked(PlanBuilder& builder, const formula::Expr& call);

}  // namespace gradstep::plan
