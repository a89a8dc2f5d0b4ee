// The certified real: an exact fraction while it can be, otherwise an interval round the true
// value.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "number/operation.hpp"

namespace gradstep::number {

/// The mathematics has no answer: "ln(0) is not defined", "division by zero".
class MathError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Real {
 public:
  Real() = default;
  explicit Real(std::int64_t whole);

  /// The exact value of a decimal such as "-1.5e-3". Throws MathError on an absurd exponent.
  static Real parse(std::string_view decimal);
  /// A finite result of a floating-point run. It carries no guarantee, and never needs a retry.
  static Real uncertified(double value);
  static Real pi();

  /// Whether this is known to be exactly a fraction.
  bool is_exact() const;
  /// The value, if it is exactly a whole number that fits.
  std::optional<std::int64_t> whole() const;
  /// The nearest double to the fraction, or to the middle of the interval.
  double approximate() const;
};

/// Throws MathError outside the operation's domain and Undecided when more precision is needed.
Real apply(Operation operation, const Real& a, const Real& b = {});

Real operator+(const Real& a, const Real& b);
Real operator-(const Real& a, const Real& b);
Real operator*(const Real& a, const Real& b);
Real operator/(const Real& a, const Real& b);
Real operator-(const Real& a);

/// -1, 0 or 1 as a is below, at or above b. Throws Undecided when the intervals cannot tell.
int compare(const Real& a, const Real& b);

}  // namespace gradstep::number
