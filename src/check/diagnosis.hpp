// Naming the slip behind a wrong answer. A false diagnosis is worse than none, so a slip is named
// only if a stray number would seldom have hit any of the slips' values that lie about as far off.
#pragma once

#include "check/submission.hpp"

namespace gradstep::check {

/// The slips that give the answer to `ask`, likeliest first, or else one pair of slips. None unless
/// the answer has enough digits to tell them from chance.
std::vector<Scenario> diagnose(Submission& submission, AskId ask);

}  // namespace gradstep::check
