// The path of the parameters: on the curve of the loss for one, and on its contours for two.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "figures/chart.hpp"
#include "figures/contour.hpp"
#include "figures/measure.hpp"
#include "figures/pictures.hpp"

namespace gradstep::figures {
namespace {

using document::Figure;
using document::Ink;
using document::Path;
using document::Point;
using document::Shape;
using document::Trail;
using explain::Notation;

constexpr std::size_t grid_columns = 73, grid_rows = 49, curve_points = 240;
constexpr double contour_height = 200, curve_height = 160;
/// A run of more steps than this is a line without dots.
constexpr std::size_t most_dots = 40;

/// How far a route gets from its start.
double reach_of(const Route& route) {
  double reach = 0;
  for (const Point point : route.trail.points) {
    reach = std::max(reach, distance(point, route.trail.points[0]));
  }
  return reach;
}

/// A route that goes much farther than most would shrink them to a dot, so it may leave the view.
double reach_in_view(const std::vector<Route>& routes) {
  std::vector<double> reaches(routes.size());
  std::ranges::transform(routes, reaches.begin(), reach_of);
  std::ranges::sort(reaches);
  return 20 * reaches[routes.size() == 2 ? 1 : (routes.size() - 1) / 2];
}

class Descent {
 public:
  Descent(const plan::Plan& plan, const Notation& notation, Probe& loss,
          const std::vector<Route>& routes)
      : loss_(loss), routes_(routes), loss_symbol_(explain::as_symbol(notation.loss())) {
    for (const plan::EquationId id : plan.parameters) {
      for (std::size_t i = 0; i < plan.graph.value_of(id).size(); ++i) {
        symbols_.push_back(notation.symbol(id, {}, {.entry = i}));
      }
    }
    const double reach = reach_in_view(routes);
    for (const Route& route : routes) {
      const bool is_runaway = reach_of(route) > reach;
      for (const Point point : is_runaway ? Path{} : route.trail.points) cover(point);
    }
    for (const Point point : routes.size() == 1 ? routes[0].trail.ahead : Path{}) cover(point);
  }

  std::optional<Figure> draw() {
    if (!(across_.span() > 0 || up_.span() > 0) || !loss_.affords(grid_columns * grid_rows)) {
      return std::nullopt;
    }
    if (const std::optional<Point> bottom = nearby_bottom()) cover(*bottom);
    std::optional<Chart> chart = is_curve() ? curve_chart() : contour_chart();
    if (!chart) return std::nullopt;
    chart->draw_axes();
    for (std::size_t i = 0; i < routes_.size(); ++i) draw_route(*chart, i);
    name_points(*chart);
    name_levels(*chart);
    const std::string words = fmt::format(
        "{} on the {} of the loss.", routes_.size() > 1 ? "Each convention's path" : "The steps",
        is_curve() ? "curve" : "contours");
    return std::move(*chart).finish(
        {words + (is_curve() ? "" : " The stronger the colour, the lower the loss.")}, words);
  }

 private:
  bool is_curve() const { return symbols_.size() == 1; }

  void cover(Point point) {
    across_.cover(point.x);
    up_.cover(point.y);
  }

  double loss_at(Point point) {
    const std::span<const double> value = loss_.at(std::array{point.x, point.y});
    return value.empty() ? NAN : value[0];
  }

  /// A minimum within a few lengths of the path, found by trying the eight directions. With it in
  /// view, a reader sees where the path is heading.
  std::optional<Point> nearby_bottom() {
    const Point end = routes_[0].trail.points.back();
    if (end.x < across_.low || end.x > across_.high || end.y < up_.low || end.y > up_.high)
      return {};
    Point best = end;
    double lowest = loss_at(best);
    const double length = std::max(across_.span(), up_.span());
    double stride = length / 4;
    for (int moves = 0; stride > length / 200; ++moves) {
      const Point from = best;
      if (moves > 300 || distance(from, end) > 5 * length) return {};
      for (const double dx : {0.0, -stride, stride}) {
        for (const double dy : {0.0, -stride, stride}) {
          const Point tried{from.x + dx, from.y + dy};
          const double value = loss_at(tried);
          if (value < lowest) std::tie(best, lowest) = std::pair(tried, value);
        }
      }
      if (best == from) stride /= 2;
    }
    return best;
  }

