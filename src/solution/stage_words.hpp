// The heading of each stage of the working, and its sentence on why.
#pragma once

#include <span>

#include "solution/sheet.hpp"

namespace gradstep::solution {

/// Consecutive equations of one role.
using Run = std::span<const plan::EquationId>;

/// A section for the run, still without its calculations.
Section stage_for(const Sheet& sheet, const Frame& frame, Run run);

}  // namespace gradstep::solution
