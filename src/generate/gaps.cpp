#include "generate/gaps.hpp"

#include <algorithm>
#include <cmath>

#include "generate/margins.hpp"

namespace gradstep::generate {
namespace {

using number::Real;

Real as_site_reads(const Real& typed, const SiteArithmetic& site) {
  if (site.decimals == 0) return typed;
  return number::read_printed(print(typed, {number::Rounding::Kind::Decimals, site.decimals}).text);
}

bool covers(const Target& target, const Real& value) {
  return compare(distance(target.value, value), target.tolerance) <= 0;
}

/// Moodle holds numbers as doubles.
bool is_in_range(const solution::Entry& entry, const SiteArithmetic& site) {
  if (entry.is_label) return false;
  const Real value = as_printed(entry);
  const double size = std::abs(value.approximate());
  return compare(value, Real()) == 0 || (size >= site.smallest && std::isfinite(size));
}

/// Wide enough to take whatever lies within `reach` of the key, once the site has rounded it, and
/// the key itself once the site has cut its digits.
Real widened(const Target& key, const Real& reach, const SiteArithmetic& site) {
  Real tolerance = key.tolerance;
  const auto allow = [&](const Real& more) {
    tolerance = apply(number::Operation::Max, tolerance, more);
  };
  for (const Real& end : {key.value - reach, key.value + reach})
    allow(distance(as_site_reads(end, site), key.value));
  const number::Places places = number::places_of(decimal_text(key.value));
  if (site.significant > 0 && places.first - places.last >= site.significant)
    allow(number::read_printed("1e" + std::to_string(places.first + 1 - site.significant)));
  return tolerance;
}

}  // namespace

std::optional<Gap> typed_gap(const solution::Entry& entry, const Real& margin,
                             std::span<const Option> slips, const number::Rounding& rounding,
                             const SiteArithmetic& site) {
  if (!is_in_range(entry, site)) return std::nullopt;
  // Whoever knows nothing may well type 0.
  const solution::Entry zero{{}, {"0", true}};
  std::vector<const solution::Entry*> wrong = {&zero};
  for (const Option& slip : slips) wrong.push_back(slip.entries.data());
  const Target exact{as_printed(entry), tolerance_for(entry, margin, wrong, rounding)};

  // If the site's rounding would let a slip in, honest rounding along the way has to give way.
  for (const Real& reach : {exact.tolerance, unit_asked(entry, rounding) / Real(2)}) {
    Gap gap{{exact.value, widened(exact, reach, site)}};
    const auto gets_in = [&](const solution::Entry* slip) {
      const Real value = as_printed(*slip);
      return !covers(exact, value) && covers(gap.right, as_site_reads(value, site));
    };
    if (std::ranges::any_of(wrong, gets_in)) continue;
    for (const Option& slip : slips) {
      const solution::Entry& given = slip.entries[0];
      const auto takes_it = [&](const Target& target) { return covers(target, as_printed(given)); };
      if (!is_in_range(given, site) || takes_it(gap.right) ||
          std::ranges::any_of(gap.slips, takes_it))
        continue;
      gap.slips.push_back(
          {as_printed(given), honest_margin(given, nullptr, rounding), slip.explanation});
    }
    return gap;
  }
  return std::nullopt;
}

}  // namespace gradstep::generate
