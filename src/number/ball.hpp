// Balls: a double with a proved bound on its error, for the first try of `certify`.
//
// An IEEE operation rounded to nearest is off by at most u = 2^-53 of its result. So a result's
// radius is what the operands' radii can move it, plus u times its size. The radius is computed
// in doubles too, and is raised by 32u to cover its own roundings. Every radius is at least
// 2^-500, which covers any underflow, and a ball that reaches 2^500 is Undecided.
//
// All this needs each operation to be rounded once, to a double, as it is written. So the build
// turns off the fusing of products and sums (-ffp-contract=off), and the two checks below refuse a
// compiler that would reorder them or keep extra bits.
#pragma once

#include <cfloat>
#include <cmath>

#include "number/fraction.hpp"
#include "number/precision.hpp"
#include "number/real.hpp"

#ifdef __FAST_MATH__
#error "the error bounds do not hold under -ffast-math"
#endif
static_assert(FLT_EVAL_METHOD == 0, "on 32-bit x86, compile with -msse2 -mfpmath=sse");

namespace gradstep::number::detail {

inline constexpr double unit_roundoff = 0x1p-53;
inline constexpr double least_radius = 0x1p-500;

/// The ball for a result that was `error` from the truth before it was rounded to `middle`.
inline Ball rounded(double middle, double error) {
  const double size = std::abs(middle);
  const double radius = (error + unit_roundoff * size) * (1 + 32 * unit_roundoff) + least_radius;
  if (!(size + radius < 0x1p500)) undecided();
  return {middle, radius};
}

/// The ball for a double that is the true value.
constexpr Ball exactly(double value) {
  return {value, least_radius};
}

inline Ball to_ball(Fraction a) {
  const auto numerator = static_cast<double>(a.numerator);
  const double middle = numerator / static_cast<double>(a.denominator);
  if (!fits_doubles(a)) return rounded(middle, 2 * unit_roundoff * std::abs(middle));
  return a.denominator == 1 ? exactly(numerator) : rounded(middle, 0);
}

inline bool holds_zero(Ball a) {
  return std::abs(a.middle) <= a.radius;
}

inline Ball operator-(Ball a) {
  return {-a.middle, a.radius};
}

inline Ball operator+(Ball a, Ball b) {
  return rounded(a.middle + b.middle, a.radius + b.radius);
}

inline Ball operator-(Ball a, Ball b) {
  return a + -b;
}

inline Ball operator*(Ball a, Ball b) {
  return rounded(a.middle * b.middle,
                 std::abs(a.middle) * b.radius + (std::abs(b.middle) + b.radius) * a.radius);
}

inline Ball operator/(Ball a, Ball b) {
  if (std::abs(b.middle) <= 2 * b.radius) undecided();
  const double middle = a.middle / b.middle;
  return rounded(middle,
                 (a.radius + std::abs(middle) * b.radius) / (std::abs(b.middle) - b.radius));
}

/// A function of one operand, for those that have a bound of their own here. Undecided near the
/// edge of the function's domain.
std::optional<Ball> ball_function(Operation operation, Ball a);

}  // namespace gradstep::number::detail
