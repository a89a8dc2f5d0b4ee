// A worked solution with a slip in it, for find-the-error exercises.
#pragma once

#include "check/slip.hpp"
#include "solution/options.hpp"
#include "solution/solution.hpp"

namespace gradstep::check {

/// Marked as wrong at its start and at its answers. Throws Error if the slip changes no answer.
solution::Solution solve_with(const Slip& slip, const problem::Problem& problem,
                              solution::Options options);

}  // namespace gradstep::check
