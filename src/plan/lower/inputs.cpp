// The equations for the givens, the parameters and the samples. Standardizing maps a feature x to
// (x - mean)/std, with both taken over the training rows.
#include "plan/lower/inputs.hpp"

#include <fmt/format.h>

#include "base/spelling.hpp"
#include "catalog/formulas.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::plan {

Inputs::Inputs(PlanBuilder& builder) : builder_(builder), graph_(builder.graph) {
  const problem::Structure& structure = builder.structure;
  parameters.parent = &givens;
  for (const auto& [name, typed] : structure.given) {
    const NodeId node = value(typed, letters_);
    if (typed.labels) {
      given_label = node;
      continue;
    }
    givens.names[name.text] = builder.define({name.text, Role::Given, node, name.span});
    if (structure.letter(name.text) != nullptr || structure.is_unknown(name.text))
      letters_.names[name.text] = givens.names[name.text];
  }
  for (const auto& [name, typed] : structure.parameters) {
    const NodeId parameter = builder.variable(
        {.name = name.text, .role = Role::Parameter, .span = name.span}, value(typed, letters_));
    parameters.names[name.text] = parameter;
    builder.plan.parameters.push_back(graph_.equation_of(parameter));
  }
  load(structure.data, train);
  load(structure.test, test);
  if (structure.dataset && structure.dataset->standardize) standardize();
  count_steps();
}

NodeId Inputs::value(const problem::Value& value, const Scope& scope) {
  const ScopedValue place(graph_.here, value.span);
  if (value.formula) return Lowering(builder_, scope)(value.formula);
  return graph_.input(Op::Numbers, value.shape, value.first);
}

void Inputs::load(const problem::Samples& samples, Scope& columns) {
  for (const auto& [name, typed] : samples.columns) {
    const NodeId column = value(typed, letters_);
    if (graph_[column].shape.empty() || graph_[column].shape[0] != samples.count) {
      throw Error(
          fmt::format("{} needs one entry for each of the {} samples", name.text, samples.count),
          typed.span);
    }
    columns.names[name.text] = column;
  }
}

void Inputs::standardize() {
  const NodeId raw = train.names.at("x");
  const auto as_matrix = [&](NodeId x) {
    return graph_.view(x, {graph_[x].shape[0], graph_.size(x) / graph_[x].shape[0]});
  };
  Scope scope;
  scope.names["x"] = builder_.define({"x", Role::Sample, as_matrix(raw)});
  Lowering lower(builder_, scope, catalog_dialect);
  for (const formula::Definition& statistic :
       catalog::definitions_of("feature_mean = mean(x, per=column);"
                               "feature_std = sqrt(mean((x - feature_mean)^2, per=column))")) {
    const std::string& name = statistic.name.text;
    givens.names[name] = scope.names[name] =
        builder_.define({.name = name,
                         .role = Role::Scaling,
                         .definition = lower(statistic.formula),
                         .symbol = name == "feature_mean" ? "mu" : "sigma"});
  }
  builder_.plan.setup_checks.push_back(graph_.require(
      scope.names["feature_std"],
      Error("a feature has the same value in every training row, so it cannot be standardized",
            builder_.structure.data.columns[0].value.span, "leave that column out of \"x\"")));
  for (Scope* columns : {&train, &test}) {
    const NodeId unscaled = columns->find("x");
    if (unscaled == none) continue;
    scope.names["x"] = as_matrix(unscaled);
    columns->names["x"] = graph_.view(lower(catalog::formula_of("(x - feature_mean)/feature_std")),
                                      graph_[unscaled].shape);
  }
}

/// Step t = steps_done + 1 lies in epoch floor(steps_done/batches) + 1.
void Inputs::count_steps() {
  const Schedule& schedule = builder_.plan.schedule;
  const auto setting = [&](const char* name, NodeId node) {
    return builder_.define({name, Role::Setting, node});
  };
  steps_done = builder_.variable({"step_count", Role::Setting}, graph_.literal(schedule.start));
  builder_.steps_done = steps_done;
  step_number = setting("t", graph_.elementwise(Operation::Add, steps_done, graph_.literal(1)));
  builder_.advance(steps_done, step_number);
  const NodeId batches = graph_.literal(static_cast<std::int64_t>(schedule.batches()));
  const NodeId epochs_done = graph_.elementwise(
      Operation::Floor, graph_.elementwise(Operation::Divide, steps_done, batches));
  epoch = setting("epoch", graph_.elementwise(Operation::Add, epochs_done, graph_.literal(1)));
  builder_.is_first_step =
      schedule.steps() == 1
          ? graph_.literal(1)
          : graph_.elementwise(Operation::Equal, steps_done, graph_.literal(schedule.start));
}

NodeId Inputs::this_step_of(NodeId rows, NodeId step) {
  const NodeId start = graph_.literal(builder_.plan.schedule.start);
  const NodeId place = graph_.elementwise(Operation::Subtract, step, start);
  return indexed(graph_, rows, graph_.elementwise(Operation::Max, place, graph_.literal(1)));
}

NodeId Inputs::sample_count(Samples samples) {
  const Schedule& schedule = builder_.plan.schedule;
  const auto whole = [&](std::size_t count) {
    return graph_.literal(static_cast<std::int64_t>(count));
  };
  NodeId count = whole(builder_.plan.count(samples));
  if (samples == Samples::Batch && schedule.short_batch() > 0) {
    const NodeId epoch_end =
        graph_.elementwise(Operation::Multiply, epoch, whole(schedule.batches()));
    count = builder_.choose(graph_.elementwise(Operation::Equal, step_number, epoch_end),
                            whole(schedule.short_batch()), count);
  }
  return builder_.define({"N", Role::Setting, count});
}

EquationId parameter_named(const Plan& plan, const Text& name) {
  std::vector<std::string> names;
  for (const EquationId parameter : plan.parameters) {
    if (plan.graph.equations[parameter].name == name.text) return parameter;
    names.push_back(plan.graph.equations[parameter].name);
  }
  const std::string guess = did_you_mean(name.text, names);
  throw Error(fmt::format("{} is not a parameter", name.text), name.span,
              guess.empty() && !names.empty() ? "the parameters are " + list_words(names) : guess);
}

}  // namespace gradstep::plan
