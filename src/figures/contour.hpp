// Level sets of a function that is known on a grid, by marching squares.
#pragma once

#include "document/figure.hpp"

namespace gradstep::figures {

struct Grid {
  std::size_t columns = 0;
  std::size_t rows = 0;
  document::Box area;          ///< The outer points lie on its edge.
  std::vector<double> values;  ///< Row by row; NaN where the function is undefined.

  document::Point point(std::size_t index) const;
};

/// The closed paths around where the values are below `level`. They follow the area's edge where
/// they reach it.
std::vector<document::Path> outline_below(const Grid& grid, double level);

/// The path without the points that move it by less than `tolerance` (Douglas and Peucker).
document::Path simplified(const document::Path& path, double tolerance);

}  // namespace gradstep::figures
