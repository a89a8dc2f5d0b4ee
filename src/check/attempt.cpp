#include "check/attempt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace gradstep::check {
namespace {

/// Values are known to 12 digits, so digits past these, such as a double's last, are not marked.
constexpr Figure noise = 1e-12L;
constexpr Figure fourth_decimal = 1.0001e-4L;

Figure largest_of(std::span<const Figure> values) {
  Figure largest = 0;
  for (const Figure value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

/// The unit of a value's digit number `digit`.
Figure unit_of(Figure value, int digit) {
  return value == 0 ? 0 : std::pow(10.0L, std::floor(std::log10(std::abs(value))) + 1 - digit);
}

Fit fit_to(Figure typed, Figure unit, Figure value) {
  const Figure slack = noise * std::abs(value);
  const Figure gap = std::abs(typed - value);
  if (gap <= slack || gap < unit / 2 - slack) return Fit::Rounded;
  const bool is_shorter = std::abs(typed) < std::abs(value);
  if (!is_shorter && gap <= unit / 2 + slack) return Fit::Rounded;  // Halves go away from zero.
  if (is_shorter && typed * value >= 0 && gap < unit - slack) return Fit::CutOff;
  return gap <= unit + slack ? Fit::OneUnit : Fit::None;
}

Figures scaled(Figures values, Figure factor) {
  for (Figure& value : values) value *= factor;
  return values;
}

Figures transposed(const Figures& values, const number::Shape& shape) {
  Figures turned;
  turned.reserve(values.size());
  for (const std::int32_t place : number::transposing(shape[0], shape[1]))
    turned.push_back(values[place]);
  return turned;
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
  return is_relative ? Tolerance{0, figure_of(*decimal) / 100} : Tolerance{figure_of(*decimal), 0};
}

bool are_same(std::span<const Figure> a, std::span<const Figure> b) {
  return std::ranges::equal(a, b,
                            [](Figure x, Figure y) { return fit_to(x, 0, y) == Fit::Rounded; });
}

/// Where the problem asks for no digits, two significant ones or four decimals are enough. So is
/// one that is rightly rounded, if it stands at the second decimal or, in a tensor, at the first.
Figure Attempt::unit_wanted(const Typed& typed, Figure value, Figure largest, Fit as_typed) const {
  using enum number::Rounding::Kind;
  if (asked_.kind == Decimals) return std::pow(10.0L, -asked_.digits);
  if (asked_.kind == Significant) return unit_of(value, asked_.digits);
  if (typed.unit <= fourth_decimal) return typed.unit;
  const bool is_fine = typed.unit <= fourth_decimal * (entries_.size() > 1 ? 1000 : 100);
  return unit_of(largest, is_fine && as_typed == Fit::Rounded ? 1 : 2);
}

Fit Attempt::fit_of(std::size_t entry, Figure value, Figure largest) const {
  const Typed& typed = entries_[entry];
  const Fit as_typed = fit_to(typed.value, typed.unit, value);
  if (as_typed == Fit::None) return as_typed;
  const Figure wanted = unit_wanted(typed, value, largest, as_typed);
  if (2 * wanted >= typed.unit) return as_typed;
  return fit_to(typed.value, wanted, value) == Fit::Rounded ? Fit::Rounded : Fit::None;
}

Fit Attempt::fit(std::span<const Figure> values) const {
  if (values.size() != entries_.size()) return Fit::None;
  const Figure largest = largest_of(values);
  Fit worst = Fit::Rounded;
  for (std::size_t i = 0; i < values.size() && worst != Fit::None; ++i) {
    worst = std::max(worst, fit_of(i, values[i], largest));
  }
  return worst;
}

std::vector<std::size_t> Attempt::misfits(std::span<const Figure> values) const {
  const Figure largest = largest_of(values);
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < values.size() && values.size() == entries_.size(); ++i) {
    if (fit_of(i, values[i], largest) > Fit::CutOff) places.push_back(i);
  }
  return places;
}

bool Attempt::is_within(const Tolerance& tolerance, std::span<const Figure> values) const {
  return std::ranges::equal(entries_, values, [&](const Typed& typed, Figure value) {
    const Figure margin = std::max(tolerance.absolute, tolerance.relative * std::abs(value));
    return std::abs(typed.value - value) <= margin + noise * std::abs(value);
  });
}

bool Attempt::equals(std::span<const Figure> values) const {
  return is_within({}, values);
}

bool Attempt::is_zero() const {
  return std::ranges::all_of(entries_, [](const Typed& typed) { return typed.value == 0; });
}

Figure Attempt::distance(std::span<const Figure> values) const {
  Figure largest = 0;
  for (std::size_t i = 0; i < values.size() && i < entries_.size(); ++i) {
    largest = std::max(largest, std::abs(entries_[i].value - values[i]));
  }
  return largest;
}

/// A stray number at distance d might as well have been anywhere in a range of about 4d, of which
/// one unit of its last place hits.
double Attempt::chance_of_hit(std::span<const Figure> right) const {
  Figure chance = 1;
  for (std::size_t i = 0; i < right.size() && i < entries_.size(); ++i) {
    const Typed& typed = entries_[i];
    const Figure unit =
        typed.unit > 0 ? typed.unit : unit_of(typed.value, std::max(typed.digits, 1));
    const Figure range = 4 * std::abs(typed.value - right[i]);
    if (range > 4 * unit && unit > 0) chance *= unit / range;
  }
  return static_cast<double>(chance);
}

std::string Attempt::difference(const Figures& right, const number::Shape& shape) const {
  if (right.size() != entries_.size()) {
    return fmt::format("It has {}, but the answer is {}.",
                       count_of(entries_.size(), "entry", "entries"), number::describe(shape));
  }
  if (is_zero()) return {};
  const auto each = [&](auto holds) { return std::ranges::equal(entries_, right, holds); };
  if (each([](const Typed& t, Figure v) { return fit_to(t.value, t.unit, v) <= Fit::CutOff; })) {
    return "It has too few digits to count.";
  }
  if (fit(scaled(right, -1)) <= Fit::CutOff) return "Only the sign is wrong.";
  for (int places = -6; places <= 6; ++places) {
    if (fit(scaled(right, std::pow(10.0L, places))) <= Fit::CutOff) {
      return "The digits are right, but the decimal point is in the wrong place.";
    }
  }
  if (shape.size() == 2 && fit(transposed(right, shape)) <= Fit::CutOff) {
    return "Its rows and columns are swapped.";
  }
  const auto is_close = [](const Typed& typed, Figure value) {
    if (fit_to(typed.value, typed.unit, value) <= Fit::CutOff) return true;
    const Figure ours = std::round(typed.value / typed.unit);
    const Figure theirs = std::round(value / typed.unit);
    return typed.unit > 0 && std::abs(ours) >= 10 &&
           (std::abs(ours - theirs) <= 2 || std::trunc(ours / 10) == std::trunc(theirs / 10));
  };
  return each(is_close) ? "Only the last digit is off." : "";
}

}  // namespace gradstep::check
