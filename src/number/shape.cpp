#include "number/shape.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gradstep::number {

std::size_t size_of(const Shape& shape) {
  constexpr std::size_t ceiling = std::size_t{1} << 31;
  std::size_t size = 1;
  for (const std::size_t axis : shape) size = std::min(size * std::min(axis, ceiling), ceiling);
  return size;
}

std::string describe(const Shape& shape) {
  if (shape.empty()) return "a single number";
  if (shape.size() == 1) return fmt::format("a vector of {}", shape[0]);
  return fmt::format("a {} {}", fmt::join(shape, " x "), shape.size() == 2 ? "matrix" : "tensor");
}

}  // namespace gradstep::number
