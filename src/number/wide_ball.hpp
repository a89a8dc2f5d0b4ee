// Wide balls: about 100 bits with a proved bound on the error, for the second try of `certify`.
//
// The value is a double plus a much smaller Ball. The sum or product of two doubles is split
// without error into a double and a remainder (Knuth; Dekker), and all else is arithmetic on
// Balls. So no bound has to be derived again here.
#pragma once

#include <cmath>
#include <optional>

#include "number/ball.hpp"

namespace gradstep::number::detail {

struct WideBall {
  double high;
  Ball low;
};

/// a + b, without error.
inline WideBall split_sum(double a, double b) {
  const double sum = a + b;
  const double of_b = sum - a;
  return {sum, exactly((a - (sum - of_b)) + (b - of_b))};
}

/// a·b - product, without error, where `product` is a·b rounded. Each factor is cut into two halves
/// whose products are exact. Some C libraries' fma rounds twice, and others' is slow.
inline double product_remainder(double a, double b, double product) {
  const auto upper_half = [](double x) {
    const double scaled = x * (0x1p27 + 1);
    return scaled - (scaled - x);
  };
  const double a_high = upper_half(a), a_low = a - a_high;
  const double b_high = upper_half(b), b_low = b - b_high;
  return ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
}

/// high + low, with as much as possible moved into the double.
inline WideBall gathered(double high, Ball low) {
  const WideBall sum = split_sum(high, low.middle);
  if (!(std::abs(sum.high) < 0x1p500)) undecided();
  return {sum.high, {sum.low.middle, low.radius}};
}

constexpr WideBall widened(Ball a) {
  return {a.middle, {0, a.radius}};
}

/// As `exactly`.
constexpr WideBall widely(double value) {
  return widened(exactly(value));
}

inline Ball to_ball(const WideBall& a) {
  return exactly(a.high) + a.low;
}

inline WideBall operator-(const WideBall& a) {
  return {-a.high, -a.low};
}

inline WideBall operator+(const WideBall& a, const WideBall& b) {
  const WideBall sum = split_sum(a.high, b.high);
  return gathered(sum.high, sum.low + (a.low + b.low));
}

inline WideBall operator-(const WideBall& a, const WideBall& b) {
  return a + -b;
}

inline WideBall operator*(const WideBall& a, const WideBall& b) {
  const double product = a.high * b.high;
  const Ball remainder = exactly(product_remainder(a.high, b.high, product));
  return gathered(product, remainder + (exactly(a.high) * b.low + a.low * to_ball(b)));
}

/// a/b = q + (a - q·b)/b for any q, and for a close one the second term needs few bits.
inline WideBall operator/(const WideBall& a, const WideBall& b) {
  const Ball divisor = to_ball(b);
  const double close = (to_ball(a) / divisor).middle;
  return gathered(close, to_ball(a - widely(close) * b) / divisor);
}

WideBall to_wide_ball(Fraction a);

/// As for a Ball.
std::optional<WideBall> ball_function(Operation operation, const WideBall& a);

}  // namespace gradstep::number::detail
