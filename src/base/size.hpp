// Sizes from 64-bit numbers. A size_t has only 32 bits on some targets, where a plain conversion
// would turn 2^32 + 1 into 1 and so let it pass every limit.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace gradstep {

/// Above every limit on a size, and low enough that adding such a limit to it cannot wrap round.
inline constexpr std::size_t size_ceiling = std::size_t{1} << 31;

/// The nearest size from 0 to the ceiling.
constexpr std::size_t to_size(std::integral auto number) {
  if (std::cmp_less(number, 0)) return 0;
  return std::cmp_less(number, size_ceiling) ? static_cast<std::size_t>(number) : size_ceiling;
}

/// a * b, or the ceiling if that is less.
constexpr std::size_t size_product(std::size_t a, std::size_t b) {
  return to_size(std::uint64_t{std::min(a, size_ceiling)} * std::min(b, size_ceiling));
}

}  // namespace gradstep
