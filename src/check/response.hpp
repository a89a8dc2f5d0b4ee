// Reading an answer as a student types it. Its digits count as typed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "solution/solution.hpp"

namespace gradstep::check {

/// Wide enough for a vanished gradient such as 3.668e-348.
using Figure = long double;
using Figures = std::vector<Figure>;

struct Typed {
  std::string text;  ///< In ASCII, with a decimal point.
  number::Real number;
  Figure value = 0;
  Figure unit = 0;  ///< Of the last place; 0 for a fraction, a formula or a label.
  int digits = 0;   ///< Significant ones, without zeros at the end.
};

/// The entries of `text`, row by row, as an answer to this ask. Throws an Error that says why it
/// cannot be read.
std::vector<Typed> read_response(std::string_view text, const solution::Answer& expected,
                                 const std::vector<std::string>& classes);

Figure figure_of(const std::string& decimal);

}  // namespace gradstep::check
