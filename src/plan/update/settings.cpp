// The optimizer's inputs: its settings, its learning rates and its starting state.
#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "formula/search.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/update/rule.hpp"
#include "plan/update/update.hpp"

namespace gradstep::plan {
namespace {

/// What is set for this parameter: by its name, or for all.
const problem::NamedValue* entry_for(const Plan& plan, const problem::PerParameter& entries,
                                     EquationId parameter) {
  const problem::NamedValue* found = nullptr;
  for (const problem::NamedValue& entry : entries) {
    if (entry.name.text.empty() || parameter_named(plan, entry.name) == parameter) found = &entry;
  }
  return found;
}

/// The catalog's facts about a name. They do not bind a problem's own rule.
const catalog::Quantity* built_in_quantity(const catalog::Rule& rule, std::string_view name) {
  return rule.optimizer != nullptr ? rule.quantity(name) : nullptr;
}

/// Makes the run fail for a setting outside its range: a running mean would then weigh a term
/// negatively, and a negative clip would reverse the gradient.
void guard_setting(PlanBuilder& builder, const problem::NamedValue& setting, NodeId value) {
  using enum catalog::Quantity::Range;
  Graph& graph = builder.graph;
  const std::string& name = setting.name.text;
  const auto require = [&](NodeId condition, const char* words) {
    (graph[value].constant ? builder.plan.setup_checks : builder.plan.step_checks)
        .push_back(graph.require(
            condition, Error(fmt::format("{} must be {}", name, words), setting.value.span)));
  };
  const catalog::Quantity* quantity = built_in_quantity(*builder.plan.rule, name);
  const bool is_clip = name == "clip_norm" || name == "clip_value";
  const auto range = quantity != nullptr ? quantity->range : is_clip ? NotNegative : Any;
  if (range == ZeroToOne || range == ZeroToBelowOne) {
    require(graph.between(value, "0", "1"), "from 0 to 1, such as 0.9");
  }
  if (range == ZeroToBelowOne) {
    require(graph.elementwise(Operation::Less, value, graph.literal(1)), "below 1, such as 0.9");
  }
  if (range == NotNegative) {
    require(graph.elementwise(Operation::LessEqual, graph.literal(0), value), "0 or more");
  }
}

}  // namespace

void Update::add_settings() {
  settings_.names = {{"t", inputs_.step_number}, {"epoch", inputs_.epoch}};
  for (const auto& [name, value] : optimizer_.settings) {
    const NodeId node = inputs_.value(value, settings_);
    if (graph_.size(node) != 1) {
      throw Error(fmt::format("{} must be one number", name.text), value.span);
    }
    guard_setting(builder_, {name, value}, node);
    const ScopedValue phase(builder_.phase, graph_[node].constant ? Phase::Setup : Phase::Step);
    settings_.names[name.text] = builder_.define(
        {name.text, graph_[node].constant ? Role::Setting : Role::Rate, node, name.span});
  }
  for (const auto& [name, formula] : rule_.defaults) {
    if (name.text == "learning_rate" || sets(rule_, name.text) || !reads(rule_, name.text) ||
        settings_.names.contains(name.text)) {
      continue;
    }
    const NodeId value = Lowering(builder_, settings_, catalog_dialect)(formula);
    settings_.names[name.text] = builder_.define({name.text, Role::Setting, value});
  }
}

NodeId Update::rate(const problem::Value& value, EquationId parameter) {
  NodeId node = inputs_.value(value, settings_);
  const Shape& shape = graph_[node].shape;
  const bool is_listed = !shape.empty();
  if (is_listed) {
    const auto steps = static_cast<std::size_t>(builder_.plan.schedule.steps());
    if (shape.size() > 1 || shape[0] < steps) {
      throw Error(fmt::format("a list of learning rates needs one for each of the {} steps", steps),
                  value.span);
    }
    node = inputs_.this_step_of(node, inputs_.step_number);
  }
  const bool is_fixed = graph_[node].constant;
  const ScopedValue phase(builder_.phase, is_fixed ? Phase::Setup : Phase::Step);
  return builder_.define({.name = parameter == none ? "learning_rate"
                                                    : fmt::format("learning_rate({})",
                                                                  graph_.equations[parameter].name),
                          .role = is_fixed ? Role::Setting : Role::Rate,
                          .definition = node,
                          .span = value.span,
                          .symbol = "learning_rate",
                          .subject = parameter,
                          .is_supplied = is_listed});
}

void Update::add_rates() {
  const problem::PerParameter& rates = optimizer_.learning_rate;
  if (optimizer_.line_search || (rates.empty() && !reads(rule_, "learning_rate"))) return;
  if (rates.empty()) {
    const formula::Expr usual = rule_.default_of("learning_rate");
    if (!usual) {
      throw Error("the optimizer needs a learning_rate", optimizer_.span,
                  "add \"learning_rate\": 0.1, or whatever the question gives");
    }
    settings_.names["learning_rate"] = rate({.formula = usual}, none);
  } else if (rates[0].name.text.empty()) {
    settings_.names["learning_rate"] = rate(rates[0].value, none);
  } else {
    for (Track& track : tracks_) {
      const problem::NamedValue* own = entry_for(builder_.plan, rates, track.parameter);
      if (own == nullptr && !follows(track)) {
        throw Error(
            fmt::format("learning_rate has no rate for {}", graph_.equations[track.parameter].name),
            rates[0].name.span, "give it one, or move it to \"given\" to freeze it");
      }
      if (own != nullptr) track.scope.names["learning_rate"] = rate(own->value, track.parameter);
    }
  }
}

NodeId Update::starting_state(const std::string& name, const Track& track) {
  for (const problem::StartingState& state : optimizer_.state) {
    const problem::NamedValue* given =
        state.name.text == name ? entry_for(builder_.plan, state.values, track.parameter) : nullptr;
    if (given == nullptr) continue;
    const NodeId start = inputs_.value(given->value, inputs_.givens);
    if (graph_.size(start) != 1 &&
        squeezed(graph_[start].shape) != squeezed(graph_[track.old].shape)) {
      throw Error(
          fmt::format("this {} is {}, which does not fit {}", name,
                      number::describe(graph_[start].shape), describe(graph_, track.old)),
          given->value.span,
          fmt::format(R"(give each parameter its own: "{}": {{"w": ..., "b": ...}})", name));
    }
    const catalog::Quantity* quantity = built_in_quantity(rule_, name);
    if (quantity != nullptr && !quantity->convention_hint.empty() &&
        optimizer_.convention.text.empty()) {
      const NodeId is_zero = graph_.elementwise(Operation::Equal, start, graph_.literal(0));
      const Error ambiguous(
          fmt::format(
              "a starting {} means something different in each convention, and none is named",
              name),
          given->value.span, std::string(quantity->convention_hint));
      builder_.plan.setup_checks.push_back(graph_.require(is_zero, ambiguous));
    }
    return start;
  }
  const formula::Expr usual = rule_.default_of(name);
  if (!usual) return graph_.literal(0);
  Scope scope{.parent = &settings_};
  // A default may cover the steps done before the problem, through k = 0, 1, ..., steps_done.
  if (mentions(usual, "k")) {
    scope.names["k"] =
        graph_.counting(0, static_cast<std::size_t>(builder_.plan.schedule.start) + 1);
  }
  return Lowering(builder_, scope, catalog_dialect)(usual);
}

void Update::add_state() {
  for (Track& track : tracks_) {
    if (!follows(track)) continue;
    if (graph_.size(leader_->old) != 1 && graph_[leader_->old].shape != graph_[track.old].shape) {
      throw Error(fmt::format("{} cannot move by the step of {}", describe(graph_, track.old),
                              describe(graph_, leader_->old)),
                  optimizer_.shared_state.span);
    }
    for (const problem::StartingState& state : optimizer_.state) {
      const problem::NamedValue* own = entry_for(builder_.plan, state.values, track.parameter);
      if (own == nullptr || own->name.text.empty()) continue;
      throw Error(fmt::format("under shared_state, the {} of {} is never read", state.name.text,
                              own->name.text),
                  own->name.span, "remove it, or remove shared_state");
    }
  }
  for (const std::string& name : state_of(rule_)) {
    for (Track& track : tracks_) {
      if (follows(track)) continue;
      const NodeId start = expanded(graph_, starting_state(name, track), graph_[track.old].shape);
      track.scope.names[name] = track.state[name] = builder_.variable(
          {.name = fmt::format("{}({})", name, graph_.equations[track.parameter].name),
           .role = Role::State,
           .symbol = name,
           .subject = track.parameter},
          start);
    }
  }
}

}  // namespace gradstep::plan
