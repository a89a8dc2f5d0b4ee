// Running the optimizer's equations for each parameter.
#include "plan/update/update.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plan/graph/tensors.hpp"
#include "plan/update/rule.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;
using formula::Kind;

/// Under `shared_state` each parameter takes the leader's step: "theta - step" becomes
/// "own theta - step".
Expr moved_alike(const Expr& formula) {
  Expr own = formula::name("own theta");
  if (formula->kind == Kind::Add || formula->kind == Kind::Subtract) {
    return formula::combine(formula->kind, {moved_alike(formula[0]), formula[1]});
  }
  if (formula->kind == Kind::Name && formula->text == "theta") return own;
  return formula::combine(
      Kind::Add, {own, formula::combine(Kind::Subtract, {formula, formula::name("theta")})});
}

catalog::Rule edited_rule(const PlanBuilder& builder) {
  catalog::Rule rule = rule_of(*builder.structure.optimizer);
  for (const Edit& edit : builder.edits) {
    if (edit.rule) edit.rule(rule);
  }
  return rule;
}

}  // namespace

Update::Update(PlanBuilder& builder, Inputs& inputs)
    : builder_(builder),
      graph_(builder.graph),
      inputs_(inputs),
      optimizer_(*builder.structure.optimizer),
      rule_(builder.plan.rule.emplace(edited_rule(builder))),
      settings_{.parent = &inputs.givens},
      gradient_point_{.parent = &inputs.parameters} {
  const ScopedValue place(graph_.here, optimizer_.span);
  if (builder.plan.parameters.empty()) {
    throw Error("the optimizer has no parameters to update", optimizer_.span,
                builder.structure.letters.empty()
                    ? R"(move the values that should change from "given" to "parameters")"
                    : R"(list the letters that should change, as in "parameters": ["w", "b"])");
  }
  for (const EquationId parameter : builder.plan.parameters) {
    const NodeId old = graph_.equations[parameter].reference;
    tracks_.push_back({parameter, old, {.parent = &settings_, .names = {{"theta", old}}}});
    if (graph_.equations[parameter].name == optimizer_.shared_state.text) leader_ = &tracks_.back();
  }
  if (!optimizer_.shared_state.text.empty()) parameter_named(builder.plan, optimizer_.shared_state);
  add_settings();
  add_state();
  const ScopedValue in_step(builder_.phase, Phase::Step);
  add_rates();

  for (std::size_t i = 0; i < rule_.equations.size(); ++i) {
    if (rule_.equations[i].name.text == "lookahead") after_lookahead_ = i + 1;
  }
  run_rule(0, after_lookahead_);
  for (Track& track : tracks_) {
    const NodeId point = track.values.try_emplace("lookahead", track.old).first->second;
    gradient_point_.names[graph_.equations[track.parameter].name] = point;
  }
}

NodeId Update::define(Track& track, const std::string& name, Role role, NodeId value) {
  const Equation& parameter = graph_.equations[track.parameter];
  const bool is_whole =
      role == Role::Lookahead || role == Role::Update || track.state.contains(name);
  if (is_whole && graph_.size(value) != 1 && graph_.size(value) != graph_.size(track.old)) {
    throw Error(fmt::format("{} comes out as {} for {}", name,
                            number::describe(graph_[value].shape), describe(graph_, track.old)),
                graph_.here);
  }
  return track.values[name] = builder_.define(
             {.name =
                  name == "theta" ? parameter.name : fmt::format("{}({})", name, parameter.name),
              .role = role,
              .definition = is_whole ? expanded(graph_, value, graph_[track.old].shape) : value,
              .span = graph_.here,
              .symbol = name,
              .subject = track.parameter});
}

