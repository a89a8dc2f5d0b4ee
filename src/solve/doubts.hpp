// Cheap signs that the digits of a floating-point run may be wrong.
#pragma once

#include "problem/problem.hpp"
#include "solution/solution.hpp"

namespace gradstep::solve {

/// Whether an answer prints digits of a value so small that they may be rounding noise, as the
/// loss of a run that has converged does.
bool prints_noise(const std::vector<solution::Answer>& answers);

/// The problem's numbers, each moved by a few dozen of a double's rounding errors. If that changes
/// a printed digit, the run's own rounding errors may have changed it too.
std::vector<number::Real> nudged_numbers(const problem::Problem& problem);

bool print_alike(const std::vector<solution::Answer>& ours,
                 const std::vector<solution::Answer>& theirs);

}  // namespace gradstep::solve
