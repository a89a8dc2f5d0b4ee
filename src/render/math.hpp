// A formula drawn in one notation, with the places where its line may break.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "formula/expr.hpp"
#include "render/spellings.hpp"

namespace gradstep::render {

struct Break {
  static constexpr int forced = -1;
  std::size_t offset = 0;  ///< In the text.
  std::size_t column = 0;  ///< The width of what stands before it.
  int rank = 0;            ///< Lower is better: outside brackets, and between terms.
};

struct Math {
  std::string text;
  std::vector<Break> breaks;
  /// In characters: exact for a linear notation, and an estimate for the others.
  std::size_t width = 0;
  /// In lines, counting only matrices.
  std::size_t height = 1;
};

/// Draws `expr`, which may be empty, into `math`, reusing its memory. `room` is the width of a
/// line.
void typeset(Math& math, const formula::Expr& expr, Notation notation, std::size_t room);

/// The text in lines that fit, as far as its breaks allow.
std::vector<std::string_view> break_lines(const Math& math, std::size_t room);

}  // namespace gradstep::render
