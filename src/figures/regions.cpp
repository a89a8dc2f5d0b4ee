// The decision regions of a classifier with two features. The points of a grid are given to the
// model as its test samples, so they are scaled and classified just as those would be.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/spelling.hpp"
#include "figures/chart.hpp"
#include "figures/contour.hpp"
#include "figures/measure.hpp"
#include "figures/pictures.hpp"

namespace gradstep::figures {
namespace {

using document::Path;
using document::Point;
using explain::Notation;

constexpr std::size_t region_columns = 194, region_rows = 134, most_classes = 6, most_marks = 400;
constexpr double chart_height = 200;

Path features_of(const problem::Problem& problem) {
  const problem::Samples& data = problem.structure->data;
  const number::Real* number = &problem.numbers[problem::find(data.columns, "x")->value.first];
  Path features(data.count);
  for (Point& point : features) {
    point.x = (number++)->approximate();
    point.y = (number++)->approximate();
  }
  return features;
}

std::optional<Chart> chart_around(const Path& features, const problem::Structure& structure,
                                  const Notation& notation) {
  std::array<Axis, 2> axes;
  for (const Point point : features) {
    axes[0].range.cover(point.x);
    axes[1].range.cover(point.y);
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    axes[i].range = axes[i].range.padded(features.size() > 20 ? 0.08 : 0.3);
    if (!axes[i].range.is_drawable()) return std::nullopt;
    axes[i].title = {explain::as_symbol(formula::combine(
        formula::Kind::Subscript, {notation.letter("x"), formula::numeral(i + 1)}))};
    if (structure.dataset) axes[i].title = {shortened(structure.dataset->features[i])};
  }
  return Chart(axes[0], axes[1], chart_height);
}

/// The problem with the points of the grid as its test samples, and nothing asked.
problem::Problem on_grid(problem::Problem problem, const Chart& chart, const Grid& grid) {
  auto structure = std::make_shared<problem::Structure>(*problem.structure);
  problem::NamedValue column = *problem::find(structure->data.columns, "x");
  column.value.shape[0] = grid.columns * grid.rows;
  column.value.first = problem.numbers.size();
  for (std::size_t i = 0; i < column.value.shape[0]; ++i) {
    const Point value = chart.value_at(grid.point(i % grid.columns, i / grid.columns));
    problem.numbers.push_back(number::Real::uncertified(value.x));
    problem.numbers.push_back(number::Real::uncertified(value.y));
  }
  structure->test = {column.value.shape[0], {column}};
  structure->asks.clear();
  structure->until.reset();
  problem.structure = std::move(structure);
  return problem;
}

struct Classes {
  std::vector<double> of_grid;
  std::vector<double> of_samples;
};

std::optional<Classes> classify(const problem::Problem& problem,
                                std::span<const double> parameters) {
  try {
    plan::Planner planner(*problem.structure);
    const auto predicted = planner.final_node("test_prediction");
    const auto given = planner.final_node("true_class");
    if (!predicted || !given) return std::nullopt;
    const auto read = [&](plan::NodeId node) {
      Probe probe(planner.plan, node, problem.numbers);
      const auto values = probe.affords(1) ? probe.at(parameters) : std::span<const double>();
      return std::vector(values.begin(), values.end());
    };
    Classes classes{read(*predicted), read(*given)};
    if (classes.of_grid.size() != problem.structure->test.count ||
        classes.of_samples.size() != problem.structure->data.count) {
      return std::nullopt;
    }
    return classes;
  } catch (const Error&) {
    return std::nullopt;  // The model needs more of a sample than its features.
  }
}

document::Prose name_of_class(const problem::Structure& structure, double value) {
  if (structure.classes.empty() || structure.classes_are_numbers) {
    return {"class ", short_number(value, 6)};
  }
  return {shortened(structure.classes[static_cast<std::size_t>(value) - 1])};
}

}  // namespace

bool is_plane_classifier(const plan::Plan& plan, const problem::Structure& structure) {
  const problem::NamedValue* x = problem::find(structure.data.columns, "x");
  if (x == nullptr || x->value.formula || structure.data.count < 2 ||
      number::size_of(x->value.shape) != 2 * structure.data.count) {
    return false;
  }
  const catalog::Loss* loss = plan.landmarks.named_loss;
  const catalog::Function* last = structure.activations.empty()
                                      ? nullptr
                                      : catalog::find_activation(structure.activations.back().text);
  return !structure.classes.empty() ||
         std::ranges::count(plan.graph.equations, plan::Role::Classification,
                            &plan::Equation::role) > 0 ||
         (loss != nullptr && lists("binary_cross_entropy cross_entropy hinge", loss->name)) ||
         (last != nullptr && lists("sigmoid softmax step sign", last->name()));
}

std::optional<document::Figure> draw_regions(const problem::Problem& problem,
                                             const Notation& notation,
                                             std::span<const double> parameters) {
  const problem::Structure& structure = *problem.structure;
  const Path features = features_of(problem);
  std::optional<Chart> chart = chart_around(features, structure, notation);
  if (!chart) return std::nullopt;
  Grid grid{region_columns, region_rows, chart->area};
  const std::optional<Classes> found = classify(on_grid(problem, *chart, grid), parameters);
  if (!found) return std::nullopt;
  std::set<double> classes(found->of_samples.begin(), found->of_samples.end());
  classes.insert(found->of_grid.begin(), found->of_grid.end());
  // Targets that are not whole numbers, such as 0.3, are not classes.
  const auto is_whole = [](double value) { return value == std::round(value); };
  if (classes.size() > most_classes || !std::ranges::all_of(classes, is_whole)) return std::nullopt;

  const auto number_of = [&](double value) {
    return static_cast<std::size_t>(std::distance(classes.begin(), classes.find(value)));
  };
  for (const double value : classes) {
    const document::Ink ink = series_ink(number_of(value));
    grid.values.clear();
    for (const double predicted : found->of_grid) grid.values.push_back(predicted == value ? 0 : 1);
    std::vector<Path> loops = outline_below(grid, 0.5);
    // The outline follows the grid in steps. Simplifying it by most of a cell makes it smooth.
    for (Path& loop : loops) loop = simplified(loop, 0.9 * Chart::usual_width / region_columns);
    if (!loops.empty()) chart->paint({document::Shape::Kind::Area, loops, ink, 0, 0.16});
    chart->mark(chart->add_to_key(name_of_class(structure, value)), ink, number_of(value));
  }
  chart->draw_axes();
  const std::size_t stride = (features.size() + most_marks - 1) / most_marks;
  for (std::size_t i = 0; i < features.size(); i += stride) {
    const std::size_t number = number_of(found->of_samples[i]);
    chart->mark(chart->place(features[i]), series_ink(number), number);
  }
  const std::string words = fmt::format(
      "The class that the {}model predicts at each point, and {} with their true classes.",
      structure.optimizer ? "trained " : "",
      stride > 1 ? fmt::format("one in {} of the samples", stride) : "the training samples");
  return std::move(*chart).finish({words}, words);
}

}  // namespace gradstep::figures
