// An architecture whose sizes are letters. Its counts are formulas already, so the working is that
// of any architecture, and only the answers have to be put together.
#pragma once

#include "solve/solver.hpp"

namespace gradstep::solve {

/// Any edits have been made to the problem's structure already.
solution::Solution count_in_letters(const problem::Problem& problem,
                                    const solution::Options& options);

}  // namespace gradstep::solve
