// A list of lists as a grid in tall brackets.
#pragma once

#include <cstddef>
#include <vector>

#include "formula/expr.hpp"
#include "render/math.hpp"

namespace gradstep::render {

/// The most rows in one part of a matrix in LaTeX, where it must fit a page.
inline constexpr std::size_t most_matrix_rows = 30;

/// The matrix in one part, or in several labelled parts if it is too wide for `room` or too tall
/// for a page. There is no part if even one entry is too wide.
std::vector<Math> typeset_matrix(const formula::Expr& matrix, Notation notation, std::size_t room);

}  // namespace gradstep::render
