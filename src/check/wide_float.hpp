// A double with an exponent of its own, so that a vanished gradient such as 3.668e-348 can be
// compared with what a student types. Its value is fraction * 2^exponent.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <vector>

namespace gradstep::check {

class WideFloat {
 public:
  WideFloat() = default;
  /// What is not finite becomes a number that is larger than any answer.
  WideFloat(double value) : WideFloat(value, 0) {}  // NOLINT(google-explicit-constructor)

  /// A decimal as JSON spells it.
  static WideFloat parse(std::string_view decimal);
  static WideFloat power_of_ten(std::int64_t exponent);

  /// 0 or infinite outside a double's range.
  double to_double() const;
  /// The power of ten of the first digit; 0 for 0.
  std::int64_t decade() const;

  friend WideFloat abs(WideFloat a) { return a.fraction_ < 0 ? -a : a; }
  friend WideFloat operator-(WideFloat a) {
    a.fraction_ = -a.fraction_;
    return a;
  }
  friend WideFloat operator+(const WideFloat& a, const WideFloat& b);
  friend WideFloat operator-(const WideFloat& a, const WideFloat& b) { return a + -b; }
  friend WideFloat operator*(const WideFloat& a, const WideFloat& b) {
    return {a.fraction_ * b.fraction_, a.exponent_ + b.exponent_};
  }
  friend WideFloat operator/(const WideFloat& a, const WideFloat& b) {
    return {a.fraction_ / b.fraction_, a.exponent_ - b.exponent_};
  }
  friend bool operator==(const WideFloat&, const WideFloat&) = default;
  friend std::partial_ordering operator<=>(const WideFloat& a, const WideFloat& b) {
    return (a - b).fraction_ <=> 0.0;
  }

 private:
  WideFloat(double fraction, std::int64_t exponent);

  double fraction_ = 0;  ///< From 1/2 up to 1 in size, or 0 with the exponent 0.
  std::int64_t exponent_ = 0;
};

/// The entries of one answer, row by row.
using Values = std::vector<WideFloat>;

}  // namespace gradstep::check
