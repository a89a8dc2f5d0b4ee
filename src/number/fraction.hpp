// Fractions of 64-bit integers. An operation whose result would not fit gives nothing, and its
// caller goes on in a wider form. A gcd costs as much as twenty products, so a fraction is reduced
// only when a result would not fit otherwise.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>

#include "number/real.hpp"

namespace gradstep::number::detail {

inline std::uint64_t magnitude(std::int64_t whole) {
  const auto bits = static_cast<std::uint64_t>(whole);
  return whole < 0 ? -bits : bits;
}

inline Fraction reduced(Fraction a) {
  const auto common =
      static_cast<std::int64_t>(std::gcd(magnitude(a.numerator), magnitude(a.denominator)));
  return {a.numerator / common, a.denominator / common};
}

/// a + sign * b over the denominator a.denominator * a_scale = b.denominator * b_scale.
inline std::optional<Fraction> scaled_sum(Fraction a, std::int64_t a_scale, int sign, Fraction b,
                                          std::int64_t b_scale) {
  Fraction total{};
  const bool overflows = __builtin_mul_overflow(a.numerator, a_scale, &a.numerator) ||
                         __builtin_mul_overflow(b.numerator, sign * b_scale, &b.numerator) ||
                         __builtin_add_overflow(a.numerator, b.numerator, &total.numerator) ||
                         __builtin_mul_overflow(a.denominator, a_scale, &total.denominator);
  return overflows ? std::nullopt : std::optional(total);
}

/// a + sign * b, if it fits.
inline std::optional<Fraction> sum(Fraction a, int sign, Fraction b) {
  // Of two decimals' denominators, one divides the other.
  const auto quick = a.denominator >= b.denominator && a.denominator % b.denominator == 0
                         ? scaled_sum(a, 1, sign, b, a.denominator / b.denominator)
                     : b.denominator % a.denominator == 0
                         ? scaled_sum(a, b.denominator / a.denominator, sign, b, 1)
                         : scaled_sum(a, b.denominator, sign, b, a.denominator);
  if (quick) return quick;
  a = reduced(a);
  b = reduced(b);
  const std::int64_t common = std::gcd(a.denominator, b.denominator);
  return scaled_sum(a, b.denominator / common, sign, b, a.denominator / common);
}

inline std::optional<Fraction> unreduced_product(Fraction a, Fraction b) {
  Fraction result{};
  const bool overflows = __builtin_mul_overflow(a.numerator, b.numerator, &result.numerator) ||
                         __builtin_mul_overflow(a.denominator, b.denominator, &result.denominator);
  return overflows ? std::nullopt : std::optional(result);
}

inline std::optional<Fraction> product(Fraction a, Fraction b) {
  if (const auto quick = unreduced_product(a, b)) return quick;
  return unreduced_product(reduced(a), reduced(b));
}

/// The lowest 64-bit integer has no opposite.
inline std::optional<Fraction> opposite(Fraction a) {
  if (a.numerator == std::numeric_limits<std::int64_t>::min()) return std::nullopt;
  return Fraction{-a.numerator, a.denominator};
}

/// b is not 0.
inline std::optional<Fraction> quotient(Fraction a, Fraction b) {
  if (b.numerator > 0) return product(a, {b.denominator, b.numerator});
  const auto positive = opposite(b);
  return positive ? product(a, {-positive->denominator, positive->numerator}) : std::nullopt;
}

inline std::optional<std::int64_t> whole_square_root(std::int64_t whole) {
  const std::int64_t root = std::llround(std::sqrt(static_cast<double>(whole)));
  return magnitude(root) * magnitude(root) == magnitude(whole) ? std::optional(root) : std::nullopt;
}

/// The square root of a >= 0, if it is a fraction.
inline std::optional<Fraction> square_root(Fraction a) {
  a = reduced(a);
  const auto numerator = whole_square_root(a.numerator);
  const auto denominator = whole_square_root(a.denominator);
  if (!numerator || !denominator) return std::nullopt;
  return Fraction{*numerator, *denominator};
}

/// -1, 0 or 1 as a is below, at or above b, if the cross products fit.
inline std::optional<int> order(Fraction a, Fraction b) {
  std::int64_t left = 0;
  std::int64_t right = 0;
  if (__builtin_mul_overflow(a.numerator, b.denominator, &left) ||
      __builtin_mul_overflow(b.numerator, a.denominator, &right)) {
    return std::nullopt;
  }
  return (left > right) - (left < right);
}

/// Whether both parts convert to doubles without rounding.
inline bool fits_doubles(Fraction a) {
  return (magnitude(a.numerator) | magnitude(a.denominator)) >>
             std::numeric_limits<double>::digits ==
         0;
}

}  // namespace gradstep::number::detail
