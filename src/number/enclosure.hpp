// Reals as ranges, for algorithms that close in on a value, as root finding does.
#pragma once

#include <optional>
#include <string>

#include "number/real.hpp"

namespace gradstep::number {

/// Gives up the tries of `certify` in which a long fraction would become a ball of doubles.
void require_long_fractions();

/// A value of which it is known only that it lies from `low` to `high`.
Real between(const Real& low, const Real& high);

/// One point in the middle of what is known of a value.
Real middle_point(const Real& value);

/// -1, 0 or 1, or nothing where `compare` would need more precision or take a tie for granted.
std::optional<int> sign_if_proved(const Real& value);

/// An exact value in lowest terms, however long: "-2/3" or "5".
std::string fraction_text(const Real& exact);

}  // namespace gradstep::number