  std::optional<Chart> curve_chart() {
    const Range across = across_.padded(0.3);
    Range heights;
    Path curve;
    for (std::size_t i = 0; i <= curve_points; ++i) {
      const double x = across.low + across.span() * static_cast<double>(i) / curve_points;
      curve.push_back({x, loss_at({x, 0})});
      if (x >= across_.low && x <= across_.high) heights.cover(curve.back().y);
    }
    for (const Route& route : routes_) {
      for (const Point point : route.trail.points) {
        if (point.x >= across_.low && point.x <= across_.high) heights.cover(loss_at(point));
      }
    }
    heights = heights.padded(0.15);
    if (!across.is_drawable() || !heights.is_drawable()) return std::nullopt;
    Chart chart({across, {symbols_[0]}}, {heights, {loss_symbol_}}, curve_height);
    for (Point& point : curve) point = chart.place(point);
    chart.draw({.paths = visible_parts(curve), .ink = Ink::Faint, .weight = 1.1});
    return chart;
  }

  /// The stretches of a curve that are defined and between the top and the bottom of the frame.
  static std::vector<Path> visible_parts(const Path& curve) {
    const auto is_in = [](Point point) { return point.y >= 0 && point.y <= curve_height; };
    const auto cut = [](Point in, Point out) {
      const double edge = std::clamp(out.y, 0.0, curve_height);
      return std::isfinite(out.y) ? between(in, out, (edge - in.y) / (out.y - in.y)) : in;
    };
    std::vector<Path> parts;
    for (std::size_t i = 0; i < curve.size(); ++i) {
      if (!is_in(curve[i])) continue;
      if (i == 0 || !is_in(curve[i - 1])) {
        parts.push_back({i == 0 ? curve[0] : cut(curve[i], curve[i - 1])});
      }
      parts.back().push_back(curve[i]);
      if (i + 1 < curve.size() && !is_in(curve[i + 1])) {
        parts.back().push_back(cut(curve[i], curve[i + 1]));
      }
    }
    for (Path& part : parts) part = simplified(part, 0.05);
    return parts;
  }

  /// Both axes get one scale where they can, so that a gradient is seen to cross contours squarely.
  std::pair<Range, Range> plane_in_view() const {
    const auto about = [](const Range& range, double span) {
      return Range{(range.low + range.high - span) / 2, (range.low + range.high + span) / 2};
    };
    const double x_scale = across_.span() / Chart::usual_width;
    const double y_scale = up_.span() / contour_height;
    const double larger = std::max(x_scale, y_scale);
    const auto scale = [&](double own) {
      return 1.5 * (own > 0 ? std::min(larger, 8 * own) : larger);
    };
    return {about(across_, scale(x_scale) * Chart::usual_width),
            about(up_, scale(y_scale) * contour_height)};
  }

  /// Round levels whose contours are about evenly spaced on the page.
  static std::vector<double> levels_of(const Grid& grid) {
    constexpr int count = 9;
    constexpr std::size_t one_in = 5;
    std::vector<double> values;
    for (std::size_t i = 0; i < grid.values.size(); i += one_in) {
      if (!std::isnan(grid.values[i])) values.push_back(grid.values[i]);
    }
    std::ranges::sort(values);
    std::vector<double> levels;
    const auto quantile = [&](double rank) {
      const double share = rank / (count + 0.5);
      return values[static_cast<std::size_t>(share * share * static_cast<double>(values.size()))];
    };
    for (int rank = 1; rank <= count && !values.empty(); ++rank) {
      const double spacing = quantile(rank) - quantile(rank - 1);
      if (!std::isnormal(spacing)) continue;
      const double unit = std::pow(10, std::floor(std::log10(spacing / 2)));
      levels.push_back(std::round(quantile(rank) / unit) * unit);
    }
    return levels;
  }

  std::optional<Chart> contour_chart() {
    const auto [across, up] = plane_in_view();
    if (!across.is_drawable() || !up.is_drawable()) return std::nullopt;
    Chart chart({across, {symbols_[0]}}, {up, {symbols_[1]}}, contour_height);
    Grid grid{grid_columns, grid_rows, chart.area};
    grid.fill([&](Point place) { return loss_at(chart.value_at(place)); });
    for (const double level : levels_of(grid)) {
      std::vector<Path> loops = outline_below(grid, level);
      Path& on_level = levels_.emplace_back(level, Path{}).second;
      for (Path& loop : loops) {
        on_level.insert(on_level.end(), loop.begin(), loop.end());
        loop = simplified(loop, 0.08);
      }
      chart.paint(
          {Shape::Kind::Area, loops, routes_.size() > 1 ? Ink::Faint : Ink::Forward, 0.2, 0.035});
    }
    return chart;
  }

