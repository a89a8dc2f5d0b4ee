// The entries of a tensor in text: their indices, and their nesting in lists.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "number/shape.hpp"

namespace gradstep::solution {

/// The indices, from 1, of an entry that is counted row by row from 0.
std::vector<std::size_t> indices_of(const number::Shape& shape, std::size_t entry);

/// The same as "[2,1]"; "" for a single number.
std::string index_of(const number::Shape& shape, std::size_t entry);

/// Appends "0.5" or "[[1, 2], [3, 4]]", where `append(i)` appends entry i.
template <class Append>
void append_nested(std::string& out, const number::Shape& shape, const Append& append,
                   std::size_t axis = 0, std::size_t first = 0) {
  if (axis == shape.size()) return append(first);
  out += '[';
  for (std::size_t i = 0; i < shape[axis]; ++i) {
    if (i > 0) out += ", ";
    append_nested(out, shape, append, axis + 1, first * shape[axis] + i);
  }
  out += ']';
}

/// The same as a text of its own, where entry i is `text(i)`.
template <class TextOf>
std::string nested(const number::Shape& shape, const TextOf& text) {
  std::string out;
  append_nested(out, shape, [&](std::size_t i) { out += text(i); });
  return out;
}

}  // namespace gradstep::solution
