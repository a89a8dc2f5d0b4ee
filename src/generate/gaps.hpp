// How a quiz site is to judge a typed number.
#pragma once

#include <optional>
#include <span>

#include "generate/item.hpp"

namespace gradstep::generate {

/// The gap for one entry, which honest rounding may move by `margin`. Each of `slips` has this one
/// entry. Nothing if the site could not tell the answer from 0 or from a slip; it then needs
/// options.
std::optional<Gap> typed_gap(const solution::Entry& entry, const number::Real& margin,
                             std::span<const Option> slips, const number::Rounding& rounding,
                             const SiteArithmetic& site);

}  // namespace gradstep::generate
