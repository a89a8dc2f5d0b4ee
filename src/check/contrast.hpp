// The student's likely line beside the right one.
#pragma once

#include <span>

#include "check/checker.hpp"

namespace gradstep::check {

struct Contrast {
  std::string stage;  ///< The heading under which the solution works this value, if it does.
  /// Where a slip was made, and then the answer's own line.
  std::vector<document::Block> lines;
};

/// One for each finding; empty unless `is_own_fault`. Where a slip was made is shown only with the
/// first answer that it spoils.
std::vector<Contrast> contrasts(const Checker& checker, const problem::Problem& problem,
                                std::span<const Finding> findings);

/// The problem's rounding, or more digits where it takes those to show the answer to be wrong.
number::Rounding rounding_to_show(const problem::Structure& structure, const Finding& finding);

}  // namespace gradstep::check
