// The model's gradients, Jacobians and Hessians: which seeds each sweep starts from.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/spelling.hpp"
#include "plan/graph/algebra.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/limits.hpp"
#include "plan/lower/model.hpp"

namespace gradstep::plan {

bool Model::has_gradient() const {
  return backward_ || has_loss() || !structure_.gradients.empty();
}

std::vector<Sweep::Seed> Model::supplied_seeds() {
  std::vector<Sweep::Seed> seeds;
  for (const problem::NamedValue& first : structure_.gradients.front()) {
    const ScopedValue place(graph_.here, first.name.span);
    const NodeId subject = Lowering(builder_, scope_)(formula::name(first.name.text));
    std::vector<NodeId> by_step;
    for (const problem::NamedValues& step : structure_.gradients) {
      const problem::NamedValue& typed = *problem::find(step, first.name.text);
      by_step.push_back(for_each_sample(typed, inputs_.value(typed.value, scope_), subject));
    }
    const NodeId step = phase_ == Phase::Step ? inputs_.step_number : inputs_.steps_done;
    const NodeId gradient =
        by_step.size() == 1 ? by_step[0] : inputs_.this_step_of(stacked(graph_, by_step), step);
    seeds.push_back(
        {graph_.equation_of(subject), graph_.view(gradient, graph_[subject].shape), true});
  }
  if (penalty() != none) seeds.push_back({graph_.equation_of(penalty()), graph_.literal(1)});
  return seeds;
}

void Model::seed_perceptron(NodeId error) {
  backward_.emplace(builder_,
                    Sweep::Setup{.seeds = {{graph_.equation_of(find(structure_.names_in(0).sum)),
                                            negated(graph_, error)}},
                                 .named = false});
}

Sweep& Model::backward_pass() {
  if (backward_) return *backward_;
  if (!has_gradient()) {
    throw Error("there is nothing to differentiate", graph_.here,
                "add a \"loss\" or \"gradients\", or ask for derivative(p, q)");
  }
  if (!structure_.gradients.empty()) {
    return backward_.emplace(builder_, Sweep::Setup{.seeds = supplied_seeds()});
  }
  const Sweep::Seed seed{graph_.equation_of(loss()), graph_.literal(1)};
  Sweep::Setup setup{.seeds = {seed}, .shortcut = shortcut_};
  for (std::size_t i = 0; structure_.delta_descends && i < structure_.activations.size(); ++i) {
    const std::string sum = structure_.names_in(i).sum;
    setup.descent_deltas[graph_.equation_of(find(sum))] = "delta" + sum.substr(1);
  }
  return backward_.emplace(builder_, std::move(setup));
}

NodeId Model::gradient(NodeId q) {
  const ScopedValue in_phase(builder_.phase, phase_);
  return backward_pass().gradient(graph_.equation_of(q));
}

std::vector<NodeId> Model::parameter_gradients() {
  std::vector<NodeId> parameters;
  for (const problem::NamedValue& parameter : structure_.parameters) {
    parameters.push_back(find(parameter.name.text));
  }
  std::map<EquationId, std::size_t> first_use;
  for (std::size_t user = graph_.equations.size(); user-- > 0;) {
    const Equation& equation = graph_.equations[user];
    if (equation.phase != phase_ || equation.role != Role::Forward) continue;
    for (const EquationId used : equation.uses) first_use[used] = user;
  }
  std::vector<std::size_t> order(parameters.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t i) {
    return first_use[graph_.equation_of(parameters[i])];
  });
  for (const std::size_t i : order) parameters[i] = gradient(parameters[i]);
  return parameters;
}

NodeId Model::derivative(NodeId p, NodeId q) {
  const ScopedValue in_phase(builder_.phase, phase_);
  const EquationId of = graph_.equation_of(p);
  const EquationId by = graph_.equation_of(q);
  if (graph_.size(p) == 1) {
    const Sweep::Setup setup{.seeds = {{of, graph_.literal(1)}},
                             .of = of,
                             .per_sample = graph_[p].samples != Samples::None};
    const NodeId result = derivatives_.try_emplace(of, builder_, setup).first->second.gradient(by);
    return graph_.spread(result, graph_[p].samples);
  }
  Shape shape = squeezed(graph_[p].shape);
  for (const std::size_t axis : squeezed(graph_[q].shape)) shape.push_back(axis);
  const std::string name =
      fmt::format("derivative({}, {})", graph_.equations[of].name, graph_.equations[by].name);
  NodeId& known = on_demand(name);
  if (known != none) return known;
  return known = builder_.define({.name = name,
                                  .role = Role::Gradient,
                                  .definition = graph_.view(jacobian(builder_, of, {by}), shape),
                                  .subject = by,
                                  .of = of});
}

NodeId Model::hessian(NodeId q) {
  const EquationId by = graph_.equation_of(q);
  const Equation& subject = graph_.equations[by];
  const std::string name = fmt::format(
      "hessian({})",
      (subject.role == Role::Lookahead ? graph_.equations[subject.subject] : subject).name);
  NodeId& known = on_demand(name);
  if (known != none) return known;
  const ScopedValue in_phase(builder_.phase, phase_);
  const EquationId first = graph_.equation_of(gradient(q));
  if (first == none)
    throw Error(name + " cannot be worked out here", graph_.here, "ask for it by a parameter");
  const std::size_t size = graph_.size(q);
  const NodeId matrix =
      graph_.view(jacobian(builder_, first, {by}), size == 1 ? Shape{} : Shape{size, size});
  return known = builder_.define({name, Role::Curvature, matrix, graph_.here,
                                  structure_.parameters.size() > 1 ? "H_" + subject.name : "H"});
}

NodeId Model::hessian() {
  NodeId& known = on_demand("hessian");
  if (known != none) return known;
  const ScopedValue in_phase(builder_.phase, phase_);
  std::vector<EquationId> parameters;
  const std::size_t size = builder_.plan.parameter_entries();
  for (const problem::NamedValue& parameter : structure_.parameters) {
    parameters.push_back(graph_.equation_of(find(parameter.name.text)));
  }
  if (size == 0 || size > max_jacobian_rows) {
    throw Error(fmt::format("a Hessian needs from 1 to {} parameter entries, and there are {}",
                            max_jacobian_rows, size),
                graph_.here);
  }
  std::vector<NodeId> rows;
  for (const NodeId gradient : parameter_gradients()) {
    if (graph_.equation_of(gradient) == none) throw Error("this rule has no Hessian", graph_.here);
    rows.push_back(jacobian(builder_, graph_.equation_of(gradient), parameters));
  }
  const NodeId matrix = graph_.concat(rows, size == 1 ? Shape{} : Shape{size, size});
  return known = builder_.define({"hessian()", Role::Curvature, matrix, graph_.here, "H"});
}

}  // namespace gradstep::plan
