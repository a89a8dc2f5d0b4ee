#include "check/attempt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gradstep::check {
namespace {

/// Values are known to 12 digits, so to half a unit of the twelfth. Digits past these are not
/// marked.
constexpr double relative_noise = 6e-12;

/// The unit of a value's digit number `digit`.
WideFloat unit_of(const WideFloat& value, int digit) {
  return value == 0 ? 0 : WideFloat::power_of_ten(value.decade() + 1 - digit);
}

bool has_decimals(const Typed& typed, int decimals) {
  return typed.unit <= 1.0001 * WideFloat::power_of_ten(-decimals);
}

Fit fit_to(const WideFloat& typed, const WideFloat& unit, const WideFloat& value) {
  const WideFloat slack = relative_noise * abs(value);
  const WideFloat gap = abs(typed - value);
  if (gap > unit + slack) return Fit::None;
  if (gap <= slack || gap < unit / 2 - slack) return Fit::Rounded;
  const bool is_shorter = abs(typed) < abs(value);
  if (!is_shorter && gap <= unit / 2 + slack) return Fit::Rounded;  // Halves go away from zero.
  return is_shorter && typed * value >= 0 && gap < unit - slack ? Fit::CutOff : Fit::OneUnit;
}

/// Of two digits, the last is too large a part of the number to be called "only" the last.
bool differs_in_last_digit(const Typed& typed, const WideFloat& value) {
  if (fit_to(typed.value, typed.unit, value) <= Fit::CutOff) return true;
  if (typed.is_calculation || typed.unit == 0) return false;
  const double ours = std::round((typed.value / typed.unit).to_double());
  const double theirs = std::round((value / typed.unit).to_double());
  return std::abs(ours) >= 100 &&
         (std::abs(ours - theirs) <= 2 || std::trunc(ours / 10) == std::trunc(theirs / 10));
}

}  // namespace

Tolerance read_tolerance(std::string_view text) {
  text = trim(text);
  const bool is_relative = text.ends_with('%');
  const std::optional<std::string> decimal =
      as_decimal(text.substr(0, text.size() - (is_relative ? 1 : 0)));
  if (!decimal || decimal->starts_with('-')) {
    throw Error(fmt::format("{} is not a tolerance", in_quotes(text)), {},
                "give a difference such as 0.01, or a share of the answer such as 2%");
  }
  const WideFloat margin = WideFloat::parse(*decimal);
  return is_relative ? Tolerance{0, margin / 100} : Tolerance{margin, 0};
}

bool rounds_to(const WideFloat& value, const Typed& typed) {
  return fit_to(typed.value, typed.unit, value) == Fit::Rounded;
}

bool has_four_decimals(const Typed& typed) {
  return has_decimals(typed, 4);
}

bool are_same(const WideFloat& a, const WideFloat& b) {
  return abs(a - b) <= relative_noise * abs(b);
}

bool are_same(const Values& a, const Values& b) {
  return std::ranges::equal(a, b, [](auto& x, auto& y) { return are_same(x, y); });
}

Values scaled(Values values, const WideFloat& factor) {
  for (WideFloat& value : values) value = value * factor;
  return values;
}

Values transposed(const Values& values, const number::Shape& shape) {
  Values turned;
  turned.reserve(values.size());
  for (const std::int32_t place : number::transposing(shape[0], shape[1]))
    turned.push_back(values[place]);
  return turned;
}

WideFloat largest_size(const Values& values) {
  WideFloat largest;
  for (const WideFloat& value : values) largest = std::max(largest, abs(value));
  return largest;
}

/// Where the problem asks for no digits, two significant ones or four decimals are enough. So is
/// one that is rightly rounded, if it stands at the second decimal or, in a tensor, at the first.
/// A tensor's small entries need no finer place than those decimals, or than its largest entry.
WideFloat Attempt::unit_wanted(const Typed& typed, const WideFloat& value, const WideFloat& largest,
                               Fit as_typed) const {
  using enum number::Rounding::Kind;
  if (asked_.kind == Decimals) return WideFloat::power_of_ten(-asked_.digits);
  if (asked_.kind == Significant) return unit_of(value, asked_.digits);
  if (has_four_decimals(typed)) return typed.unit;
  if (as_typed == Fit::Rounded && has_decimals(typed, entries_.size() > 1 ? 1 : 2)) {
    return unit_of(largest, 1);
  }
  // Zeros are often left off after the point, but 1e5 does not stand for 1.0e5.
  if (typed.unit > 1.5 && typed.unit * 1.5 > unit_of(typed.value, 1)) return unit_of(value, 4);
  return std::max(unit_of(value, 2), std::min(unit_of(largest, 2), WideFloat(0.01)));
}

