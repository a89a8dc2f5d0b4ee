// What a problem file may ask for. The limits on bytes, JSON values and CSV cells stand with their
// readers in base/. docs/limits.md lists them all.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gradstep::problem {

inline constexpr std::int64_t max_steps = 1'000'000'000;  ///< Also epochs and the batch size.
inline constexpr std::int64_t max_digits = 1000;
inline constexpr std::size_t max_axes = 6;
inline constexpr std::size_t max_classes = 10'000;
inline constexpr std::size_t max_layers = 1000;
inline constexpr std::size_t max_asks = 2000;
inline constexpr std::size_t max_rule_equations = 200;
/// Equations after unrolling, and also the rounds of all repeats together.
inline constexpr std::size_t max_equations = 20'000;
/// The text of all formulas in one value, or of all equations after unrolling.
inline constexpr std::size_t max_formula_bytes = 2'000'000;
/// An exact 1e-9999 takes 9999 digits. This bounds the sum of all exponents of 100 or more.
inline constexpr std::size_t max_exponent_sum = 100'000'000;
/// A size in an architecture.
inline constexpr std::int64_t max_size = 1'000'000'000;
/// The characters of a count in letters.
inline constexpr std::size_t max_size_formula = 400;
/// A count worked out from sizes. Below 2^53, so that every JSON reader keeps it exact.
inline constexpr std::int64_t max_count = 9'000'000'000'000'000;

}  // namespace gradstep::problem
