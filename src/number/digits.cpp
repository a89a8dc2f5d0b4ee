// Which rounding a value gets, and how its digits are laid out. decimal.cpp does the rounding.
#include "number/digits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "number/decimal.hpp"
#include "number/forms.hpp"

namespace gradstep::number {

using namespace detail;

namespace {

constexpr int short_digits = 8;

constexpr int full_digits = 12;
constexpr int full_digits_if_exact = 15;
constexpr std::uint64_t readable_part_limit = 1'000'000'000'000;

// Scientific notation is for first digits outside these decades.
constexpr int lowest_positional = -9;
constexpr int highest_positional = 20;

/// Leaves room for the digits after the first of the smallest value that prints.
constexpr int largest_printed_exponent = 2 * largest_decade;

std::string scientific(Decimal decimal) {
  const int decade = decimal.decade();
  decimal.place -= decade;
  return fmt::format("{}e{:+}", positional(decimal), decade);
}

std::string laid_out(const Decimal& decimal) {
  const bool ordinary = decimal.length == 0 || (decimal.decade() >= lowest_positional &&
                                                decimal.decade() <= highest_positional);
  return ordinary ? positional(decimal) : scientific(decimal);
}

bool is_the_value(const Decimal& decimal) {
  if (decimal.fit == Fit::Unknown) undecided();
  return decimal.fit == Fit::Exact;
}

std::optional<Printed> as_fraction(const Real& value) {
  // A ball cannot show that it is no fraction, but a later try can.
  if (is_ball(value)) undecided();
  if (!is(Form::Fraction, value)) return std::nullopt;
  const auto [numerator, denominator] = reduced(Access::fraction(value));
  if (denominator == 1) return Printed{fmt::format("{}", numerator), true};
  if (std::max(magnitude(numerator), magnitude(denominator)) >= readable_part_limit) {
    return std::nullopt;
  }
  return Printed{fmt::format("{}/{}", numerator, denominator), true};
}

/// The whole value, if it is exact in `count` significant digits.
std::optional<Printed> as_short_decimal(const Real& value, int count) {
  if (is(Form::Interval, value)) return std::nullopt;
  Decimal decimal = round_significant(value, count);
  if (!is_the_value(decimal)) return std::nullopt;
  drop_trailing_zeros(decimal);
  return Printed{laid_out(decimal), true};
}

Printed with_significant(const Real& value, int count) {
  const Decimal decimal = round_significant(value, std::max(count, 1));
  return {laid_out(decimal), is_the_value(decimal)};
}

/// A huge value has its decimals after its first digit, in scientific notation.
Printed with_decimals(const Real& value, std::optional<int> decade, int count) {
  if (decade.value_or(0) <= highest_positional) {
    const Decimal decimal = round_at(value, -count);
    if (decimal.decade() <= highest_positional) return {positional(decimal), is_the_value(decimal)};
  }
  return with_significant(value, 1 + std::max(count, automatic_digits));
}

/// `count` decimals, or `count` significant digits if that is more.
Printed with_automatic(const Real& value, int count) {
  const auto decade = lowest_decade(value);
  if (!decade) return with_significant(value, 1);
  return *decade >= -1 ? with_decimals(value, decade, count) : with_significant(value, count);
}

Printed print_without_margin(const Real& given, const Rounding& rounding, int extra_digits,
                             bool whole_if_short) {
  if (rounding.fractions) {
    if (auto fraction = as_fraction(given)) return *std::move(fraction);
  }
  const Real value = as_decimal(given);
  if (whole_if_short) {
    if (auto whole = as_short_decimal(value, short_digits + extra_digits)) return *std::move(whole);
  }
  if (rounding.kind == Rounding::Kind::Automatic) {
    return with_automatic(value, automatic_digits + extra_digits);
  }
  const int count = rounding.digits + extra_digits;
  return rounding.kind == Rounding::Kind::Decimals
             ? with_decimals(value, lowest_decade(value), count)
             : with_significant(value, count);
}

/// A double rounded to a multiple of 10^place, which must leave it at most 18 digits.
Decimal double_at(double value, int place) {
  return from_units(std::llround(value * std::pow(10.0, -place)), place, Fit::Rounded);
}

/// Whether everything within a value's margin rounds alike to a multiple of 10^place.
bool holds_at(const Real& value, int place) {
  const double scale = std::pow(10.0, -place);
  const double units = value.approximate() * scale;
  const double doubt = value.margin() * scale + std::abs(units) * 1e-14;
  return std::abs(units - std::round(units)) + doubt < 0.5;
}

/// A value with a margin loses digits from the end until the rest hold.
Printed print_with(const Real& value, const Rounding& rounding, int extra_digits,
                   bool whole_if_short) {
  if (value.margin() == 0)
    return print_without_margin(value, rounding, extra_digits, whole_if_short);
  const double middle = value.approximate(), size = std::abs(middle);
  if (!(size + value.margin() < 1e300)) throw Doubted();
  if (whole_if_short && value.margin() < 1e-10 * size) {
    const Real close = Real::parse(fmt::format("{:.14g}", middle));
    if (auto whole = as_short_decimal(close, short_digits)) return *std::move(whole);
  }
  std::string text =
      print_without_margin(Real::uncertified(middle), rounding, extra_digits, false).text;
  const Places places = places_of(text);
  const bool has_decimals = rounding.kind == Rounding::Kind::Decimals;
  auto place = static_cast<int>(places.last);
  if (rounding.kind == Rounding::Kind::Significant) {
    place = static_cast<int>(places.first) + 1 - std::max(rounding.digits + extra_digits, 1);
  }
  if (middle == 0 && !has_decimals) {
    place = -automatic_digits;
  } else if (holds_at(value, place)) {
    return {std::move(text)};
  }
  while (!holds_at(value, place)) ++place;
  Decimal held = double_at(middle, place);
  if (held.length == 0 && place > 0) throw Doubted();
  if (held.length == 0 && !has_decimals) held.place = std::max(place, -automatic_digits);
  return {place > 0 ? scientific(held) : laid_out(held), false, true};
}

/// Zeros that only fill the way to the point would read as digits of the value.
std::string as_json(Decimal decimal) {
  const bool stops_before_units = decimal.place > 0 && decimal.length > 0;
  drop_trailing_zeros(decimal);
  return stops_before_units ? scientific(decimal) : laid_out(decimal);
}

Real read_printed_decimal(std::string_view text) {
  return to_real(read_decimal(text, largest_printed_exponent));
}

}  // namespace

Printed print(const Real& value, const Rounding& rounding) {
  return print_with(value, rounding, 0, rounding.kind == Rounding::Kind::Automatic);
}

Printed print_operand(const Real& value, const Rounding& rounding, int extra_digits) {
  return print_with(value, rounding, extra_digits, true);
}

std::string print_in_full(const Real& value) {
  if (value.margin() != 0) {
    const double doubt = value.margin() + std::abs(value.approximate()) * 1e-15;
    if (!(doubt < 1e300)) throw Doubted();
    const double place = std::max(std::ceil(std::log10(doubt)), -300.0);
    return as_json(double_at(value.approximate(), static_cast<int>(place)));
  }
  if (is(Form::Uncertified, value)) {
    return value.approximate() == 0 ? "0" : fmt::format("{}", value.approximate());
  }
  if (value.is_exact()) {
    if (const auto whole = value.whole()) return std::to_string(*whole);
  }
  return as_json(round_to_at_least(value, value.is_exact() ? full_digits_if_exact : full_digits));
}

Real read_printed(std::string_view text) {
  const auto bar = static_cast<std::size_t>(std::ranges::find(text, '/') - text.begin());
  if (bar == text.size()) return read_printed_decimal(text);
  const mpq_class denominator = to_big_fraction(read_printed_decimal(text.substr(bar + 1)));
  if (denominator == 0) throw MathError("division by zero");
  return Access::make(
      mpq_class(to_big_fraction(read_printed_decimal(text.substr(0, bar))) / denominator));
}

Real last_place(std::string_view decimal) {
  return to_real(from_units(1, read_decimal(decimal, largest_printed_exponent).place, Fit::Exact));
}

Places places_of(std::string_view decimal) {
  Decimal read = read_decimal(decimal, largest_printed_exponent);
  const int last = read.place;
  drop_trailing_zeros(read);
  return {last, read.length == 0 ? 0 : read.decade(), read.length};
}

}  // namespace gradstep::number
