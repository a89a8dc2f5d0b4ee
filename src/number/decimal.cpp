// To round at the place 10^p, a value is measured in units of 10^p and taken to the nearest whole
// number. For a fraction that is a division. A ball or an interval has a rounding only if all of it
// goes to the same whole number; otherwise the try is Undecided.
//
// A batch spends a third of its time here, so each way in is flattened into one function, with the
// rare work on long numbers kept out of line.
#include "number/decimal.hpp"

#include <fmt/format.h>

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

[[gnu::noinline]] Decimal from_big_units(const mpz_class& units, int place, Fit fit) {
  const auto length = static_cast<int>(mpz_sizeinbase(units.get_mpz_t(), 10));
  // GMP's count may be one too high.
  const bool is_shorter = abs(units) < big_power_of_ten(length - 1);
  return {Access::make(mpq_class(units)), length - (is_shorter ? 1 : 0), place, fit};
}

[[gnu::noinline]] Decimal round_big_fraction(const mpq_class& value, int place) {
  const mpz_class numerator = abs(value.get_num()) * big_power_of_ten(-place);
  const mpz_class denominator = value.get_den() * big_power_of_ten(place);
  mpz_class units;
  mpz_class rest;
  mpz_tdiv_qr(units.get_mpz_t(), rest.get_mpz_t(), numerator.get_mpz_t(), denominator.get_mpz_t());
  if (2 * rest >= denominator) ++units;
  return from_big_units(units * sgn(value), place, rest == 0 ? Fit::Exact : Fit::Rounded);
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
    if (__builtin_mul_overflow(units, scale, &units) || units >> 62 != 0) return std::nullopt;
    units += rest * scale / divisor;
    rest = rest * scale % divisor;
  }
  if (units >> 62 != 0) return std::nullopt;
  const auto size = static_cast<std::int64_t>(units + (2 * rest >= divisor ? 1 : 0));
  return from_units(value.numerator < 0 ? -size : size, -decimals,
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
  return from_units(units, place, holds_zero(off) ? Fit::Unknown : Fit::Rounded);
}

/// The rounding of a wide ball or an interval, if all of it rounds the same way.
[[gnu::noinline]] std::optional<Decimal> precise_rounding(const Real& value, int place) {
  if (is(Form::WideBall, value))
    return round_ball(in_units(Access::wide_ball(value), place, widely), place);
  const WholeEnds ends =
      whole_ends(times_power_of_ten(Access::interval(value), -place), mpfr_round);
  if (ends.low != ends.high) return std::nullopt;
  return from_big_units(ends.low, place, Fit::Rounded);
}

/// The same for any value.
std::optional<Decimal> proved_rounding(const Real& value, int place) {
  if (value.is_exact()) return round_exact(value, place);
  if (!is(Form::Ball, value)) return precise_rounding(value, place);
  return round_ball(widened(in_units(Access::ball(value), place, exactly)), place);
}

[[gnu::noinline]] Decimal round_on_tie(const Real& value, int place) {
  const Interval scaled = times_power_of_ten(*Enclosure(value), -place);
  assume_on_tie(scaled);
  const WholeEnds ends = whole_ends(scaled, mpfr_round);
  return from_big_units(ends.low < 0 ? ends.low : ends.high, place, Fit::Rounded);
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

[[gnu::noinline]] std::optional<int> decade_below(const Interval& value) {
  long exponent = 0;
  const mpfr_srcptr nearer_zero = mpfr_sgn(value.low()) > 0 ? value.low() : value.high();
  const double mantissa = std::abs(mpfr_get_d_2exp(&exponent, nearer_zero, MPFR_RNDZ));
  const double logarithm = (static_cast<double>(exponent) + std::log2(mantissa)) *
                           std::numbers::ln2 / std::numbers::ln10;
  if (logarithm < -largest_decade) return std::nullopt;
  return static_cast<int>(std::floor(logarithm - 1e-14 * (1 + std::abs(logarithm))));
}

/// Zero with `count` digits, for a value that has no first digit to count from.
[[gnu::noinline]] Decimal significant_zero(const Real& value, int count) {
  if (!is_exactly_zero(value)) assume_on_tie(*Enclosure(value));
  return {.place = 1 - count, .fit = is_exactly_zero(value) ? Fit::Exact : Fit::Rounded};
}

}  // namespace

Decimal from_units(std::int64_t units, int place, Fit fit) {
  // A bit is 1233/4096 of a digit, which gives the length or one less.
  const std::uint64_t size = magnitude(units);
  const int length = static_cast<int>(std::bit_width(size)) * 1233 / 4096;
  const bool is_longer =
      length < std::ssize(whole_powers) && size >= magnitude(whole_powers[length]);
  return {Real(units), length + (is_longer ? 1 : 0), place, fit};
}

