#include "number/shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "base/size.hpp"

namespace gradstep::number {

std::size_t size_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, size_product);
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
