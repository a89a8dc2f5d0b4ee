// Level sets of a function that is known on a grid, by marching squares.
#pragma once

#include <functional>
#include "document/figure.hpp"

namespace gradstep::figures {

struct Grid {
  std::size_t columns = 0;
  std::size_t rows = 0;
  document::Box area;          ///< The outer points lie on its edge.
  std::vector<double> values;  ///< Row by row; NaN where the function is undefined.

  document::Point point(std::size_t column, std::size_t row) const;

  /// Sets the values, calling the function at few points where it is smooth. The numbers of
  /// columns and rows must be 1 more than a multiple of 4, and at least 21.
  void fill(const std::function<double(document::Point)>& function);
};

/// The closed paths around where the values are below `level`. They follow the area's edge where
/// they reach it.
std::vector<document::Path> outline_below(const Grid& grid, double level);

/// The path without the points that move it by less than `tolerance` (Douglas and Peucker).
document::Path simplified(const document::Path& path, double tolerance);

}  // namespace gradstep::figures
