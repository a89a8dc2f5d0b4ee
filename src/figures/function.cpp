// The function that a model with one input and one output computes, with its samples.
#include <algorithm>
#include <numeric>

#include "figures/chart.hpp"
#include "figures/contour.hpp"
#include "figures/pictures.hpp"

namespace gradstep::figures {
namespace {

using document::Ink;
using document::Path;
using document::Point;

constexpr std::size_t function_points = 480, most_sample_marks = 400;

/// The problem's model alone, with its input as the first parameter, so that a Probe can move it.
problem::Structure with_free_input(problem::Structure structure, const std::string& output) {
  const problem::NamedValue* column = problem::find(structure.data.columns, "x");
  problem::NamedValue input = column != nullptr ? *column : *problem::find(structure.given, "x");
  if (column != nullptr)
    input.value = {{column->value.shape.begin() + 1, column->value.shape.end()}};
  std::erase_if(structure.given, [](const auto& given) { return given.name.text == "x"; });
  structure.parameters.insert(structure.parameters.begin(), input);
  return {.model = structure.model,
          .activations = std::move(structure.activations),
          .first_layer = structure.first_layer,
          .column_layout = structure.column_layout,
          .equations = std::move(structure.equations),
          .functions = std::move(structure.functions),
          .parameters = std::move(structure.parameters),
          .given = std::move(structure.given),
          .classes = std::move(structure.classes),
          .kinks = structure.kinks,
          .asks = {{.typed = {output}, .formula = formula::name(output)}}};
}

/// The plain numbers of x or y, from the samples or else from the givens.
std::vector<double> numbers_named(const problem::Problem& problem, std::string_view name) {
  const problem::NamedValue* found = problem::find(problem.structure->data.columns, name);
  if (found == nullptr) found = problem::find(problem.structure->given, name);
  std::vector<double> numbers;
  if (found == nullptr || found->value.formula || found->value.labels) return numbers;
  for (std::size_t i = 0; i < number::size_of(found->value.shape); ++i) {
    numbers.push_back(problem.numbers[found->value.first + i].approximate());
  }
  return numbers;
}

/// Points without a finite value are left out.
Path graph_over(Probe& output, const Range& range, std::span<const double> parameters) {
  std::vector<double> values = {0};
  values.insert(values.end(), parameters.begin(), parameters.end());
  Path points;
  for (std::size_t i = 0; i <= function_points; ++i) {
    values[0] = range.low + range.span() * static_cast<double>(i) / function_points;
    if (const auto height = output.at(values); !height.empty())
      points.push_back({values[0], height[0]});
  }
  return points;
}

/// Widens a range to hold the stretch in which a curve does nearly all of its bending.
void cover_bends(Range& range, const Path& curve) {
  std::vector<double> bends;
  double rise = 0;
  for (std::size_t i = 2; i < curve.size(); ++i) {
    bends.push_back(std::abs(curve[i].y - 2 * curve[i - 1].y + curve[i - 2].y));
    rise += std::abs(curve[i].y - curve[i - 1].y);
  }
  std::partial_sum(bends.begin(), bends.end(), bends.begin());
  if (bends.empty() || bends.back() <= 1e-9 * rise) return;
  for (const double share : {0.02, 0.98}) {
    range.cover(curve[std::ranges::lower_bound(bends, share * bends.back()) - bends.begin() + 1].x);
  }
}

std::optional<document::Figure> function_chart(const problem::Problem& problem, Probe& output,
                                               const std::array<Axis, 2>& axes,
                                               const std::vector<std::vector<double>>& parameters) {
  constexpr double searched = 20;
  const std::vector<double> xs = numbers_named(problem, "x");
  const std::vector<double> ys = numbers_named(problem, "y");
  auto [across, up] = axes;
  for (const double x : xs) across.range.cover(x);
  if (xs.size() < 2) {
    across.range.cover(0);
    cover_bends(across.range, graph_over(output, {-searched, searched}, parameters.back()));
  }
  across.range = across.range.padded(0.25);
  if (!across.range.is_drawable()) return std::nullopt;
  std::vector<Path> curves;
  for (const std::vector<double>& each : parameters) {
    curves.push_back(graph_over(output, across.range, each));
    if (curves.back().size() <= function_points) return std::nullopt;
    for (const Point point : curves.back()) up.range.cover(point.y);
  }
  const std::size_t marks = xs.size() == ys.size() ? std::min(xs.size(), most_sample_marks) : 0;
  for (std::size_t i = 0; i < marks; ++i) up.range.cover(ys[i]);
  up.range = up.range.padded(0.1);
  if (!up.range.is_drawable()) return std::nullopt;

  Chart chart(across, up, 160);
  chart.draw_axes();
  for (Path& curve : curves) {
    const bool is_last = &curve == &curves.back();
    for (Point& point : curve) point = chart.place(point);
    document::Shape line{.paths = {simplified(curve, 0.05)},
                         .ink = is_last ? Ink::Forward : Ink::Faint,
                         .weight = 1.2,
                         .dashed = !is_last};
    chart.draw(line);
    if (curves.size() == 1) break;
    const Point key = chart.add_to_key({is_last ? "at the end" : "at the start"});
    line.paths = {{{key.x - 6, key.y}, {key.x + 5, key.y}}};
    chart.draw(line);
  }
  for (std::size_t i = 0; i < marks; ++i) chart.mark(chart.place({xs[i], ys[i]}), Ink::Backward);
  if (marks > 0) chart.mark(chart.add_to_key({marks == 1 ? "target" : "samples"}), Ink::Backward);
  const std::string words = "The model's output against its input.";
  return std::move(chart).finish({words}, words);
}

}  // namespace

bool has_one_input(const plan::Plan& plan, const problem::Structure& structure) {
  const plan::EquationId output = plan.landmarks.output;
  const problem::NamedValue* column = problem::find(structure.data.columns, "x");
  const problem::NamedValue* input =
      column != nullptr ? column : problem::find(structure.given, "x");
  if (input == nullptr || output == plan::none || plan.graph.value_of(output).size() > 1 ||
      (structure.dataset && structure.dataset->standardize)) {
    return false;
  }
  const auto x = std::ranges::find_if(plan.graph.equations, [](const plan::Equation& each) {
    return each.name == "x" && (each.role == plan::Role::Given || each.phase == plan::Phase::Step);
  });
  const bool is_network =
      structure.activations.size() > 1 ||
      (plan.graph.equations[output].is_output() && structure.equations.size() > 1);
  return x != plan.graph.equations.end() && plan.graph.size(x->reference) == 1 &&
         (is_network || structure.data.count > 1);
}

std::optional<document::Figure> draw_function(const explain::Context& context,
                                              const problem::Problem& problem,
                                              const std::vector<std::vector<double>>& parameters) {
  const plan::EquationId output = context.plan.landmarks.output;
  const problem::Structure structure =
      with_free_input(*problem.structure, context.plan.graph.equations[output].name);
  try {
    const plan::Planner planner(structure);
    const plan::Plan& plan = planner.plan;
    Probe probe(plan, plan.graph.equations[plan.questions[0].equation].reference, problem.numbers);
    if (!probe.affords(3 * function_points)) return std::nullopt;
    const Axis across{.title = {explain::as_symbol(context.notation.letter("x"))}};
    return function_chart(problem, probe,
                          {across, {.title = {context.notation.symbol(output, {})}}}, parameters);
  } catch (const Error&) {
    return std::nullopt;  // The model needs more of a sample than its input.
  }
}

}  // namespace gradstep::figures
