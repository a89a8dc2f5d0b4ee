#include "figures/illustrator.hpp"

#include <algorithm>
#include <cmath>

#include "plan/update/rule.hpp"

namespace gradstep::figures {
namespace {

using document::Figure;
using document::Point;
using explain::Context;
using explain::Outline;
using plan::NodeId;

// In steps: a run is long from here on, on paper and in the terminal; and short up to there.
constexpr std::int64_t long_run = 8, long_run_in_text = 20, short_run = 30;
constexpr std::int64_t points_on_paper = 300, points_in_text = 48;

std::size_t watch_run(Outline& outline, const plan::Plan& plan, std::int64_t points,
                      const std::vector<NodeId>& nodes) {
  // `until` may stop the run far short of its cap, so more points are kept.
  if (plan.until) points *= 40;
  const std::int64_t every = (plan.schedule.steps() + points - 1) / points;
  const std::size_t first = outline.add_watch({true, plan.schedule.start}, nodes);
  outline.add_watch({.after = true, .every = std::max<std::int64_t>(every, 1)}, nodes);
  outline.add_watch({.after = true}, nodes);
  return first;
}

std::vector<engine::Reading> readings_of_run(const engine::Recording& recording,
                                             std::size_t first) {
  std::vector<engine::Reading> all;
  for (const auto& readings : std::span(recording.readings).subspan(first, 3)) {
    for (const engine::Reading& reading : readings) {
      if (all.empty() || reading.step > all.back().step) all.push_back(reading);
    }
  }
  return all;
}

Point point_of(const engine::Recording& recording, const engine::Reading& reading) {
  const auto values = recording.values_of(reading);
  return {values[0].approximate(), values.size() > 1 ? values[1].approximate() : 0};
}

std::vector<NodeId> parameter_nodes(const plan::Plan& plan) {
  std::vector<NodeId> nodes;
  nodes.reserve(plan.parameters.size());
  for (const plan::EquationId id : plan.parameters)
    nodes.push_back(plan.graph.equations[id].reference);
  return nodes;
}

std::vector<NodeId> lookahead_nodes(const plan::Plan& plan) {
  std::vector<NodeId> nodes;
  for (const plan::Equation& equation : plan.graph.equations) {
    if (equation.role == plan::Role::Lookahead) nodes.push_back(equation.reference);
  }
  return nodes;
}

/// Conventions often differ only in what they call the velocity. Such paths share one line.
std::vector<Route> distinct(const std::vector<Route>& routes) {
  const auto coincide = [](Point a, Point b) {
    return std::hypot(a.x - b.x, a.y - b.y) <= 1e-7 * std::hypot(a.x, a.y);
  };
  std::vector<Route> kept;
  for (const Route& route : routes) {
    const auto twin = std::ranges::find_if(kept, [&](const Route& other) {
      return std::ranges::equal(route.trail.points, other.trail.points, coincide);
    });
    if (twin == kept.end()) {
      kept.push_back(route);
    } else {
      twin->name += " = " + route.name;
    }
  }
  return kept;
}

void add_figure(const Context& context, std::optional<Figure> figure) {
  if (figure)
    context.add_section(document::Section::Kind::Plain).blocks.emplace_back(std::move(*figure));
}

}  // namespace

Illustrator::Illustrator(plan::Planner& planner, const solution::Options& options,
                         Outline& outline) {
  const plan::Plan& plan = planner.plan;
  const problem::Structure& structure = planner.builder.structure;
  const std::int64_t steps = plan.schedule.steps();
  const bool has_history = outline.history && outline.history->has_loss;
  if (has_history &&
      (options.figures ? steps >= long_run : options.sketch && steps >= long_run_in_text)) {
    losses_ = watch_run(outline, plan, options.figures ? points_on_paper : points_in_text,
                        {outline.history->columns.back().node});
  }
  if (!options.figures) return;
  if (options.working && is_plane_classifier(plan, structure)) {
    final_parameters_ = outline.add_watch({.after = true}, parameter_nodes(plan));
  }
  if (!plan.rule || plan.parameter_entries() > 2 || !structure.gradients.empty()) return;
  loss_ = planner.final_node("loss");
  if (!loss_) return;
  parameters_ = watch_run(outline, plan, points_on_paper, parameter_nodes(plan));
  if (plan::sets(*plan.rule, "lookahead") && steps <= short_run) {
    ahead_ = outline.add_watch({.every = 1}, lookahead_nodes(plan));
  }
}

void Illustrator::draw_model(const Context& context) const {
  if (!context.options.figures ||
      context.recording.readings[context.outline.scenes[0].watch].empty())
    return;
  const problem::Structure& structure = context.structure;
  const explain::Frame frame(context.plan, context.outline.scenes[0], context.recording);
  if (structure.architecture) add_figure(context, draw_architecture(*structure.architecture));
  if (!structure.activations.empty()) add_figure(context, draw_network(context, frame));
  if (!structure.equations.empty()) add_figure(context, draw_computation_graph(context, frame));
}

void Illustrator::read_trail(const Context& context) const {
  if (!parameters_) return;
  const engine::Recording& recording = context.recording;
  document::Trail& trail = context.solution.trail;
  for (const engine::Reading& reading : readings_of_run(recording, *parameters_)) {
    trail.points.push_back(point_of(recording, reading));
    trail.steps.push_back(reading.step);
  }
  for (std::size_t i = 0; ahead_ && i < recording.readings[*ahead_].size(); ++i) {
    trail.ahead.push_back(point_of(recording, recording.readings[*ahead_][i]));
  }
}

void Illustrator::draw_run(const Context& context, const problem::Problem& problem) const {
  const engine::Recording& recording = context.recording;
  if (losses_) {
    document::Path losses;
    for (const engine::Reading& reading : readings_of_run(recording, *losses_)) {
      losses.push_back({static_cast<double>(reading.step), point_of(recording, reading).x});
    }
    add_figure(context, context.options.figures
                            ? draw_loss_curve(losses, explain::as_symbol(context.notation.loss()))
                            : sketch_loss_curve(losses));
  }
  if (loss_) {
    Probe loss(context.plan, *loss_, problem.numbers);
    add_figure(context,
               draw_descent(context.plan, context.notation, loss, {{"", context.solution.trail}}));
  }
  if (final_parameters_) {
    std::vector<double> parameters;
    for (const number::Real& value :
         recording.values_of(recording.readings[*final_parameters_].back())) {
      parameters.push_back(value.approximate());
    }
    add_figure(context, draw_regions(problem, context.notation, parameters));
  }
}

std::optional<Figure> draw_conventions(const problem::Problem& problem,
                                       const std::vector<Route>& routes) {
  if (routes.empty() || routes[0].trail.points.empty()) return std::nullopt;
  plan::Planner planner(*problem.structure);
  const std::optional<NodeId> node = planner.final_node("loss");
  if (!node) return std::nullopt;
  Probe loss(planner.plan, *node, problem.numbers);
  return draw_descent(planner.plan, explain::Notation(planner.plan, *problem.structure), loss,
                      distinct(routes));
}

}  // namespace gradstep::figures
