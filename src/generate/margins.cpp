#include "generate/margins.hpp"

#include <algorithm>

namespace gradstep::generate {
namespace {

using number::Real;
using number::Rounding;
using solution::Entry;

using number::automatic_digits;
/// A drift of more units than this shows a badly conditioned question, not honest rounding.
constexpr std::int64_t most_drift = 50;

Real half(const Real& value) {
  return value / Real(2);
}

Real in_full(const Entry& entry) {
  return entry.number.is_exact() ? entry.number : number::read_printed(entry.in_full);
}

Real power_of_ten(long exponent) {
  return number::read_printed("1e" + std::to_string(exponent));
}

}  // namespace

Real as_printed(const Entry& entry) {
  return number::read_printed(entry.printed.text);
}

Real distance(const Real& a, const Real& b) {
  return apply(number::Operation::Abs, a - b);
}

Real unit_asked(const Entry& entry, const Rounding& rounding) {
  const bool is_scientific = entry.printed.text.find('e') != std::string::npos;
  if (rounding.kind == Rounding::Kind::Decimals || (is_scientific && !entry.printed.exact))
    return number::last_place(entry.printed.text);
  const long decade = number::places_of(entry.in_full).first;
  if (rounding.kind == Rounding::Kind::Significant)
    return power_of_ten(decade + 1 - rounding.digits);
  if (is_scientific && decade > 0) return power_of_ten(decade - automatic_digits);
  return power_of_ten(std::min(decade + 1, 0L) - automatic_digits);
}

bool is_on_tie(const Entry& entry, const Rounding& rounding) {
  if (entry.is_label || entry.printed.exact) return false;
  return compare(distance(in_full(entry), as_printed(entry)), half(unit_asked(entry, rounding))) ==
         0;
}

Real honest_margin(const Entry& entry, const Entry* rounded_otherwise, const Rounding& rounding) {
  const Real unit = unit_asked(entry, rounding);
  const Real drift = rounded_otherwise != nullptr
                         ? distance(as_printed(entry), as_printed(*rounded_otherwise))
                         : Real();
  // An answer that needs no rounding cannot be cut off: 5 is not honest rounding of 4.
  const bool ends_in_time = entry.printed.exact && (as_printed(entry) / unit).whole();
  if (ends_in_time && compare(drift, Real()) == 0) return half(unit);
  return half(Real(3) * unit) + apply(number::Operation::Min, drift, Real(most_drift) * unit);
}

Real tolerance_for(const Entry& entry, Real margin, std::span<const Entry* const> slips,
                   const Rounding& rounding) {
  const Real answer = as_printed(entry);
  const Real least = half(unit_asked(entry, rounding));
  for (const Entry* slip : slips) {
    const Real gap = distance(as_printed(*slip), answer);
    if (compare(gap, least) > 0) margin = apply(number::Operation::Min, margin, half(gap));
  }
  return apply(number::Operation::Max, margin, least);
}

std::string decimal_text(const Real& decimal) {
  constexpr int most_digits = 2000;
  std::string text = number::print_operand(decimal, {}, most_digits).text;
  std::erase(text, '+');
  return text;
}

}  // namespace gradstep::generate
