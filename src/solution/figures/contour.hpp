// Level sets of a function that is known on a grid, by marching squares.
#pragma once

#include "solution/figure.hpp"

namespace gradstep::solution {

struct Grid {
  std::size_t columns = 0;
  std::size_t rows = 0;
  Box area;                    ///< The outer points lie on its edge.
  std::vector<double> values;  ///< Row by row; NaN where the function is undefined.

  Point point(std::size_t index) const;
};

/// The closed paths around where the values are below `level`. They follow the area's edge where
/// they reach it.
std::vector<Path> outline_below(const Grid& grid, double level);

/// The path without the points that move it by less than `tolerance` (Douglas and Peucker).
Path simplified(const Path& path, double tolerance);

}  // namespace gradstep::solution