Fit Attempt::fit_of(std::size_t entry, const WideFloat& value, const WideFloat& largest) const {
  const Typed& typed = entries_[entry];
  if (is_count_) return abs(typed.value - value) < 1e-6 ? Fit::Rounded : Fit::None;
  const Fit as_typed = fit_to(typed.value, typed.unit, value);
  if (as_typed == Fit::None) return as_typed;
  const WideFloat wanted = unit_wanted(typed, value, largest, as_typed);
  if (2 * wanted < typed.unit) {
    return fit_to(typed.value, wanted, value) == Fit::Rounded ? Fit::Rounded : Fit::None;
  }
  // A calculation has no last digit to cut off.
  return typed.is_calculation && as_typed == Fit::CutOff ? Fit::OneUnit : as_typed;
}

Fit Attempt::fit(const Values& values) const {
  if (values.size() != entries_.size()) return Fit::None;
  const WideFloat largest = largest_size(values);
  Fit worst = Fit::Rounded;
  for (std::size_t i = 0; i < values.size() && worst != Fit::None; ++i) {
    worst = std::max(worst, fit_of(i, values[i], largest));
  }
  return worst;
}

std::vector<std::size_t> Attempt::misfits(const Values& values) const {
  const WideFloat largest = largest_size(values);
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < values.size() && values.size() == entries_.size(); ++i) {
    if (fit_of(i, values[i], largest) > Fit::CutOff) places.push_back(i);
  }
  return places;
}

bool Attempt::is_within(const Tolerance& tolerance, const Values& values) const {
  return std::ranges::equal(entries_, values, [&](const Typed& typed, const WideFloat& value) {
    const WideFloat margin = std::max(tolerance.absolute, tolerance.relative * abs(value));
    return abs(typed.value - value) <= margin + (is_count_ ? 0 : relative_noise) * abs(value);
  });
}

bool Attempt::equals(const Values& values) const {
  return is_within({}, values);
}

bool Attempt::is_zero() const {
  return std::ranges::all_of(entries_, [](const Typed& typed) { return typed.value == 0; });
}

/// Rounding moves all entries of a tensor by about as much, so a small one may be off by 2% of the
/// largest, though never by more than half of itself.
bool Attempt::is_near(const Values& right, const Values& start, double share) const {
  Values scales;
  for (std::size_t i = 0; i < right.size(); ++i) {
    const WideFloat size = abs(right[i]);
    scales.push_back(start.empty() ? size : std::min(size, abs(right[i] - start[i])));
  }
  const WideFloat largest = largest_size(right);
  const WideFloat common_margin = 0.02 * largest_size(scales);
  for (std::size_t i = 0; i < right.size(); ++i) {
    const WideFloat margin = std::max(share * scales[i], std::min(common_margin, scales[i] / 2));
    if (fit_of(i, right[i], largest) == Fit::None && abs(entries_[i].value - right[i]) > margin) {
      return false;
    }
  }
  return true;
}

WideFloat Attempt::distance(const Values& values) const {
  WideFloat largest;
  for (std::size_t i = 0; i < values.size() && i < entries_.size(); ++i) {
    largest = std::max(largest, abs(entries_[i].value - values[i]));
  }
  return largest;
}

/// A stray number at distance d might as well have been anywhere in a range of about 4d, of which
/// one unit of its last place hits. A bare 0 among decimals has as many places as they.
double Attempt::chance_of_hit(const Values& right) const {
  WideFloat finest = 1;
  for (const Typed& typed : entries_) {
    if (typed.unit > 0) finest = std::min(finest, typed.unit);
  }
  WideFloat chance = 1;
  for (std::size_t i = 0; i < right.size() && i < entries_.size(); ++i) {
    const Typed& typed = entries_[i];
    const WideFloat unit = typed.value == 0 ? finest
                           : typed.unit > 0 ? typed.unit
                                            : unit_of(typed.value, typed.digits);
    const WideFloat range = 4 * abs(typed.value - right[i]);
    if (range > 4 * unit) chance = chance * unit / range;
  }
  return chance.to_double();
}

Difference Attempt::difference(const Values& right, const number::Shape& shape) const {
  if (right.size() != entries_.size()) return Difference::EntryCount;
  if (is_zero()) return Difference::Other;
  const auto is_shortened = [](const Typed& typed, const WideFloat& value) {
    return fit_to(typed.value, typed.unit, value) <= Fit::CutOff;
  };
  if (std::ranges::equal(entries_, right, is_shortened)) return Difference::TooFewDigits;
  if (fit(scaled(right, -1)) <= Fit::CutOff) return Difference::Sign;
  for (int places = -6; places <= 6 && !is_count_; ++places) {
    if (places != 0 && fit(scaled(right, WideFloat::power_of_ten(places))) <= Fit::CutOff) {
      return Difference::DecimalPoint;
    }
  }
  if (shape.size() == 2 && fit(transposed(right, shape)) <= Fit::CutOff) {
    return Difference::Transposed;
  }
  return std::ranges::equal(entries_, right, differs_in_last_digit) ? Difference::LastDigit
                                                                    : Difference::Other;
}

}  // namespace gradstep::check
