// Rounding a true value to text. Each function may throw Undecided, so call them under `certify`.
#pragma once

#include <string>
#include <string_view>

#include "number/real.hpp"

namespace gradstep::number {

/// The decimals, or significant digits, of `Rounding::Kind::Automatic`.
inline constexpr int automatic_digits = 4;

struct Rounding {
  enum class Kind {
    /// Whole if exact in 8 significant digits; else 4 decimals or 4 significant digits if more.
    Automatic,
    Decimals,
    Significant,
  };
  Kind kind = Kind::Automatic;
  int digits = 0;
  /// Print a fraction of readable size as "-17/50" rather than as a decimal.
  bool fractions = false;

  bool operator==(const Rounding&) const = default;
};

/// A number in ASCII: "-0.05679", "3.668e-348" or "2/3".
struct Printed {
  std::string text;
  bool exact = false;   ///< The text is the value itself, not a rounding of it.
  bool is_cut = false;  ///< The value's margin leaves fewer digits than were asked for.
};

/// Printing throws this for an uncertified value of which no digit holds.
class Doubted : public std::runtime_error {
 public:
  Doubted() : std::runtime_error("rounding leaves no digit of a value") {}
};

/// A result: halves round away from zero, zero has no sign, and asked digits are padded.
Printed print(const Real& value, const Rounding& rounding);

/// An operand in a substitution: whole and unpadded if it is exact in 8 + `extra_digits`
/// significant digits, otherwise as `print` gives it with that many more digits.
Printed print_operand(const Real& value, const Rounding& rounding, int extra_digits);

/// A JSON number that is right to at least 12 significant digits, also outside a double's range.
/// Of a value with a margin, it has the digits above that, give or take one in the last.
std::string print_in_full(const Real& value);

/// The exact value of a text that `print` gave, fraction or decimal.
Real read_printed(std::string_view text);

/// One unit in the last place of a decimal text: 0.01 for "2.50", 1e-351 for "3.668e-348".
Real last_place(std::string_view decimal);

/// Where the digits of a decimal text stand, as powers of ten.
struct Places {
  int last = 0;
  int first = 0;        ///< Of those that are not 0; 0 if all are.
  int significant = 0;  ///< How many there are, without zeros at either end.
};
Places places_of(std::string_view decimal);

}  // namespace gradstep::number
