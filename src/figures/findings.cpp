// A function of straight pieces is drawn through its joints, and on past the outer two.
#include "figures/findings.hpp"

#include "figures/chart.hpp"
#include "figures/measure.hpp"
#include "figures/rates.hpp"

namespace gradstep::figures {
namespace {

using document::Ink;
using document::Point;

std::optional<document::Figure> draw_joints(const unknowns::BrokenLine& line) {
  constexpr std::size_t most_named = 6;
  Range across;
  for (const Point joint : line.joints) across.cover(joint.x);
  across = across.padded(0.35);
  const auto beyond = [](Point joint, double slope, double x) {
    return Point{x, joint.y + slope * (x - joint.x)};
  };
  document::Path path = line.joints;
  path.insert(path.begin(), beyond(line.joints.front(), line.first_slope, across.low));
  path.push_back(beyond(line.joints.back(), line.last_slope, across.high));
  Range up;
  for (const Point point : path) up.cover(point.y);
  up = up.padded(0.15);
  if (!across.is_drawable() || !up.is_drawable()) return std::nullopt;

  Chart chart({across, {line.input}}, {up, {line.output}}, 160);
  chart.draw_axes();
  for (Point& point : path) point = chart.place(point);
  chart.draw({.paths = {path}, .ink = Ink::Forward, .weight = 1.2});
  for (const Point joint : line.joints) {
    chart.mark(chart.place(joint), Ink::Backward);
    if (line.joints.size() > most_named) continue;
    chart.annotate(
        chart.place(joint),
        {{"(", short_number(joint.x, 4), ", ", short_number(joint.y, 4), ")"}, Ink::Backward});
  }
  const std::string words = "The function and its joints.";
  return std::move(chart).finish({words}, words);
}

/// The problem's learning rate, if that is one plain number.
std::optional<double> stated_rate(const problem::Problem& problem) {
  const auto& optimizer = problem.structure->optimizer;
  const problem::NamedValue* rate =
      optimizer ? problem::find(optimizer->learning_rate, "") : nullptr;
  if (rate == nullptr || rate->value.formula || !rate->value.shape.empty()) return std::nullopt;
  return problem.numbers[rate->value.first].approximate();
}

}  // namespace

void draw_findings(const explain::Context& context, const problem::Problem& problem,
                   const question::UnknownAnswers& answers) {
  if (!context.options.figures || !context.options.working) return;
  const auto add = [&](std::optional<document::Figure> figure) {
    if (figure)
      context.add_section(document::Section::Kind::Plain).blocks.emplace_back(std::move(*figure));
  };
  Rates rates{.symbol = explain::as_symbol(context.notation.letter("learning_rate")),
              .own = stated_rate(problem)};
  for (const unknowns::Plot& plot : answers.plots()) {
    if (!plot.line.joints.empty()) add(draw_joints(plot.line));
    if (plot.largest_rate > 0) rates.largest = plot.largest_rate;
    if (plot.best_rate) rates.best = plot.best_rate;
  }
  add(draw_rates(rates));
}

}  // namespace gradstep::figures
