// Running the optimizer's equations for each parameter.
#include "plan/update.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plan/rule.hpp"
#include "plan/tensors.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;
using formula::Kind;

/// For "theta - step", the same step from another starting point: "own - step".
Expr moved_alike(const Expr& formula) {
  Expr own = formula::name("own theta");
  if (formula->kind == Kind::Add || formula->kind == Kind::Subtract) {
    return formula::combine(formula->kind, {moved_alike(formula[0]), formula[1]});
  }
  if (formula->kind == Kind::Name && formula->text == "theta") return own;
  return formula::combine(
      Kind::Add, {own, formula::combine(Kind::Subtract, {formula, formula::name("theta")})});
}

catalog::Rule edited_rule(const Workshop& workshop) {
  catalog::Rule rule = rule_of(*workshop.structure.optimizer);
  for (const Edit& edit : workshop.edits) {
    if (edit.rule) edit.rule(rule);
  }
  return rule;
}

}  // namespace

Update::Update(Workshop& workshop, Inputs& inputs)
    : workshop_(workshop),
      graph_(workshop.graph),
      inputs_(inputs),
      optimizer_(*workshop.structure.optimizer),
      rule_(workshop.plan.rule.emplace(edited_rule(workshop))),
      settings_{.parent = &inputs.givens},
      gradient_point_{.parent = &inputs.parameters} {
  const Meanwhile place(graph_.here, optimizer_.span);
  if (workshop.plan.parameters.empty()) {
    throw Error("the optimizer has no parameters to update", optimizer_.span,
                "move the values that should change from \"given\" to \"parameters\"");
  }
  for (const EquationId parameter : workshop.plan.parameters) {
    const NodeId old = graph_.equations[parameter].reference;
    tracks_.push_back({parameter, old, {.parent = &settings_, .names = {{"theta", old}}}});
    if (graph_.equations[parameter].name == optimizer_.shared_state.text) leader_ = &tracks_.back();
  }
  if (!optimizer_.shared_state.text.empty())
    parameter_named(workshop.plan, optimizer_.shared_state);
  add_settings();
  add_state();
  const Meanwhile in_step(workshop_.phase, Phase::Step);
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
  return track.values[name] = workshop_.define(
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
    const Meanwhile place(graph_.here, name.span.known() ? name.span : optimizer_.span);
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
          Lowering(workshop_, shared, dialect)(follows(track) ? moved_alike(formula) : formula);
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
    if (!name.text.empty() && parameter_named(workshop_.plan, name) != track.parameter) continue;
    const NodeId free = define(track, "unprojected", Role::Update, value);
    const Scope scope{.parent = &settings_, .names = {{"theta", free}, {parameter, free}}};
    return Lowering(workshop_, scope, {.entrywise = true})(formula);
  }
  return value;
}

void Update::finish(Model& model) {
  const Meanwhile in_step(workshop_.phase, Phase::Step);
  const Meanwhile place(graph_.here, optimizer_.span);
  const catalog::Direction direction = rule_.direction();
  if (direction == catalog::Direction::Perceptron) {
    take_perceptron_steps(model);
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
    workshop_.advance(track.old, updated);
    for (const auto& [name, variable] : track.state) {
      workshop_.advance(variable, track.values.at(name));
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
    known->second = workshop_.variable({.name = source.name,
                                        .role = Role::State,
                                        .symbol = source.symbol,
                                        .subject = source.subject,
                                        .is_part = true},
                                       start);
    workshop_.advance(known->second, value);
  }
  return known->second;
}

}  // namespace gradstep::plan
