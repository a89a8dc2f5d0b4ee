// Saying what went wrong in a run, and where.
#pragma once

#include <span>
#include <string_view>

#include "engine/machine.hpp"

namespace gradstep::engine {

/// Why a kernel on doubles left an infinity or a NaN. `second` is an entry-wise second operand.
number::MathError floating_failure(const number::Task& task, std::span<const double> second);

/// An Error that names the step and the quantity, and points at the formula.
Error located_failure(const plan::Plan& plan, plan::NodeId id, Time time, std::string_view cause);

}  // namespace gradstep::engine
