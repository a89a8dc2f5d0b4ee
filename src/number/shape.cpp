#include "number/shape.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gradstep::number {

std::size_t size_of(const Shape& shape) {
  // The product of two numbers up to the ceiling fits in 64 bits, and the ceiling in any size_t.
  constexpr std::uint64_t ceiling = std::uint64_t{1} << 31;
  std::uint64_t size = 1;
  for (const std::uint64_t axis : shape) size = std::min(size * std::min(axis, ceiling), ceiling);
  return static_cast<std::size_t>(size);
}

std::string describe(const Shape& shape) {
  if (shape.empty()) return "a single number";
  if (shape.size() == 1) return fmt::format("a vector of {}", shape[0]);
  return fmt::format("a {} {}", fmt::join(shape, " x "), shape.size() == 2 ? "matrix" : "tensor");
}

std::vector<std::int32_t> transposing(std::size_t rows, std::size_t columns) {
  std::vector<std::int32_t> places;
  places.reserve(rows * columns);
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < rows; ++row)
      places.push_back(static_cast<std::int32_t>(row * columns + column));
  }
  return places;
}

}  // namespace gradstep::number
