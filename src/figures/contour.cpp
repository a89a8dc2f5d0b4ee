// Marching squares: a level crosses each edge of the grid whose ends lie on either side of it.
//
// A grid is filled from every fourth point, by halving the spacing twice. A new point is read off
// the quartic through five neighbours where their fourth difference shows that curve to be good.
#include "figures/contour.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include "figures/canvas.hpp"

namespace gradstep::figures {
namespace {

using document::Path;
using document::Point;

/// Places count in a grid that has a ring around it, which is above every level.
class Tracer {
 public:
  Tracer(const Grid& grid, double level)
      : grid_(grid),
        level_(level),
        stride_(static_cast<int>(grid.columns) + 2),
        sides_((grid.rows + 2) * stride_, Above) {
    for (std::size_t row = 0; row < grid.rows; ++row) {
      std::ranges::transform(std::span(grid.values).subspan(row * grid.columns, grid.columns),
                             &sides_[(row + 1) * stride_ + 1],
                             [level](double value) { return value < level ? Below : Above; });
    }
  }

  /// Every loop has a crossing with the outside on its left, and starts at its first such one.
  std::vector<Path> trace() {
    std::vector<Path> loops;
    for (auto at = sides_.begin(); (at = std::find(at, sides_.end(), Below)) != sides_.end();
         at = std::find(at, sides_.end(), Above)) {
      const auto place = static_cast<int>(at - sides_.begin());
      if (at[-1] == Above) loops.push_back(loop_from({place % stride_, place / stride_}));
    }
    return loops;
  }

 private:
  /// `Traced` is below too, and the crossing on its left is in a loop.
  enum Side : std::uint8_t { Above, Below, Traced };

  struct Place {
    int x;
    int y;

    Place operator+(Place step) const { return {x + step.x, y + step.y}; }
    bool operator==(const Place&) const = default;
  };

  Side& side_of(Place place) { return sides_[place.y * stride_ + place.x]; }

  /// Going round the cell beside a crossing, the way out is joined to the next way back in.
  Path loop_from(Place start) {
    constexpr Place left{-1, 0};
    Path loop;
    Place inside = start, out = left;
    do {
      if (out == left) side_of(inside) = Traced;
      loop.push_back(crossing(inside, inside + out));
      const Place along{-out.y, out.x};
      if (side_of(inside + out + along) != Above) {
        inside = inside + out + along;
        out = {-along.x, -along.y};
      } else if (side_of(inside + along) != Above) {
        inside = inside + along;
      } else {
        out = along;
      }
    } while (inside != start || out != left);
    loop.push_back(loop.front());
    return loop;
  }

  /// A place in the ring stands for its neighbour on the grid's edge.
  std::pair<Point, double> read(Place place) const {
    const std::size_t column = std::clamp<std::size_t>(place.x, 1, grid_.columns) - 1;
    const std::size_t row = std::clamp<std::size_t>(place.y, 1, grid_.rows) - 1;
    return {grid_.point(column, row), grid_.values[row * grid_.columns + column]};
  }

  Point crossing(Place inside, Place outside) const {
    const auto [from, low] = read(inside);
    const auto [to, high] = read(outside);
    const double share = (level_ - low) / (high - low);
    return between(from, to, std::isfinite(share) ? share : 0.5);
  }

  const Grid& grid_;
  double level_;
  int stride_;
  std::vector<Side> sides_;
};

/// Fills in the value halfway between each two neighbours of `known`, where it can be read off
/// to a small part of a cell; `value_at(gap)` gives the others.
template <class ValueAt>
void halve_spacing(double* known, std::size_t count, std::size_t stride, const ValueAt& value_at) {
  // Lagrange's weights, times 128, for the middle of each of the four gaps among five points.
  constexpr double weights[4][5] = {
      {35, 140, -70, 28, -5}, {-5, 60, 90, -20, 3}, {3, -20, 90, 60, -5}, {-5, 28, -70, 140, 35}};
  const auto is_smooth = [&](std::size_t first) {
    const double* at = known + first * stride;
    const double a = at[0], b = at[stride], c = at[2 * stride], d = at[3 * stride],
                 e = at[4 * stride];
    return std::abs(a - 4 * (b + d) + 6 * c + e) <= 0.04 * (std::abs(c - a) + std::abs(e - c));
  };
  // A kink can cancel out of one fourth difference, but not out of the next one too.
  bool was_smooth = is_smooth(1);
  for (std::size_t gap = 0; gap + 1 < count; ++gap) {
    const std::size_t first = std::clamp<std::size_t>(gap, 1, count - 4) - 1;
    const bool smooth = is_smooth(first);
    double sum = 0;
    for (std::size_t i = 0; i < 5; ++i)
      sum += weights[gap - first][i] * known[(first + i) * stride];
    known[gap * stride + stride / 2] =
        smooth && was_smooth && std::isfinite(sum) ? sum / 128 : value_at(gap);
    was_smooth = smooth;
  }
}

double squared_distance_to_segment(Point point, Point from, Point to) {
  const double dx = to.x - from.x, dy = to.y - from.y;
  const double x = point.x - from.x, y = point.y - from.y;
  const double squared = dx * dx + dy * dy;
  const double along = squared > 0 ? std::clamp((x * dx + y * dy) / squared, 0.0, 1.0) : 0;
  return (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
}

/// Appends what is kept after `first`, up to and with `last`.
void simplify(const Path& path, std::size_t first, std::size_t last, double tolerance, Path& kept) {
  std::size_t farthest = first;
  double most = tolerance * tolerance;
  for (std::size_t i = first + 1; i < last; ++i) {
    const double off = squared_distance_to_segment(path[i], path[first], path[last]);
    if (off > most) std::tie(farthest, most) = std::pair(i, off);
  }
  if (farthest == first) return kept.push_back(path[last]);
  simplify(path, first, farthest, tolerance, kept);
  simplify(path, farthest, last, tolerance, kept);
}

}  // namespace

Point Grid::point(std::size_t column, std::size_t row) const {
  return {area.left() + area.width * static_cast<double>(column) / static_cast<double>(columns - 1),
          area.top() + area.height * static_cast<double>(row) / static_cast<double>(rows - 1)};
}

void Grid::fill(const std::function<double(Point)>& function) {
  constexpr std::size_t widest = 4;
  values.assign(columns * rows, 0);
  for (std::size_t row = 0; row < rows; row += widest) {
    for (std::size_t column = 0; column < columns; column += widest) {
      values[row * columns + column] = function(point(column, row));
    }
  }
  for (std::size_t step = widest; step > 1; step /= 2) {
    for (std::size_t row = 0; row < rows; row += step) {
      halve_spacing(&values[row * columns], columns / step + 1, step,
                    [&](std::size_t gap) { return function(point(gap * step + step / 2, row)); });
    }
    for (std::size_t column = 0; column < columns; column += step / 2) {
      halve_spacing(&values[column], rows / step + 1, step * columns, [&](std::size_t gap) {
        return function(point(column, gap * step + step / 2));
      });
    }
  }
}

std::vector<Path> outline_below(const Grid& grid, double level) {
  return Tracer(grid, level).trace();
}

Path simplified(const Path& path, double tolerance) {
  if (path.size() < 3) return path;
  Path kept = {path.front()};
  simplify(path, 0, path.size() - 1, tolerance, kept);
  return kept;
}

}  // namespace gradstep::figures
