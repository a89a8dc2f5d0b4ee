// Decimals: reading them, and rounding a true value to one. Halves go away from zero.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "number/real.hpp"

namespace gradstep::number::detail {

/// How a rounding stands to the value that it came from.
enum class Fit : std::uint8_t {
  Exact,
  Rounded,
  Unknown,  ///< The ball holds it, so a later try may prove it exact.
};

/// units * 10^place.
struct Decimal {
  Real units;      ///< A whole number.
  int length = 0;  ///< Its digits; none for 0.
  int place = 0;
  Fit fit = Fit::Exact;

  /// The power of ten of the first digit.
  int decade() const { return place + length - 1; }
};

Decimal from_units(std::int64_t units, int place, Fit fit);

void drop_trailing_zeros(Decimal& decimal);

/// With a point and no exponent: "-0.050".
std::string positional(const Decimal& decimal);

/// Reads "-1.5e-3", "+2", ".5" or "5.". Throws MathError on other text or a larger exponent.
Decimal read_decimal(std::string_view text, int largest_exponent);

/// Exact at every working precision.
Real to_real(const Decimal& decimal);

/// An uncertified double as its exact 15-digit decimal, and any other value as it is.
/// The functions below take their values through this.
Real as_decimal(const Real& value);

/// floor(log10 |value|), or one less just above a power of ten. Nothing if the value may be 0 or
/// is too small to print.
std::optional<int> lowest_decade(const Real& value);

/// To a multiple of 10^place.
Decimal round_at(const Real& value, int place);

/// To `count` significant digits.
Decimal round_significant(const Real& value, int count);

/// To `count` digits, or to one more if the value is too near a half to tell which way it goes.
Decimal round_to_at_least(const Real& value, int count);

}  // namespace gradstep::number::detail
