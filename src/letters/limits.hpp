// The sizes past which a problem in letters is refused. docs/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gradstep::letters {

/// The entries of all letters together, a size that is a letter counting as a small number.
inline constexpr std::size_t max_letter_entries = 200'000;
inline constexpr std::size_t max_equations = 400;
inline constexpr std::int64_t max_steps = 100;
/// The entries of a tensor that has to be written out one by one.
inline constexpr std::size_t max_listed_entries = 1000;
/// Lengths are measured by algebra::Node::cost, which is about 8 for each symbol. A longer
/// derivative stays in named stages, and a longer value is refused.
inline constexpr std::size_t longest_in_one_piece = 2500;
inline constexpr std::size_t longest_formula = 16'000;

}  // namespace gradstep::letters
