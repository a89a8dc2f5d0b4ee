// One student's findings, for reading and for scripts.
#pragma once

#include "check/checker.hpp"

namespace gradstep::check {

/// With `hint`, nothing in it gives an answer away.
document::Document report(const Checker& checker, const problem::Problem& problem,
                          const Findings& findings, bool hint);

/// The part of the report on one answer that is not simply correct.
document::Section account_of(const Checker& checker, const problem::Problem& problem,
                             const Finding& finding, bool hint);

/// "correct", "follows through", "mistake: no-lookahead".
std::string verdict_in_words(const Finding& finding);

/// The answer's shape, if the student's has as many entries.
number::Shape given_shape(const Finding& finding);

/// The slips, for `gradstep list`.
document::Document slips_listing();

}  // namespace gradstep::check
