// The verdict on an answer that is a formula. It is right if it has the answer's values at the test
// points, and shows a slip if it has that slip's.
#pragma once

#include "check/formula_reading.hpp"
#include "check/submission.hpp"

namespace gradstep::check {

/// Fills in `finding`. The answers before it have their verdicts. The first points have the
/// structure that the submission's runs are planned on.
void mark_formula(Submission& submission, std::span<const TestPoint> points,
                  const FormulaAsk& given, Finding& finding);

}  // namespace gradstep::check
