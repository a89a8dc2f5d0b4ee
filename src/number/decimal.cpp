// To round at the place 10^p, a value is measured in units of 10^p and taken to the nearest whole
// number. For a fraction that is a division. A ball or an interval has a rounding only if all of it
// goes to the same whole number; otherwise the try is Undecided.
#include "number/decimal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <numbers>

#include "base/text.hpp"
#include "number/forms.hpp"

namespace gradstep::number {
namespace detail {
namespace {

constexpr int largest_typed_exponent = 10'000;
constexpr std::size_t longest_typed_number = 10'000;

template <class Number, std::size_t Count>
constexpr std::array<Number, Count> powers_of_ten() {
  std::array<Number, Count> powers{1};
  for (std::size_t i = 1; i < Count; ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}

// Each table holds the powers that its type has exactly.
constexpr auto whole_powers = powers_of_ten<std::int64_t, 19>();
constexpr auto double_powers = powers_of_ten<double, 23>();

mpz_class big_power_of_ten(int exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::max(exponent, 0));
  return power;
}

[[noreturn]] void not_a_number() {
  throw MathError("this is not a decimal number");
}

/// Removes a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

/// Moves the leading digits of `text` to the end of `digits`, and counts them.
int take_digits(std::string_view& text, std::string& digits) {
  int count = 0;
  for (; !text.empty() && is_digit(text.front()); text.remove_prefix(1), ++count) {
    if (text.front() != '0' || !digits.empty()) digits += text.front();
  }
  return count;
}

/// Reads "e-3".
int read_exponent(std::string_view text, int largest) {
  if (text.front() != 'e' && text.front() != 'E') not_a_number();
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  if (text.empty() || !std::ranges::all_of(text, is_digit)) not_a_number();
  int exponent = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), exponent).ec != std::errc{} ||
      exponent > largest) {
    throw MathError(fmt::format("a number's exponent must be from -{0} to {0}", largest));
  }
  return negative ? -exponent : exponent;
}

Decimal from_units(std::uint64_t units, int place, bool negative, Fit fit) {
  std::array<char, 20> text;
  char* end =
      units == 0 ? text.data() : std::to_chars(text.data(), text.data() + text.size(), units).ptr;
  return {std::string(text.data(), end), place, negative && units != 0, fit};
}

Decimal from_units(const mpz_class& units, int place, Fit fit) {
  return {units == 0 ? "" : mpz_class(abs(units)).get_str(), place, units < 0, fit};
}

Decimal round_big_fraction(const mpq_class& value, int place) {
  const mpz_class numerator = abs(value.get_num()) * big_power_of_ten(-place);
  const mpz_class denominator = value.get_den() * big_power_of_ten(place);
  mpz_class units;
  mpz_class rest;
  mpz_tdiv_qr(units.get_mpz_t(), rest.get_mpz_t(), numerator.get_mpz_t(), denominator.get_mpz_t());
  if (2 * rest >= denominator) ++units;
  return from_units(units * sgn(value), place, rest == 0 ? Fit::Exact : Fit::Rounded);
}

/// Long division, as many digits at a time as fit in 64 bits. Nothing if the result does not fit.
std::optional<Decimal> round_machine_fraction(Fraction value, int decimals) {
  const std::uint64_t divisor = magnitude(value.denominator);
  // A remainder is below the divisor, so it has these bits to spare; a bit is over 0.3 digits.
  const int digits_at_once = std::countl_zero(divisor) * 3 / 10;
  if (digits_at_once == 0) return std::nullopt;
  std::uint64_t units = magnitude(value.numerator) / divisor;
  std::uint64_t rest = magnitude(value.numerator) % divisor;
  for (int left = decimals; left > 0; left -= digits_at_once) {
    const std::uint64_t scale = whole_powers[std::min(left, digits_at_once)];
    if (__builtin_mul_overflow(units, scale, &units) || units >> 63 != 0) return std::nullopt;
    units += rest * scale / divisor;
    rest = rest * scale % divisor;
  }
  return from_units(units + (2 * rest >= divisor ? 1 : 0), -decimals, value.numerator < 0,
                    rest == 0 ? Fit::Exact : Fit::Rounded);
}

Decimal round_exact(const Real& value, int place) {
  if (is(Form::Fraction, value) && place <= 0) {
    if (auto quick = round_machine_fraction(Access::fraction(value), -place)) {
      return *std::move(quick);
    }
  }
  return round_big_fraction(to_big_fraction(value), place);
}

/// Scales by a power of ten in steps that a double has exactly.
template <class AnyBall>
AnyBall in_units(AnyBall value, int place, AnyBall (*exact)(double)) {
  while (place != 0) {
    const int step = std::min(std::abs(place), static_cast<int>(double_powers.size()) - 1);
    const AnyBall power = exact(double_powers[step]);
    value = place < 0 ? value * power : value / power;
    place += place < 0 ? step : -step;
  }
  return value;
}

/// `scaled` counts units of 10^place.
std::optional<Decimal> round_ball(const WideBall& scaled, int place) {
  if (std::abs(scaled.high) >= 0x1p52) return std::nullopt;
  const std::int64_t units = std::llrint(scaled.high);
  const Ball off = exactly(scaled.high - static_cast<double>(units)) + scaled.low;
  // Rounding is monotonic, so the computed sum is below a half only if the true one is.
  if (std::abs(off.middle) + off.radius >= 0.5) return std::nullopt;
  return from_units(magnitude(units), place, units < 0,
                    holds_zero(off) ? Fit::Unknown : Fit::Rounded);
}

