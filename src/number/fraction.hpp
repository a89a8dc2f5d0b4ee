// Fractions of machine words. A gcd costs as much as twenty products, so a fraction is reduced
// only when a result would not fit otherwise.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>

#include "number/real.hpp"

namespace gradstep::number::detail {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

inline std::uint64_t magnitude(std::int64_t whole) {
  const auto bits = static_cast<std::uint64_t>(whole);
  return whole < 0 ? -bits : bits;
}

inline Fraction reduced(Fraction a) {
  const auto common =
      static_cast<std::int64_t>(std::gcd(magnitude(a.numerator), magnitude(a.denominator)));
  return {a.numerator / common, a.denominator / common};
}

inline std::optional<Fraction> fitting(Wide numerator, Wide denominator) {
  const Fraction narrow{static_cast<std::int64_t>(numerator),
                        static_cast<std::int64_t>(denominator)};
  if (narrow.numerator != numerator || narrow.denominator != denominator) return std::nullopt;
  return narrow;
}

/// a + sign * b over the denominator a.denominator * a_scale = b.denominator * b_scale.
inline std::optional<Fraction> scaled_sum(Fraction a, std::int64_t a_scale, int sign, Fraction b,
                                          std::int64_t b_scale) {
  return fitting(Wide{a.numerator} * a_scale + Wide{b.numerator} * (sign * b_scale),
                 Wide{a.denominator} * a_scale);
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
  return fitting(Wide{a.numerator} * b.numerator, Wide{a.denominator} * b.denominator);
}

inline std::optional<Fraction> product(Fraction a, Fraction b) {
  if (const auto quick = unreduced_product(a, b)) return quick;
  return unreduced_product(reduced(a), reduced(b));
}

/// b is not 0.
inline std::optional<Fraction> quotient(Fraction a, Fraction b) {
  const Wide sign = b.numerator < 0 ? -1 : 1;
  const auto reciprocal = fitting(sign * b.denominator, sign * b.numerator);
  return reciprocal ? product(a, *reciprocal) : std::nullopt;
}

inline std::optional<std::int64_t> whole_square_root(std::int64_t whole) {
  const std::int64_t root = std::llround(std::sqrt(static_cast<double>(whole)));
  return Wide{root} * root == whole ? std::optional(root) : std::nullopt;
}

/// The square root of a >= 0, if it is a fraction.
inline std::optional<Fraction> square_root(Fraction a) {
  a = reduced(a);
  const auto numerator = whole_square_root(a.numerator);
  const auto denominator = whole_square_root(a.denominator);
  if (!numerator || !denominator) return std::nullopt;
  return Fraction{*numerator, *denominator};
}

inline int order(Fraction a, Fraction b) {
  const Wide left = Wide{a.numerator} * b.denominator;
  const Wide right = Wide{b.numerator} * a.denominator;
  return (left > right) - (left < right);
}

/// Whether both parts convert to doubles without rounding.
inline bool fits_doubles(Fraction a) {
  return (magnitude(a.numerator) | magnitude(a.denominator)) >>
             std::numeric_limits<double>::digits ==
         0;
}

}  // namespace gradstep::number::detail
