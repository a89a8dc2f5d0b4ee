// A sweep works at two levels: between equations, where each gradient gets a name, and inside one
// equation's formula, where the gradients of its nodes stay unnamed.
#include "plan/derive/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "plan/derive/adjoint.hpp"
#include "plan/graph/algebra.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/limits.hpp"

namespace gradstep::plan {

Sweep::Sweep(PlanBuilder& builder, Setup setup)
    : builder_(builder), graph_(builder.graph), setup_(std::move(setup)) {
  std::set<EquationId> pending;
  for (const Seed& seed : setup_.seeds) pending.insert(seed.equation);
  while (!pending.empty()) {
    const EquationId user = pending.extract(std::prev(pending.end())).value();
    if (graph_.equations[user].role <= Role::Lookahead) continue;
    for (const EquationId used : graph_.equations[user].uses) {
      users_[used].push_back(user);
      pending.insert(used);
    }
  }
  // The shortcut is the whole derivative only if nothing else uses what it skips.
  if (users_of(setup_.shortcut.skipped) != std::vector{setup_.shortcut.from}) setup_.shortcut = {};
}

std::vector<EquationId> Sweep::users_of(EquationId q) const {
  const auto found = users_.find(q);
  return found != users_.end() ? found->second : std::vector<EquationId>{};
}

NodeId Sweep::gradient(EquationId q) {
  // The equations between q and the seeds, latest first. Recursion would be too deep for a long
  // RNN.
  std::set<EquationId, std::greater<>> missing;
  for (std::vector<EquationId> pending = {q}; !pending.empty();) {
    const EquationId at = pending.back();
    pending.pop_back();
    if (gradients_.contains(at) || !missing.insert(at).second) continue;
    for (const EquationId user : users_of(at)) pending.push_back(user);
  }
  const ScopedValue active(builder_.sweep, this);
  for (const EquationId at : missing) {
    gradients_[at] = none;  // An edit may ask for another gradient while this one is being made.
    gradients_[at] = total(at);
  }
  if (gradients_[q] == none) throw Error("this gradient depends on itself", graph_.here);
  return fitted(gradients_[q], graph_.equations[q].reference);
}

NodeId Sweep::fitted(NodeId gradient, NodeId value) {
  return graph_.spread(expanded(graph_, gradient, graph_[value].shape), graph_[value].samples);
}

Sweep::Inside& Sweep::inside(EquationId equation) {
  const auto [place, is_new] = insides_.try_emplace(equation);
  Inside& found = place->second;
  if (!is_new) return found;
  const NodeId root = graph_.equations[equation].definition;
  found.gradients[root] = gradients_[equation];
  if (const Shortcut& shortcut = setup_.shortcut; equation == shortcut.skipped) {
    found.gradients[shortcut.to] = times(graph_, gradients_[shortcut.from], shortcut.derivative());
  }
  for (std::set<NodeId> pending = {root}; !pending.empty();) {
    const NodeId user = pending.extract(std::prev(pending.end())).value();
    const NodeIds operands = graph_.operands(user);
    for (std::size_t i = operands.size(); i-- > 0;) {
      found.users[operands[i]].emplace_back(user, i);
      pending.insert(operands[i]);
    }
  }
  // Terms then come out in the order in which the formula has them.
  for (auto& entry : found.users) std::ranges::reverse(entry.second);
  return found;
}

NodeId Sweep::node_gradient(EquationId equation, NodeId id) {
  Inside& nodes = inside(equation);
  if (const auto known = nodes.gradients.find(id); known != nodes.gradients.end()) {
    return known->second;
  }
  const Equation& owner = graph_.equations[equation];
  NodeId sum = graph_.literal(0);
  for (const auto& [user, operand] : nodes.users[id]) {
    const NodeId upstream = node_gradient(equation, user);
    if (is_literal(graph_, upstream, 0)) continue;
    const ScopedValue place(graph_.here, graph_[user].span);
    NodeId share = pull_back(builder_, user, operand, upstream,
                             user == owner.definition ? owner.reference : user);
    if (is_literal(graph_, share, 0)) continue;
    if (graph_.size(share) > 1) share = graph_.view(share, graph_[id].shape);
    if (!setup_.per_sample && graph_[id].samples == Samples::None &&
        graph_[user].samples != Samples::None) {
      share = graph_.sum_samples(graph_.spread(share, graph_[user].samples));
    }
    sum = plus(graph_, sum, share);
  }
  return nodes.gradients[id] = sum;
}

std::vector<Sweep::Path> Sweep::paths_to(EquationId q) {
  std::vector<Path> paths;
  bool is_stated = false;
  for (const Seed& seed : setup_.seeds) {
    if (seed.equation != q) continue;
    paths.push_back({none, seed.gradient});
    is_stated = seed.is_supplied && graph_.equations[q].role <= Role::Lookahead;
  }
  for (const EquationId user : users_of(q)) {
    // A parameter's stated gradient already holds everything but the penalty.
    if (is_stated && graph_.equations[user].role != Role::Loss) continue;
    const NodeId gradient = node_gradient(user, graph_.equations[q].reference);
    if (!is_literal(graph_, gradient, 0)) paths.push_back({user, gradient});
  }
  return paths;
}

NodeId Sweep::name(EquationId q, const Path& path, bool is_share) {
  const Equation& subject = graph_.equations[q];
  const bool looks_ahead = subject.role == Role::Lookahead;
  const std::string& by = looks_ahead ? graph_.equations[subject.subject].name : subject.name;
  std::string name = setup_.of == none
                         ? fmt::format("grad({})", by)
                         : fmt::format("derivative({}, {})", graph_.equations[setup_.of].name, by);
  if (is_share) name += path.via == none ? " as given" : " via " + graph_.equations[path.via].name;
  if (const auto delta = setup_.descent_deltas.find(q);
      delta != setup_.descent_deltas.end() && !is_share) {
    return negated(
        graph_,
        builder_.define({.name = delta->second,
                         .role = Role::Gradient,
                         .definition = fitted(negated(graph_, path.gradient), subject.reference),
                         .span = subject.span,
                         .symbol = "delta",
                         .subject = q,
                         .via = path.via}));
  }
  const auto is_this = [&](const Seed& seed) {
    return seed.is_supplied && seed.gradient == path.gradient;
  };
  return builder_.define(
      {.name = std::move(name),
       .role = Role::Gradient,
       .definition = fitted(path.gradient, subject.reference),
       .span = subject.span,
       .subject = looks_ahead ? subject.subject : q,
       .of = setup_.of,
       .via = path.via,
       .is_share = is_share,
       .is_part = subject.is_part,
       .is_supplied = path.via == none && std::ranges::any_of(setup_.seeds, is_this)});
}

NodeId Sweep::total(EquationId q) {
  const std::vector<Path> paths = paths_to(q);
  // The 1 of dL/dL and the 1/N of a mean are too plain for lines of their own.
  const bool named = setup_.named && graph_.equations[q].role != Role::Loss && q != setup_.of;
  if (named && paths.size() == 1) return name(q, paths[0], false);
  NodeId sum = graph_.literal(0);
  for (const Path& path : paths) {
    const bool is_plain = graph_.equation_of(path.gradient) != none && path.via != none;
    sum = plus(graph_, sum, named && !is_plain ? name(q, path, true) : path.gradient);
  }
  return named ? name(q, {none, sum}, false) : sum;
}

NodeId jacobian(PlanBuilder& builder, EquationId p, const std::vector<EquationId>& qs) {
  Graph& graph = builder.graph;
  const Node& value = graph.value_of(p);
  if (value.size() > max_jacobian_rows) {
    throw Error(fmt::format("this matrix of derivatives has {} rows, and the limit is {}",
                            value.size(), max_jacobian_rows),
                graph.here);
  }
  std::vector<NodeId> entries;
  for (std::size_t row = 0; row < value.size(); ++row) {
    std::vector<number::Real> unit(value.size());
    unit[row] = number::Real(1);
    const NodeId seed = value.size() == 1 ? graph.literal(1) : graph.literal(value.shape, unit);
    Sweep sweep(
        builder,
        {.seeds = {{p, seed}}, .named = false, .per_sample = value.samples != Samples::None});
    for (const EquationId q : qs) entries.push_back(sweep.gradient(q));
  }
  const NodeId all = graph.spread(joined(graph, entries), value.samples);
  return graph.view(all, {value.size(), graph.size(all) / value.size()});
}

}  // namespace gradstep::plan
