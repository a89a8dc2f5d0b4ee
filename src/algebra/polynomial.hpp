// Terms as polynomials in their symbols, calls and sums over an index: multiplying out, dividing,
// and taking factors out again.
#pragma once

#include "algebra/term.hpp"

namespace gradstep::algebra {

/// With every product of sums multiplied out, also under a Σ. Empty past `most_terms`, or once the
/// algebra is short of work.
Term multiplied_out(Term term, std::size_t most_terms);

/// dividend = quotient·divisor + remainder
struct Division {
  Term quotient;
  Term remainder;
};

/// Both are multiplied out. Empty unless some variable has its highest power in one term of the
/// divisor alone.
std::optional<Division> divided(Term dividend, Term divisor);

/// A sum with its common factors taken out, and its terms grouped where that shortens it. It also
/// tries each of the sums `divisors` as a factor.
Term factored(Term sum, const Terms& divisors = {});

/// A sum that is multiplied out, over one denominator, with what cancels cancelled.
Term over_one_denominator(Term sum, const Terms& divisors, std::size_t most_terms);

}  // namespace gradstep::algebra
