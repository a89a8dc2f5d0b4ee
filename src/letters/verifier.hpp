// The engine as the judge of every formula before it is printed.
//
// A formula is planned as one more ask, exactly as a user could type it, and run beside the value
// that it claims to be, at seeded points on two sets of sizes. That value comes from the plan's own
// backward pass, which shares no code with the algebra.
#pragma once

#include <vector>

#include "letters/stand_in.hpp"

namespace gradstep::letters {

/// formula = subject
struct Claim {
  formula::Expr subject;  ///< An ask in standard notation.
  plan::Moment moment;    ///< Of the subject.
  formula::Expr formula;
  plan::Moment formula_moment;
};

/// `first` is the problem's stand-in for the first set of sizes. Throws Error if a claim fails.
void verify(const problem::Problem& problem, StandIn& first, const std::vector<Claim>& claims);

}  // namespace gradstep::letters
