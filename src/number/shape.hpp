// The sizes of a tensor's axes. Entries are stored row by row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace gradstep::number {

/// Empty for a scalar, {n} for a flat vector, {rows, columns} for a matrix, and so on.
using Shape = std::vector<std::size_t>;

/// The most entries that one tensor may have.
inline constexpr std::size_t max_entries = 20'000'000;

/// The number of entries, saturating far above `max_entries` rather than wrapping round.
std::size_t size_of(const Shape& shape);

/// Without its axes of length 1.
inline Shape without_ones(Shape shape) {
  std::erase(shape, 1U);
  return shape;
}

/// For messages: "a single number", "a vector of 3", "a 2 x 3 matrix", "a 2 x 3 x 3 tensor".
std::string describe(const Shape& shape);

/// For each entry of the transpose of a matrix of this size, its place in the matrix.
std::vector<std::int32_t> transposing(std::size_t rows, std::size_t columns);

}  // namespace gradstep::number
