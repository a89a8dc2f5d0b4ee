// How far a number may be from an answer and still be that answer. All of this is exact arithmetic
// on printed digits, so it is the same on every platform.
#pragma once

#include <span>
#include <string>

#include "solution/solution.hpp"

namespace gradstep::generate {

/// The number that an entry, which is no label, prints as.
number::Real as_printed(const solution::Entry& entry);

number::Real distance(const number::Real& a, const number::Real& b);

/// One in the last place that the question asks for.
number::Real unit_asked(const solution::Entry& entry, const number::Rounding& rounding);

/// Whether the true value is halfway between two printed ones.
bool is_on_tie(const solution::Entry& entry, const number::Rounding& rounding);

/// Covers a last digit that is cut off or one out, and the drift from rounding every line.
/// `rounded_otherwise` is the entry with `carry` the other way, or null.
number::Real honest_margin(const solution::Entry& entry, const solution::Entry* rounded_otherwise,
                           const number::Rounding& rounding);

/// The honest margin, cut to half the way to the nearest slip that rounds to other digits. It still
/// takes in the true value.
number::Real tolerance_for(const solution::Entry& entry, number::Real margin,
                           std::span<const solution::Entry* const> slips,
                           const number::Rounding& rounding);

/// A decimal with all its digits and no plus sign.
std::string decimal_text(const number::Real& decimal);

}  // namespace gradstep::generate
