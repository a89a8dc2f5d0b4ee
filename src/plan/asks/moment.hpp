// Which moment an ask means: the one that its ending names, or else the one that its names suggest.
#pragma once

#include "plan/asks/names.hpp"

namespace gradstep::plan {

/// `standard` is the ask's formula in standard notation. Throws Error for a step that is not run.
Moment moment_of(const problem::Ask& ask, const formula::Expr& standard, const AskNames& names,
                 const Schedule& schedule);

}  // namespace gradstep::plan
