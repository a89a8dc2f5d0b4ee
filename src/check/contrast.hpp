// The student's likely line beside the right one.
#pragma once

#include "check/checker.hpp"

namespace gradstep::check {

struct Contrast {
  std::string stage;  ///< The heading under which the solution works this value, if it does.
  /// Where a slip was made, and then the answer's own line.
  std::vector<solution::Block> lines;
};

/// For a finding that is not accepted.
Contrast contrast(const Checker& checker, const problem::Problem& problem, const Finding& finding);

/// The problem's rounding, or more digits where it takes those to show the answer to be wrong.
number::Rounding rounding_to_show(const problem::Structure& structure, const Finding& finding);

}  // namespace gradstep::check
