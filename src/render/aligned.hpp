// Calculations as rows of LaTeX that line up on their relation signs.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "document/document.hpp"
#include "render/spellings.hpp"

namespace gradstep::render {

/// About how many characters fit a typeset line.
inline constexpr std::size_t typeset_room = 72;

struct AlignedRow {
  std::string left, right;  ///< Before and after the place that lines up.
  std::size_t height = 1;   ///< In lines of text.
  std::size_t width = 0;    ///< Known only for a calculation that has this one row.
};

/// One row if that fits `room`; otherwise a row for each term, and more for a long term.
std::vector<AlignedRow> aligned_rows(const document::Calculation& calculation, Notation notation,
                                     std::size_t room);

/// The rows as one formula, in an `aligned` environment if there are several.
std::string join_rows(std::span<const AlignedRow> rows, Notation notation, bool boxed);

}  // namespace gradstep::render
