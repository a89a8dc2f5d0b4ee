// The verdict on one answer in numbers. The first of these that holds gives it: the answer is
// right; it comes from rounding along the way; it follows from an earlier wrong answer; a known
// slip gives it. Nothing is accepted that could as well be the starting value, or a slip's exact
// value.
#pragma once

#include "check/submission.hpp"

namespace gradstep::check {

/// Fills in `finding`, whose ask has an attempt. The answers before it have their verdicts.
void mark_number(Submission& submission, const Tolerance& tolerance, Finding& finding);

}  // namespace gradstep::check
