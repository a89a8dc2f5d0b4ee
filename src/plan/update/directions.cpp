// What becomes of the gradient before the rule sees it as `g`.
#include <fmt/format.h>

#include "catalog/formulas.hpp"
#include "plan/graph/algebra.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/update/update.hpp"

namespace gradstep::plan {

NodeId Update::all_gradients() {
  std::vector<NodeId> parts;
  for (const Track& track : tracks_) parts.push_back(track.scope.find("g"));
  if (parts.size() == 1 && graph_[parts[0]].shape.size() < 2) return parts[0];
  return builder_.define({.name = "gradient",
                          .role = Role::Curvature,
                          .definition = joined(graph_, parts),
                          .symbol = "g",
                          .is_part = true});
}

void Update::adjust_gradients(Model& model) {
  const std::vector<NodeId> gradients = model.parameter_gradients();
  const auto adjust = [&](const char* name, const char* formula) {
    for (Track& track : tracks_) {
      const Scope scope{.parent = &track.scope, .names = {{"point", track.values.at("lookahead")}}};
      const NodeId value = Lowering(builder_, scope, catalog_dialect)(catalog::formula_of(formula));
      track.scope.names["g"] = define(track, name, Role::Adjustment, value);
    }
  };
  const auto is_set = [&](const char* setting) { return settings_.names.contains(setting); };
  for (std::size_t i = 0; i < tracks_.size(); ++i) tracks_[i].scope.names["g"] = gradients[i];

  // Newton's step heads for the same flat point whether that is a minimum or a maximum.
  const bool is_newton = rule_.direction() == catalog::Direction::Newton;
  if (optimizer_.maximize && !is_newton) adjust("negated", "-g");
  if (is_set("clip_value")) {
    adjust(is_set("clip_norm") ? "bounded" : "clipped", "clip(g, -clip_value, clip_value)");
  }
  if (is_set("clip_norm")) {
    NodeId squares = graph_.literal(0);
    for (const Track& track : tracks_) {
      squares =
          plus(graph_, squares,
               Lowering(builder_, track.scope, catalog_dialect)(catalog::formula_of("sum(g^2)")));
    }
    const Scope scope{.names = {{"squares", squares}}};
    const NodeId norm =
        Lowering(builder_, scope, catalog_dialect)(catalog::formula_of("sqrt(squares)"));
    settings_.names["gradient_norm"] = builder_.define({"gradient_norm", Role::Adjustment, norm});
    adjust("clipped", "g*clip_norm/max(gradient_norm, clip_norm)");
  }
  for (Track& track : tracks_) track.values.try_emplace("clipped", track.scope.find("g"));
  if (is_set("weight_decay") && !rule_.decoupled_decay) adjust("decayed", "g + weight_decay*point");
  for (Track& track : tracks_) track.values.try_emplace("decayed", track.scope.find("g"));
}

void Update::take_newton_steps(Model& model) {
  const NodeId gradient = all_gradients();
  const NodeId hessian = model.hessian();
  const NodeId solution = solved(graph_, hessian, gradient);
  graph_.failures.emplace(
      solution,
      Error("the Hessian is singular, so Newton's step does not exist", optimizer_.name.span,
            "the loss is flat in some direction here; start elsewhere, "
            "or use gd"));
  const formula::Expr written = formula::combine(
      formula::Kind::MatMul, {formula::call("inverse", {placeholder(0)}), placeholder(1)});
  const NodeId step =
      graph_.size(hessian) == 1
          ? graph_.call(solution,
                        {.shown = graph_.elementwise(Operation::Divide, gradient, hessian)})
          : graph_.call(solution, {written, {hessian, gradient}});
  const NodeId direction =
      builder_.define({"newton_step", Role::Curvature, step, graph_.here, "d"});
  std::size_t first = 0;
  for (Track& track : tracks_) {
    track.scope.names["g"] = slice(graph_, direction, first, graph_[track.old].shape);
    first += graph_.size(track.old);
  }
}

/// Along -g a quadratic is lowest at the rate g·g/(g·Hg).
void Update::search_line(Model& model) {
  if (!rule_.is("gd") || settings_.names.contains("weight_decay") ||
      settings_.names.contains("clip_norm") || settings_.names.contains("clip_value")) {
    throw Error("line_search works with plain gd only", optimizer_.span,
                "leave out clipping, and write a weight decay as a \"penalty\"");
  }
  const Scope scope{.names = {{"g", all_gradients()}, {"H", model.hessian()}}};
  const std::vector<bool> needed = graph_.needed_for({scope.find("H")});
  for (const Track& track : tracks_) {
    if (!needed[track.old]) continue;
    throw Error("line_search needs a loss that is quadratic in the parameters", optimizer_.span,
                fmt::format("this one's second derivatives depend on {}; give a learning_rate",
                            graph_.equations[track.parameter].name));
  }
  const auto named = [&](const char* name, const char* symbol, NodeId value) {
    return builder_.define(
        {.name = name, .role = Role::Rate, .definition = value, .symbol = symbol});
  };
  const NodeId g = scope.find("g");
  const NodeId curved = named("curved_gradient", "u", matrix_product(graph_, scope.find("H"), g));
  NodeId curvature = matrix_product(graph_, g, curved);
  if (optimizer_.maximize) curvature = negated(graph_, curvature);
  const NodeId length = matrix_product(graph_, g, g);
  const NodeId step_size = graph_.elementwise(Operation::Ratio, length, curvature);
  const Error unbounded("the loss has no lowest point along the gradient", optimizer_.span,
                        "line_search needs a loss that curves upwards");
  graph_.failures.emplace(step_size, unbounded);
  builder_.plan.step_checks.push_back(graph_.require(
      graph_.elementwise(Operation::LessEqual, graph_.literal(0), step_size), unbounded));
  settings_.names["learning_rate"] = named("learning_rate", "learning_rate", step_size);
}

void Update::take_perceptron_steps(Model& model) {
  const problem::Structure& structure = builder_.structure;
  const catalog::Function* activation =
      structure.model == problem::Structure::Model::Neuron
          ? catalog::find_activation(structure.activations[0].text)
          : nullptr;
  if (activation == nullptr || (activation->name() != "step" && activation->name() != "sign")) {
    throw Error(R"(the perceptron needs "neuron": "step" or "sign")", optimizer_.name.span);
  }
  if (optimizer_.maximize || structure.penalty || !structure.gradients.empty()) {
    throw Error("the perceptron never reads maximize, a penalty or gradients",
                optimizer_.name.span);
  }
  const NodeId y = model.need("y", "the perceptron");
  if (graph_.size(y) != 1) {
    throw Error(fmt::format("the perceptron needs one target, not {}", describe(graph_, y)),
                optimizer_.name.span);
  }
  if (rule_.convention->name == "margin") model.require_signs("the margin perceptron");
  const NodeId signal =
      Lowering(builder_, model.scope(), catalog_dialect)(rule_.equations.front().formula);
  const NodeId error = builder_.define({"error", Role::Rule, signal, graph_.here, "e"});
  after_lookahead_ = 1;
  model.seed_perceptron(error);
  Sweep towards(builder_,
                {.seeds = {{graph_.equation_of(model.find("z")), error}}, .named = false});
  for (Track& track : tracks_) track.scope.names["g"] = towards.gradient(track.parameter);
}

}  // namespace gradstep::plan