  /// The points on the page, up to the first that is out of view.
  Path placed(const Chart& chart, const Path& points) {
    Path places;
    for (const Point point : points) {
      const Point place = chart.place(is_curve() ? Point{point.x, loss_at(point)} : point);
      if (!chart.holds({place})) break;
      places.push_back(place);
    }
    return places;
  }

  /// An arrow from one dot to the next, or a plain line if they are too close for a head.
  static void draw_step(Chart& chart, Point from, Point to, Ink ink, bool dashed) {
    constexpr double clearance = 3, shortest_arrow = 13;
    const double length = distance(from, to);
    const bool has_head = length > shortest_arrow && !dashed;
    chart.draw({.kind = has_head ? Shape::Kind::Arrow : Shape::Kind::Line,
                .paths = {{from, has_head ? between(from, to, 1 - clearance / length) : to}},
                .ink = ink,
                .weight = dashed ? 0.8 : 1.1,
                .dashed = dashed});
  }

  void draw_route(Chart& chart, std::size_t number) {
    const Trail& trail = routes_[number].trail;
    const bool is_alone = routes_.size() == 1;
    const Ink ink = is_alone ? Ink::Backward : series_ink(number);
    const Path places = placed(chart, trail.points);
    if (places.empty()) return;
    const Path ahead = is_alone ? placed(chart, trail.ahead) : Path{};
    if (ahead.size() + 1 == places.size() && !ahead.empty()) {
      for (std::size_t i = 0; i < ahead.size(); ++i) {
        draw_step(chart, places[i], ahead[i], Ink::Third, true);
        chart.mark(ahead[i], Ink::Third, 0, true);
      }
      chart.mark(chart.add_to_key({"after a step"}), ink);
      chart.mark(chart.add_to_key({"look-ahead point"}), Ink::Third, 0, true);
    }
    if (places.size() > most_dots) {
      chart.draw({.paths = {simplified(places, 0.1)}, .ink = ink, .weight = 1.1});
      chart.mark(places.back(), ink, number);
    } else {
      for (std::size_t i = 1; i < places.size(); ++i)
        draw_step(chart, places[i - 1], places[i], ink, false);
      for (const Point place : std::span(places).subspan(1)) chart.mark(place, ink, number);
    }
    if (!is_alone) {
      const char* remark = places.size() < trail.points.size() ? " (leaves the picture)" : "";
      chart.mark(chart.add_to_key({routes_[number].name + remark}), ink, number);
    }
    chart.mark(places.front(), Ink::Text);
  }

  void name_points(Chart& chart) {
    constexpr std::size_t most_named = 6;
    constexpr double crowded = 14;
    const Trail& trail = routes_[0].trail;
    const Path places = placed(chart, trail.points);
    if (places.size() != trail.points.size()) return;
    chart.annotate(places[0], {{"start"}});
    const auto name = [&](std::size_t i) {
      chart.annotate(places[i], {{fmt::format("step {}", trail.steps[i])}, Ink::Backward});
    };
    if (routes_.size() > 1) return;
    name(places.size() - 1);
    // In a crowd, nobody could tell which dot a name belongs to.
    for (std::size_t i = 1; i + 1 < places.size() && places.size() <= most_named; ++i) {
      const auto is_near = [&](Point other) { return distance(other, places[i]) < crowded; };
      if (std::ranges::count_if(places, is_near) == 1) name(i);
    }
  }

  /// Each level is written on its contour, as near the top right corner as there is room.
  void name_levels(Chart& chart) {
    for (std::size_t i = 1; i < levels_.size(); i += 2) {
      auto& [level, places] = levels_[i];
      const TextLines text = {{{short_number(level, 10)}, Ink::Faint}};
      const document::Box size = box_of(text);
      std::erase_if(places, [&](Point place) {
        return !chart.holds({place, size.width, size.height});
      });
      std::ranges::sort(places, {}, [&](Point place) {
        return (chart.area.width - place.x) * (chart.area.width - place.x) + place.y * place.y;
      });
      chart.write_clear(text, places);
    }
  }

  Probe& loss_;
  const std::vector<Route>& routes_;
  formula::Expr loss_symbol_;
  std::vector<formula::Expr> symbols_;
  Range across_;  ///< What must be in view.
  Range up_;
  std::vector<std::pair<double, Path>> levels_;  ///< Each with points on its contour.
};

}  // namespace

std::optional<Figure> draw_descent(const plan::Plan& plan, const Notation& notation, Probe& loss,
                                   const std::vector<Route>& routes) {
  return Descent(plan, notation, loss, routes).draw();
}

}  // namespace gradstep::figures
