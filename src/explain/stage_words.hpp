// The heading of each stage of the working, and its sentence on why.
#pragma once

#include <span>

#include "explain/context.hpp"

namespace gradstep::explain {

/// Consecutive equations of one role.
using Run = std::span<const plan::EquationId>;

/// A section for the run, still without its calculations.
document::Section stage_for(const Context& context, const Frame& frame, Run run);

}  // namespace gradstep::explain
