// Intervals of MPFR numbers, rounded outwards, at the thread's working precision.
#pragma once

#include <gmpxx.h>
#include <mpfi.h>

#include <optional>

#include "number/real.hpp"

namespace gradstep::number::detail {

/// A value past 10 to this power is an overflow; one below its reciprocal prints as 0.
inline constexpr long largest_decade = 1'000'000;

/// Owns an mpfi_t, and converts to it for MPFI's functions.
class Interval {
 public:
  Interval();
  Interval(Interval&& other) noexcept;
  Interval& operator=(Interval&& other) noexcept;
  ~Interval();

  operator mpfi_ptr() { return &ends_; }
  operator mpfi_srcptr() const { return &ends_; }
  mpfr_ptr low() { return &ends_.left; }
  mpfr_ptr high() { return &ends_.right; }
  mpfr_srcptr low() const { return &ends_.left; }
  mpfr_srcptr high() const { return &ends_.right; }

 private:
  __mpfi_struct ends_{};
  bool owns_ends_ = true;
};

/// Any operation from Negate to Abs, and Add, Subtract, Multiply, Divide, Max and Min.
/// The operands are within the operation's domain, so that no end comes out as a NaN.
Interval interval_function(Operation operation, const Interval& a);
Interval interval_arithmetic(Operation operation, const Interval& a, const Interval& b);

/// a * 10^exponent.
Interval times_power_of_ten(const Interval& a, long exponent);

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