/// The rounding, if all of the ball or interval rounds the same way.
std::optional<Decimal> proved_rounding(const Real& value, int place) {
  if (value.is_exact()) return round_exact(value, place);
  if (is(Form::Ball, value))
    return round_ball(widened(in_units(Access::ball(value), place, exactly)), place);
  if (is(Form::WideBall, value))
    return round_ball(in_units(Access::wide_ball(value), place, widely), place);
  const WholeEnds ends =
      whole_ends(times_power_of_ten(Access::interval(value), -place), mpfr_round);
  if (ends.low != ends.high) return std::nullopt;
  return from_units(ends.low, place, Fit::Rounded);
}

/// floor(log10(size)) for a size that is off by a few roundings, erring low.
int decade_below(double size) {
  const double lowered = size * (1 - 16 * unit_roundoff);
  // For 1 <= bound <= 10^22. The binary exponent gives the decade, or the one below it.
  const auto powers_up_to = [](double bound) {
    const int binary = static_cast<int>(std::bit_cast<std::uint64_t>(bound) >> 52) - 1023;
    const int next = binary * 30103 / 100000 + 1;
    return next + (double_powers[next] <= bound ? 1 : 0);
  };
  if (lowered >= 1 && lowered < double_powers.back()) return powers_up_to(lowered) - 1;
  if (lowered < 1 && lowered * double_powers.back() > 1) return -powers_up_to(1 / lowered);
  return static_cast<int>(std::floor(std::log10(size) - 1e-12));
}

std::optional<int> decade_below(const Interval& value) {
  long exponent = 0;
  const mpfr_srcptr nearer_zero = mpfr_sgn(value.low()) > 0 ? value.low() : value.high();
  const double mantissa = std::abs(mpfr_get_d_2exp(&exponent, nearer_zero, MPFR_RNDZ));
  const double logarithm = (static_cast<double>(exponent) + std::log2(mantissa)) *
                           std::numbers::ln2 / std::numbers::ln10;
  if (logarithm < -largest_decade) return std::nullopt;
  return static_cast<int>(std::floor(logarithm - 1e-14 * (1 + std::abs(logarithm))));
}

/// Zero with `count` digits, for a value that has no first digit to count from.
Decimal significant_zero(const Real& value, int count) {
  if (!is_exactly_zero(value)) assume_on_tie(*Enclosure(value));
  return {.place = 1 - count, .fit = is_exactly_zero(value) ? Fit::Exact : Fit::Rounded};
}

}  // namespace

Decimal read_decimal(std::string_view text, int largest_exponent) {
  Decimal decimal;
  decimal.negative = take_sign(text);
  const int whole_digits = take_digits(text, decimal.digits);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    decimal.place = -take_digits(text, decimal.digits);
  }
  if (whole_digits == 0 && decimal.place == 0) not_a_number();
  if (!text.empty()) decimal.place += read_exponent(text, largest_exponent);
  return decimal;
}

Real to_real(const Decimal& decimal) {
  if (decimal.digits.empty()) return {};
  const int size = decimal.length() + std::max(decimal.place, 0);
  if (std::max(size, -decimal.place) < std::ssize(whole_powers)) {
    std::int64_t units = 0;
    for (const char digit : decimal.digits) units = units * 10 + (digit - '0');
    return Access::make(
        Fraction{(decimal.negative ? -units : units) * whole_powers[std::max(decimal.place, 0)],
                 whole_powers[std::max(-decimal.place, 0)]});
  }
  mpq_class value(mpz_class(decimal.digits, 10) * big_power_of_ten(decimal.place),
                  big_power_of_ten(-decimal.place));
  value.canonicalize();
  if (decimal.negative) value = -value;
  return Access::make(std::move(value));
}

Real as_decimal(const Real& value) {
  if (!is(Form::Uncertified, value)) return value;
  return Real::parse(fmt::format("{:.15g}", value.approximate()));
}

std::optional<int> lowest_decade(const Real& value) {
  if (proved_sign(value).value_or(0) == 0) return std::nullopt;
  if (is(Form::BigFraction, value) || is(Form::Interval, value)) {
    return decade_below(*Enclosure(value));
  }
  const Ball ball = to_ball(value);
  return decade_below(std::abs(ball.middle) - ball.radius);
}

Decimal round_at(const Real& value, int place) {
  if (auto proved = proved_rounding(value, place)) return *std::move(proved);
  const Interval scaled = times_power_of_ten(*Enclosure(value), -place);
  assume_on_tie(scaled);
  const WholeEnds ends = whole_ends(scaled, mpfr_round);
  return from_units(ends.low < 0 ? ends.low : ends.high, place, Fit::Rounded);
}

Decimal round_significant(const Real& value, int count) {
  const auto decade = lowest_decade(value);
  if (!decade) return significant_zero(value, count);
  // One digit too many means that the decade was low, or that 9.9996 became 10.000.
  for (int place = *decade - count + 1;; ++place) {
    Decimal decimal = round_at(value, place);
    if (decimal.length() <= count) return decimal;
  }
}

Decimal round_to_at_least(const Real& value, int count) {
  const auto decade = lowest_decade(value);
  if (!decade) return significant_zero(value, count);
  if (auto proved = proved_rounding(value, *decade - count + 1)) return *std::move(proved);
  return round_at(value, *decade - count);
}

}  // namespace detail

Real Real::parse(std::string_view decimal) {
  if (decimal.size() > detail::longest_typed_number) {
    throw MathError(
        fmt::format("a number may have at most {} characters", detail::longest_typed_number));
  }
  return to_real(detail::read_decimal(decimal, detail::largest_typed_exponent));
}

}  // namespace gradstep::number
