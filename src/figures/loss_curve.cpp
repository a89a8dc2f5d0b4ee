// The loss of a long run against the step.
#include <fmt/format.h>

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

struct Curve {
  Path points;
  Range steps;
  Range heights;
  bool is_logarithmic = false;
};

/// A loss that falls through several powers of ten would look flat on a plain scale.
std::optional<Curve> curve_of(const Path& losses) {
  constexpr std::size_t fewest_points = 8;
  Range all;
  for (const Point point : losses) all.cover(point.y);
  Curve curve{.points = losses, .is_logarithmic = all.low > 0 && all.high > 200 * all.low};
  for (Point& point : curve.points) {
    if (curve.is_logarithmic) point.y = std::log10(point.y);
    curve.steps.cover(point.x);
    curve.heights.cover(point.y);
  }
  if (losses.size() < fewest_points || !curve.heights.is_drawable()) return std::nullopt;
  return curve;
}

std::string description_of(const Path& losses) {
  return fmt::format("The loss against the step, from about {} at step {} to about {} at step {}.",
                     short_number(losses.front().y, 3)->text, losses.front().x,
                     short_number(losses.back().y, 3)->text, losses.back().x);
}

}  // namespace

std::optional<Figure> draw_loss_curve(const Path& losses, const formula::Expr& symbol) {
  const std::optional<Curve> curve = curve_of(losses);
  if (!curve) return std::nullopt;
  Chart chart({curve->steps.padded(0.02), {"step"}, Axis::Scale::Whole},
              {curve->heights.padded(0.06),
               {symbol},
               curve->is_logarithmic ? Axis::Scale::PowersOfTen : Axis::Scale::Plain},
              130);
  chart.draw_axes();
  Path line;
  for (const Point point : curve->points) line.push_back(chart.place(point));
  chart.draw({.paths = {simplified(line, 0.1)}, .ink = Ink::Forward, .weight = 1.3});
  return std::move(chart).finish(
      {curve->is_logarithmic ? "The loss during the run, on a logarithmic scale."
                             : "The loss during the run."},
      description_of(losses));
}

std::optional<Figure> sketch_loss_curve(const Path& losses) {
  const std::optional<Curve> curve = curve_of(losses);
  if (!curve) return std::nullopt;
  // In character cells. The axes run through the middles of theirs.
  constexpr double margin = 15, columns = 48, rows = 7;
  const auto cell = [](double column, double row) {
    return Point{column * document::character_cell.x, row * document::character_cell.y};
  };
  Figure figure{
      .width = cell(margin + columns + 2, 0).x,
      .height = cell(0, rows + 2).y,
      .caption = {curve->is_logarithmic ? "The loss, on a logarithmic scale" : "The loss"},
      .description = description_of(losses),
      .is_for_terminal = true};
  Path line;
  for (const auto [step, height] : curve->points) {
    line.push_back(
        cell(margin + 1 + (columns - 0.01) * (step - curve->steps.low) / curve->steps.span(),
             (rows - 0.01) * (curve->heights.high - height) / curve->heights.span()));
  }
  const Path axes = {cell(margin + 0.5, 0.5), cell(margin + 0.5, rows + 0.5),
                     cell(margin + columns + 0.5, rows + 0.5)};
  figure.shapes = {{.paths = {axes}, .ink = Ink::Faint}, {.paths = {line}, .ink = Ink::Forward}};

  const auto write_up_to = [&](double end, double row, const std::string& text) {
    const auto length = static_cast<double>(text.size());
    const Point size = cell(length, 1);
    figure.labels.push_back({{text}, {cell(end - length / 2, row + 0.5), size.x, size.y}});
  };
  const auto loss_at = [&](double height) {
    return short_number(curve->is_logarithmic ? std::pow(10, height) : height, 3)->text;
  };
  write_up_to(margin - 1, 0, loss_at(curve->heights.high));
  write_up_to(margin - 1, rows - 1, loss_at(curve->heights.low));
  const std::string first = fmt::format("step {}", curve->steps.low);
  write_up_to(margin + static_cast<double>(first.size()), rows + 1, first);
  write_up_to(margin + columns + 1, rows + 1, fmt::format("{}", curve->steps.high));
  return figure;
}

}  // namespace gradstep::figures
