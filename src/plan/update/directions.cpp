// What becomes of the gradient before the rule sees it as `g`.
#include <fmt/format.h>

#include "catalog/formulas.hpp"
#include "formula/changed.hpp"
#include "formula/search.hpp"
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

namespace {

/// Whether a perceptron's units give scores, of which the largest wins, and not a class each.
/// Throws Error for an activation that does neither.
bool has_competing_units(const problem::Structure& structure, std::size_t units, Span span) {
  const std::string& typed = structure.activations[0].text;
  if (structure.own_function(typed) != nullptr) return false;
  const catalog::Function* activation = catalog::find_activation(typed);
  const std::string_view name = activation != nullptr ? activation->name() : typed;
  if (name == "step" || name == "sign") return false;
  if (units > 1 && (name == "identity" || name == "softmax")) return true;
  throw Error(R"(the perceptron needs "step", "sign" or an activation from "functions")", span,
              R"(for several classes, write "layers": ["identity"] with a row of W1 for each)");
}

}  // namespace

/// The perceptron and Hebb's rule move each weight by a signal at its unit times its input. That
/// is the gradient of the weighted sums, seeded with the signal.
void Update::take_local_steps(Model& model) {
  const problem::Structure& structure = builder_.structure;
  const bool is_hebb = rule_.direction() == catalog::Direction::Hebb;
  const char* title = is_hebb ? "Hebb's rule" : "the perceptron";
  const Span span = optimizer_.name.span;
  if (structure.activations.size() != 1) {
    throw Error(fmt::format(R"({} needs a "neuron", or "layers" with one layer)", title), span);
  }
  if (optimizer_.maximize || structure.penalty || !structure.gradients.empty()) {
    throw Error(fmt::format("{} never reads maximize, a penalty or gradients", title), span);
  }
  const NodeId sums = model.find(structure.names_in(0).sum);
  formula::Expr& signal = builder_.plan.rule->equations.front().formula;
  Scope scope{.parent = &model.scope(), .names = {{"z", sums}}};
  if (mentions(signal, "y")) {
    if (is_hebb && model.find("y") == none) {
      throw Error("Hebb's rule needs a target y", span,
                  R"(to use the unit's own output, add "convention": "output")");
    }
    const NodeId y = model.need("y", title);
    if (graph_.size(y) != graph_.size(sums)) {
      throw Error(
          fmt::format("{} needs one target for each unit, not {}", title, describe(graph_, y)),
          span, R"(if y is a class, list the labels in "classes")");
    }
  }
  const formula::Expr computed = signal;
  if (!is_hebb && has_competing_units(structure, graph_.size(sums), span)) {
    if (rule_.convention->name == "margin")
      throw Error("the margin form is for two classes and one unit", optimizer_.convention.span);
    const NodeId winner = Lowering(builder_, scope)(formula::parse("hardmax(yhat)"));
    scope.names["yhat"] = builder_.define({"winner", Role::Rule, winner, graph_.here, "p"});
    signal = changed(signal, [](const formula::Expr& part) {
      return part->text == "yhat" ? formula::call("hardmax", {part}) : part;
    });
  }
  if (rule_.convention->name == "margin") model.require_signs("the margin perceptron");
  NodeId value = Lowering(builder_, scope, catalog_dialect)(computed);
  if (!is_hebb) value = builder_.define({"error", Role::Rule, value, graph_.here, "e"});
  value = graph_.view(value, graph_[sums].shape);
  after_lookahead_ = 1;
  model.seed_perceptron(value);
  Sweep towards(builder_, {.seeds = {{graph_.equation_of(sums), value}}, .named = false});
  for (Track& track : tracks_) track.scope.names["g"] = towards.gradient(track.parameter);
}

}  // namespace gradstep::plan
