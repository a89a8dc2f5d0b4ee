#include "check/wide_float.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include "base/text.hpp"

namespace gradstep::check {
namespace {

/// Far past a double's own exponents, in either direction.
double times_power_of_two(double fraction, std::int64_t exponent) {
  return std::ldexp(fraction, static_cast<int>(std::clamp<std::int64_t>(exponent, -4096, 4096)));
}

/// 0 where no double holds it. libc++ has no from_chars for doubles, and strtod follows the locale.
double read_double(std::string_view decimal) {
  std::istringstream stream{std::string(decimal)};
  stream.imbue(std::locale::classic());
  double value = 0;
  return stream >> value ? value : 0;
}

}  // namespace

WideFloat::WideFloat(double fraction, std::int64_t exponent) {
  if (!std::isfinite(fraction)) {
    fraction_ = std::copysign(0.5, fraction);
    exponent_ = std::int64_t{1} << 40;
  } else if (fraction != 0) {
    int shift = 0;
    fraction_ = std::frexp(fraction, &shift);
    exponent_ = exponent + shift;
  }
}

WideFloat WideFloat::parse(std::string_view decimal) {
  if (const double value = read_double(decimal); std::isnormal(value)) return value;
  const std::size_t mark = std::min(decimal.find_first_of("eE"), decimal.size());
  const double value = read_double(decimal.substr(0, mark));
  std::string_view exponent = decimal.substr(std::min(mark + 1, decimal.size()));
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  return WideFloat(value) * power_of_ten(as_whole(exponent).value_or(0));
}

WideFloat WideFloat::power_of_ten(std::int64_t exponent) {
  if (std::abs(exponent) <= 300) return std::pow(10.0, static_cast<double>(exponent));
  const WideFloat root = power_of_ten(exponent / 2);
  return root * root * power_of_ten(exponent % 2);
}

double WideFloat::to_double() const {
  return times_power_of_two(fraction_, exponent_);
}

std::int64_t WideFloat::decade() const {
  if (fraction_ == 0) return 0;
  const double logarithm = std::log10(std::abs(fraction_)) +
                           static_cast<double>(exponent_) * std::numbers::ln2 / std::numbers::ln10;
  // The double nearest to 0.1 may lie just below it.
  return static_cast<std::int64_t>(std::floor(logarithm + 1e-12));
}

WideFloat operator+(const WideFloat& a, const WideFloat& b) {
  if (a.fraction_ == 0 || b.fraction_ == 0) return a.fraction_ == 0 ? b : a;
  if (a.exponent_ < b.exponent_) return b + a;
  return {a.fraction_ + times_power_of_two(b.fraction_, b.exponent_ - a.exponent_), a.exponent_};
}

}  // namespace gradstep::check
