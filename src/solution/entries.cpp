// From the place of an entry to its indices.
#include "solution/entries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace gradstep::solution {

std::vector<std::size_t> indices_of(const number::Shape& shape, std::size_t entry) {
  std::vector<std::size_t> indices(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; entry /= shape[axis]) {
    indices[axis] = entry % shape[axis] + 1;
  }
  return indices;
}

std::string index_of(const number::Shape& shape, std::size_t entry) {
  return shape.empty() ? "" : fmt::format("[{}]", fmt::join(indices_of(shape, entry), ","));
}

}  // namespace gradstep::solution
