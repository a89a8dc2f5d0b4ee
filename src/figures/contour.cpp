// Marching squares: a level crosses each edge of the grid whose ends lie on either side of it.
#include "figures/contour.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "figures/canvas.hpp"

namespace gradstep::figures {
namespace {

using document::Path;
using document::Point;

/// A point of the grid, or of a ring around it that counts as above every level.
using Corner = std::pair<std::ptrdiff_t, std::ptrdiff_t>;
/// From a corner below the level to its neighbour above.
using Crossing = std::pair<Corner, Corner>;

class Tracer {
 public:
  Tracer(const Grid& grid, double level)
      : grid_(grid),
        level_(level),
        columns_(static_cast<std::ptrdiff_t>(grid.columns)),
        rows_(static_cast<std::ptrdiff_t>(grid.rows)) {}

  std::vector<Path> trace() {
    for (std::ptrdiff_t y = -1; y < rows_; ++y) {
      // Most cells lie wholly on one side, which the count of their corners below the level shows.
      int on_left = 0;
      for (std::ptrdiff_t x = -1; x < columns_; ++x) {
        const int on_right = (is_below({x + 1, y}) ? 1 : 0) + (is_below({x + 1, y + 1}) ? 1 : 0);
        if ((std::exchange(on_left, on_right) + on_right) % 4 == 0) continue;
        link({{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}}});
      }
    }
    std::vector<Path> loops;
    while (!next_.empty()) {
      Path& loop = loops.emplace_back();
      for (auto link = next_.begin(); link != next_.end();) {
        loop.push_back(place_of(link->first));
        const Crossing following = link->second;
        next_.erase(link);
        link = next_.find(following);
      }
      loop.push_back(loop.front());
    }
    return loops;
  }

 private:
  std::size_t index_of(Corner corner) const {
    return std::clamp<std::ptrdiff_t>(corner.second, 0, rows_ - 1) * columns_ +
           std::clamp<std::ptrdiff_t>(corner.first, 0, columns_ - 1);
  }

  bool is_below(Corner corner) const {
    const auto [x, y] = corner;
    return x >= 0 && y >= 0 && x < columns_ && y < rows_ && grid_.values[y * columns_ + x] < level_;
  }

  /// Going round a cell, each way out of the set is joined to the next way back in.
  void link(const std::array<Corner, 4>& cell) {
    std::array<bool, 4> below{};
    std::ranges::transform(cell, below.begin(), [&](Corner corner) { return is_below(corner); });
    for (std::size_t out = 0; out < 4; ++out) {
      if (!below[out] || below[(out + 1) % 4]) continue;
      std::size_t in = out + 2;
      while (!below[in % 4]) ++in;
      next_[{cell[out], cell[(out + 1) % 4]}] = {cell[in % 4], cell[(in - 1) % 4]};
    }
  }

  Point place_of(const Crossing& crossing) const {
    const std::size_t from = index_of(crossing.first);
    const std::size_t to = index_of(crossing.second);
    const double share = (level_ - grid_.values[from]) / (grid_.values[to] - grid_.values[from]);
    return between(grid_.point(from), grid_.point(to), std::isfinite(share) ? share : 0.5);
  }

  const Grid& grid_;
  double level_;
  std::ptrdiff_t columns_;
  std::ptrdiff_t rows_;
  std::map<Crossing, Crossing> next_;
};

double distance_to_segment(Point point, Point from, Point to) {
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double squared = dx * dx + dy * dy;
  const double along =
      squared > 0 ? ((point.x - from.x) * dx + (point.y - from.y) * dy) / squared : 0;
  return distance(point, between(from, to, std::clamp(along, 0.0, 1.0)));
}

/// Appends what is kept after `first`, up to and with `last`.
void simplify(const Path& path, std::size_t first, std::size_t last, double tolerance, Path& kept) {
  std::size_t farthest = first;
  double most = tolerance;
  for (std::size_t i = first + 1; i < last; ++i) {
    const double off = distance_to_segment(path[i], path[first], path[last]);
    if (off > most) std::tie(farthest, most) = std::pair(i, off);
  }
  if (farthest == first) return kept.push_back(path[last]);
  simplify(path, first, farthest, tolerance, kept);
  simplify(path, farthest, last, tolerance, kept);
}

}  // namespace

Point Grid::point(std::size_t index) const {
  const std::size_t row = index / columns;
  return {area.left() +
              area.width * static_cast<double>(index % columns) / static_cast<double>(columns - 1),
          area.top() + area.height * static_cast<double>(row) / static_cast<double>(rows - 1)};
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
