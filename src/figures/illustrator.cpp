// Which pictures a solution gets, where they stand, and what the run must record for them.
#include "figures/illustrator.hpp"

#include <algorithm>
#include <cmath>

#include "plan/asks/searches.hpp"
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

/// The diagrams that suit the model, the one that says most first.
std::vector<Figure> diagrams_of(const Readout& values) {
  const problem::Structure& structure = values.context.structure;
  const plan::Graph& graph = values.context.plan.graph;
  std::vector<Figure> diagrams;
  const auto add = [&](std::optional<Figure> figure) {
    if (figure) diagrams.push_back(std::move(*figure));
  };
  if (structure.architecture) add(draw_architecture(*structure.architecture));
  if (!structure.activations.empty()) add(draw_network(values));
  if (structure.equations.empty()) return diagrams;
  if (const auto cells = explain::cells_of(graph); !cells.empty()) add(draw_cell(values, cells[0]));
  if (const auto states = explain::recurrent_states(graph); !states.empty())
    add(draw_unrolled(values, states));
  if (diagrams.empty()) add(draw_computation_graph(values));
  return diagrams;
}

std::vector<GridCall> watched_grids(plan::Graph& graph, Outline& outline) {
  std::vector<GridCall> calls = grid_calls(graph, outline.scenes[0]);
  for (GridCall& call : calls) {
    std::vector<NodeId> nodes = call.nodes;
    for (NodeId& node : nodes) {
      if (graph[node].samples != plan::Samples::None)
        node = graph.stack_samples(node, 1, graph[node].shape);
    }
    call.watch = outline.add_watch(outline.scenes[0].moment, std::move(nodes));
  }
  return calls;
}

std::vector<double> numbers_watched(const engine::Recording& recording, std::size_t watch) {
  std::vector<double> numbers;
  for (const number::Real& value : recording.values_of(recording.readings[watch].back())) {
    numbers.push_back(value.approximate());
  }
  return numbers;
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
  // The run of a problem with unknowns is made on arbitrary values, which no picture may show.
  if (!options.figures || !structure.unknowns.empty() || ignores_start(plan)) return;
  draws_regions_ = options.working && is_plane_classifier(plan, structure);
  draws_function_ = options.working && has_one_input(plan, structure);
  if (draws_regions_ || draws_function_)
    final_parameters_ = outline.add_watch({.after = true}, parameter_nodes(plan));
  if (draws_function_ && plan.rule)
    first_parameters_ = outline.add_watch({true, plan.schedule.start}, parameter_nodes(plan));
  if (!outline.scenes.empty()) grids_ = watched_grids(planner.plan.graph, outline);
  if (!plan.rule || plan.parameter_entries() > 2 || !structure.gradients.empty()) return;
  loss_ = planner.final_node("loss");
  if (!loss_) return;
  parameters_ = watch_run(outline, plan, points_on_paper, parameter_nodes(plan));
  if (plan::sets(*plan.rule, "lookahead") && steps <= short_run) {
    ahead_ = outline.add_watch({.every = 1}, lookahead_nodes(plan));
  }
}

void Illustrator::draw_model(const Context& context) const {
  if (!context.options.figures || !context.structure.unknowns.empty() ||
      has_only_searches(context.plan) ||
      context.recording.readings[context.outline.scenes[0].watch].empty())
    return;
  const explain::Frame frame(context.plan, context.outline.scenes[0], context.recording);
  const Readout values(context, frame);
  document::Section diagrams;
  std::ranges::move(diagrams_of(values), std::back_inserter(diagrams.blocks));
  document::Document& document = context.solution.document;
  if (!diagrams.blocks.empty())
    document.insert_after(document::Section::Id::Givens, std::move(diagrams));
  document::Section* forward = document.find(document::Section::Id::FirstForwardPass);
  for (const GridCall& call : grids_) {
    const auto numbers = context.recording.values_of(context.recording.readings[call.watch].back());
    std::optional<Figure> figure = draw_grids(values, call, numbers);
    if (figure && forward != nullptr) forward->blocks.emplace_back(std::move(*figure));
  }
}

std::optional<Figure> draw_stated_model(const Context& context, const problem::Problem& problem) {
  std::vector<Figure> diagrams = diagrams_of(Readout(context, problem));
  if (diagrams.empty()) return std::nullopt;
  return std::move(diagrams[0]);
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
  if (!final_parameters_) return;
  std::vector<std::vector<double>> parameters = {numbers_watched(recording, *final_parameters_)};
  if (draws_regions_) add_figure(context, draw_regions(problem, context.notation, parameters[0]));
  if (first_parameters_)
    parameters.insert(parameters.begin(), numbers_watched(recording, *first_parameters_));
  if (draws_function_) add_figure(context, draw_function(context, problem, parameters));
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
