// Intervals: two MPFR numbers between which the true value lies, for the later tries of `certify`.
//
// MPFR rounds each result in the direction that it is told. Every lower end here is rounded down
// and every upper end up, so a result holds the true value whenever its operands do.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <memory>
#include <optional>

#include "number/real.hpp"

#define MPFR_USE_INTMAX_T  // Declares the functions on 64-bit integers.
#include <mpfr.h>

namespace gradstep::number::detail {

/// A value past 10 to this power is an overflow; one below its reciprocal prints as 0.
inline constexpr int largest_decade = 1'000'000;

class Interval {
 public:
  /// The one point 0, with ends of the working precision.
  Interval();

  mpfr_ptr low() { return &low_; }
  mpfr_ptr high() { return &high_; }
  mpfr_srcptr low() const { return &low_; }
  mpfr_srcptr high() const { return &high_; }

 private:
  std::unique_ptr<mp_limb_t[]> digits_;  ///< Of both ends, so that an interval is one allocation.
  __mpfr_struct low_;
  __mpfr_struct high_;
};

/// The narrowest intervals round these values.
Interval to_interval(Fraction a);
Interval to_interval(const mpq_class& a);
Interval to_interval(Ball a);
Interval pi_interval();

/// a + shift.
Interval shifted(const Interval& a, double shift);

/// The double that is nearest to the middle.
double middle_of(const Interval& a);

/// Any operation from Negate to Abs, and Add, Subtract, Multiply, Divide, Max and Min.
/// The operands are within the operation's domain, so that no end comes out as a NaN.
Interval interval_function(Operation operation, const Interval& a);
Interval interval_arithmetic(Operation operation, const Interval& a, const Interval& b);

/// a * 10^exponent.
Interval times_power_of_ten(const Interval& a, int exponent);

/// Throws MathError if all of a is too large, and Undecided if only part of it is.
void refuse_overflow(const Interval& a);

/// The sign, if it is the same throughout.
std::optional<int> proved_sign(const Interval& a);

/// Takes an interval that straddles a tie to lie on it. Undecided unless it is narrow enough.
void assume_on_tie(const Interval& a);

/// The whole numbers to which mpfr_floor or mpfr_round takes the two ends.
struct WholeEnds {
  mpz_class low;
  mpz_class high;
};
WholeEnds whole_ends(const Interval& a, int (*to_whole)(mpfr_ptr, mpfr_srcptr));

}  // namespace gradstep::number::detail
