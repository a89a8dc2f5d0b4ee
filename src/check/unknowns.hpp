// What is particular to answers for an unknown: they may be words, and they are sets.
#pragma once

#include <string>

#include "check/finding.hpp"
#include "check/test_points.hpp"
#include "plan/plan.hpp"

namespace gradstep::check {

/// Gives the verdict if the student's answer or the right one is a word, such as "none" or "inf",
/// and says whether it did.
bool mark_in_words(Finding& finding);

/// As read_response, but solutions may come in any order, "±2 or 0" is three, and "yes" is 1.
std::vector<Typed> read_solutions(const std::string& text, const AnswerForm& form,
                                  const plan::Searches& searches);

/// Near its own point a Taylor polynomial hides its higher terms. So for such an ask of a problem
/// in numbers, these points move the unknowns far. For any other ask there are none.
std::vector<TestPoint> points_for_taylor(const problem::Problem& problem, const plan::Plan& plan,
                                         std::size_t ask);

}  // namespace gradstep::check
