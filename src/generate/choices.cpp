#include "generate/choices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/size.hpp"
#include "base/text.hpp"
#include "number/digits.hpp"
#include "problem/fields.hpp"

namespace gradstep::generate {
namespace {

using number::Real;

/// A range's values have at most 18 digits, which this prints whole.
constexpr std::int64_t most_units = 1'000'000'000'000'000'000;
std::string unpadded(const Real& value) {
  return number::print_operand(value, {}, 11).text;
}

struct Decimal {
  Real value;
  Real unit;  ///< Of its last place, as typed.
};

Decimal read_decimal(const Json& json) {
  const std::optional<std::string> text = problem::decimal_in(json);
  if (!text)
    throw problem::wrong_type(json, "a number",
                              R"(a list can hold formulas, as in ["1/3", "2/3"])");
  Real value = problem::read_real(*text, json.span);
  return {std::move(value), number::last_place(*text)};
}

/// The same text for 0.5, 0.50 and "0.5".
std::string identity_of(const Json& value) {
  if (const auto text = problem::decimal_in(value))
    return unpadded(problem::read_real(*text, value.span));
  if (value.is_string()) return value.text;
  if (!value.is_array() || value.items.empty()) {
    throw problem::wrong_type(value, "a number, a text or a list of numbers",
                              R"(a range stands without [ ], as in "x": {"from": 1, "to": 5})");
  }
  std::string identity = "[";
  for (const Json& item : value.items) identity += identity_of(item) + ",";
  return identity + "]";
}

}  // namespace

Choices::Choices(const Json& member) : span_(member.span) {
  if (member.is_object()) {
    read_range(member);
  } else if (member.is_array() && !member.items.empty()) {
    read_list(member);
  } else {
    throw problem::wrong_type(member, "a list of values or a range",
                              R"(write [0.5, 0.9] or {"from": 0.1, "to": 0.9, "step": 0.1})");
  }
}

void Choices::read_list(const Json& list) {
  std::set<std::string> seen;
  for (const Json& item : list.items) {
    if (seen.insert(identity_of(item)).second) listed_.push_back(item);
    if (item.is_array() != are_tensors()) {
      throw Error("this list mixes single values and lists", item.span,
                  "give values for each entry, or whole vectors or matrices");
    }
  }
  size_ = listed_.size();
}

void Choices::read_range(const Json& range) {
  problem::require_keys(range, problem::range_keys, "a range");
  const Decimal from = read_decimal(problem::required_member(range, "from", "a range"));
  const Json& end = problem::required_member(range, "to", "a range");
  const Decimal to = read_decimal(end);
  if (compare(from.value, to.value) > 0)
    throw Error(R"("to" is less than "from")", end.span, "swap them");
  Real unit = apply(number::Operation::Min, from.unit, to.unit);
  from_ = from.value;
  step_ = unit;
  if (const Json* json = range.find("step")) {
    const Decimal step = read_decimal(*json);
    if (compare(step.value, Real()) <= 0) throw problem::wrong_type(*json, "a number above 0");
    step_ = step.value;
    unit = apply(number::Operation::Min, unit, step.unit);
  }
  for (const Real& bound : {from.value, to.value}) {
    if (compare(apply(number::Operation::Abs, bound / unit), Real(most_units)) >= 0)
      throw Error("the values of a range may have at most 18 digits", range.span);
  }
  size_ = apply(number::Operation::Floor, (to.value - from_) / step_).whole().value_or(0) + 1;
  if (const Json* except = range.find("except")) read_exceptions(*except);
}

void Choices::read_exceptions(const Json& except) {
  std::set<std::uint64_t> places;
  for (const Json& item : problem::one_or_many(except)) {
    const auto place = ((read_decimal(item).value - from_) / step_).whole();
    if (!place || *place < 0 || static_cast<std::uint64_t>(*place) >= size_)
      throw Error(fmt::format("the range does not hold {}", item.text), item.span);
    places.insert(*place);
  }
  skipped_.assign(places.begin(), places.end());
  size_ -= skipped_.size();
  if (size_ == 0) throw Error(R"("except" leaves nothing of the range)", except.span);
}

Json Choices::at(std::uint64_t place) const {
  if (!listed_.empty()) return listed_[to_size(place)];
  for (const std::uint64_t skipped : skipped_) place += skipped <= place ? 1 : 0;
  return {Json::Type::Number, unpadded(from_ + Real(static_cast<std::int64_t>(place)) * step_),
          span_};
}

}  // namespace gradstep::generate