void drop_trailing_zeros(Decimal& decimal) {
  int zeros = 0;
  if (decimal.length == 0) {
    decimal.place = 0;
  } else if (is(Form::Fraction, decimal.units)) {
    std::int64_t units = Access::fraction(decimal.units).numerator;
    for (; units % 10'000 == 0; zeros += 4) units /= 10'000;
    for (; units % 10 == 0; ++zeros) units /= 10;
    decimal.units = Real(units);
  } else {
    mpq_class units = Access::big_fraction(decimal.units);
    zeros = static_cast<int>(
        mpz_remove(units.get_num_mpz_t(), units.get_num_mpz_t(), mpz_class(10).get_mpz_t()));
    decimal.units = Access::make(std::move(units));
  }
  decimal.length -= zeros;
  decimal.place += zeros;
}

std::string positional(const Decimal& decimal) {
  const int decimals = std::max(-decimal.place, 0);
  const int first = decimal.length == 0 ? 0 : std::max(decimal.decade(), 0);
  const auto lay_out = [&](std::string_view units) {
    const int sign = take_sign(units) ? 1 : 0;
    std::string text(sign + first + 1 + (decimals > 0 ? decimals + 1 : 0), '0');
    char* out = text.data();
    if (sign > 0) *out++ = '-';
    if (decimals > 0) out[first + 1] = '.';
    const int before_point = std::clamp(decimal.decade() + 1, 0, decimal.length);
    const int after_point = decimal.length - before_point;
    units.copy(out, before_point);
    units.copy(text.data() + text.size() - after_point, after_point, before_point);
    return text;
  };
  if (is(Form::BigFraction, decimal.units))
    return lay_out(Access::big_fraction(decimal.units).get_str());
  const fmt::format_int units(Access::fraction(decimal.units).numerator);
  return lay_out({units.data(), units.size()});
}

Decimal read_decimal(std::string_view text, int largest_exponent) {
  const bool negative = take_sign(text);
  std::uint64_t units = 0;  // It wraps round in a long number, which GMP then reads.
  std::size_t end = 0;
  const auto take_digits = [&] {
    const std::size_t start = end;
    for (; end < text.size() && is_digit(text[end]); ++end) units = units * 10 + (text[end] - '0');
    return static_cast<int>(end - start);
  };
  const int whole_digits = take_digits();
  if (end < text.size() && text[end] == '.') ++end;
  const int decimals = take_digits();
  if (whole_digits + decimals == 0) not_a_number();
  const int place =
      (end < text.size() ? read_exponent(text.substr(end), largest_exponent) : 0) - decimals;
  if (whole_digits + decimals < std::ssize(whole_powers)) {
    return from_units((negative ? -1 : 1) * static_cast<std::int64_t>(units), place, Fit::Exact);
  }
  std::string digits(text.substr(0, end));
  std::erase(digits, '.');
  return from_big_units((negative ? -1 : 1) * mpz_class(digits, 10), place, Fit::Exact);
}

Real to_real(const Decimal& decimal) {
  if (decimal.length == 0) return {};
  const int size = decimal.length + std::max(decimal.place, 0);
  if (std::max(size, -decimal.place) < std::ssize(whole_powers)) {
    return Access::make(Fraction{
        Access::fraction(decimal.units).numerator * whole_powers[std::max(decimal.place, 0)],
        whole_powers[std::max(-decimal.place, 0)]});
  }
  mpq_class value(to_big_fraction(decimal.units).get_num() * big_power_of_ten(decimal.place),
                  big_power_of_ten(-decimal.place));
  value.canonicalize();
  return Access::make(std::move(value));
}

Real as_decimal(const Real& value) {
  if (!is(Form::Uncertified, value)) return value;
  return Real::parse(fmt::format("{:.15g}", value.approximate()));
}

[[gnu::flatten]] std::optional<int> lowest_decade(const Real& value) {
  if (proved_sign(value).value_or(0) == 0) return std::nullopt;
  if (is(Form::BigFraction, value) || is(Form::Interval, value)) {
    return decade_below(*Enclosure(value));
  }
  const Ball ball = to_ball(value);
  return decade_below(std::abs(ball.middle) - ball.radius);
}

[[gnu::flatten]] Decimal round_at(const Real& value, int place) {
  if (auto proved = proved_rounding(value, place)) return *std::move(proved);
  return round_on_tie(value, place);
}

[[gnu::flatten]] Decimal round_significant(const Real& value, int count) {
  const auto decade = lowest_decade(value);
  if (!decade) return significant_zero(value, count);
  // One digit too many means that the decade was low, or that 9.9996 became 10.000.
  for (int place = *decade - count + 1;; ++place) {
    Decimal decimal = round_at(value, place);
    if (decimal.length <= count) return decimal;
  }
}

[[gnu::flatten]] Decimal round_to_at_least(const Real& value, int count) {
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