/// Each equation is worked for every parameter before the next, as on paper.
void Update::run_rule(std::size_t from, std::size_t to) {
  const Dialect dialect{.entrywise = true, .internal = rule_.optimizer != nullptr, .update = true};
  for (std::size_t i = from; i < to; ++i) {
    const auto& [name, formula] = rule_.equations[i];
    const ScopedValue place(graph_.here, name.span.known() ? name.span : optimizer_.span);
    const bool is_point = name.text == "theta" || name.text == "lookahead";
    const bool is_final = std::none_of(
        rule_.equations.begin() + static_cast<std::ptrdiff_t>(i) + 1, rule_.equations.end(),
        [&, &set = name](const auto& later) { return later.name.text == set.text; });
    const bool is_update = name.text == "theta" && is_final;
    const Role role = is_update                              ? Role::Update
                      : name.text == "lookahead" && is_final ? Role::Lookahead
                                                             : Role::Rule;
    std::vector<NodeId> results;
    for (Track& track : tracks_) {
      if (follows(track) && !is_point) continue;
      const Scope shared{.parent = follows(track) ? &leader_->scope : &track.scope,
                         .names = {{"own theta", track.scope.find("theta")}}};
      NodeId value =
          Lowering(builder_, shared, dialect)(follows(track) ? moved_alike(formula) : formula);
      if (is_update) value = projected(track, value);
      results.push_back(define(track, is_point && !is_final ? "interim" : name.text, role, value));
    }
    auto result = results.begin();
    for (Track& track : tracks_) {
      if (!follows(track) || is_point) track.scope.names[name.text] = *result++;
    }
  }
}

NodeId Update::projected(Track& track, NodeId value) {
  const std::string& parameter = graph_.equations[track.parameter].name;
  for (const auto& [name, formula] : optimizer_.project) {
    if (!name.text.empty() && parameter_named(builder_.plan, name) != track.parameter) continue;
    const NodeId free = define(track, "unprojected", Role::Update, value);
    const Scope scope{.parent = &settings_, .names = {{"theta", free}, {parameter, free}}};
    return Lowering(builder_, scope, {.entrywise = true})(formula);
  }
  return value;
}

void Update::finish(Model& model) {
  const ScopedValue in_step(builder_.phase, Phase::Step);
  const ScopedValue place(graph_.here, optimizer_.span);
  const catalog::Direction direction = rule_.direction();
  if (direction == catalog::Direction::Perceptron || direction == catalog::Direction::Hebb) {
    take_local_steps(model);
  } else {
    adjust_gradients(model);
  }
  if (direction == catalog::Direction::Newton) take_newton_steps(model);
  if (optimizer_.line_search) search_line(model);
  run_rule(after_lookahead_, rule_.equations.size());

  for (Track& track : tracks_) {
    const NodeId updated = track.values.at("theta");
    track.values.try_emplace("unprojected", updated);
    track.values.try_emplace("learning_rate", track.scope.find("learning_rate"));
    define(track, "change", Role::Update,
           graph_.elementwise(Operation::Subtract, updated, track.old));
    builder_.advance(track.old, updated);
    for (const auto& [name, variable] : track.state) {
      builder_.advance(variable, track.values.at(name));
      remembered_[track.values.at(name)] = variable;
    }
  }
}

NodeId Update::value(std::string_view name, EquationId parameter) const {
  const Track& own = *std::ranges::find(tracks_, parameter, &Track::parameter);
  for (const Track* track : {&own, static_cast<const Track*>(leader_)}) {
    if (track == nullptr) continue;
    if (const auto found = track->values.find(name); found != track->values.end()) {
      return found->second;
    }
  }
  return none;
}

std::vector<std::string> Update::value_names() const {
  std::vector<std::string> names;
  for (const auto& entry : (leader_ != nullptr ? *leader_ : tracks_.front()).values) {
    if (entry.first != "theta") names.push_back(entry.first);
  }
  return names;
}

NodeId Update::left_by_last_step(NodeId value) {
  if (graph_[value].constant) return value;
  const auto [known, is_new] = remembered_.try_emplace(value, none);
  if (is_new) {
    const Equation& source = graph_.equations[graph_.equation_of(value)];
    // Asks refuse to read it before the first step, so its start is never seen.
    const NodeId start = expanded(graph_, graph_.literal(0), graph_[value].shape);
    known->second = builder_.variable({.name = source.name,
                                       .role = Role::State,
                                       .symbol = source.symbol,
                                       .subject = source.subject,
                                       .is_part = true},
                                      start);
    builder_.advance(known->second, value);
  }
  return known->second;
}

}  // namespace gradstep::plan
