// Recognising, in the graph, the formulas to which an identity applies.
//
//   Σ(x - mean(x)) = 0
//   Σ ∂L/∂x = 0, if L depends on x only through x - mean(x) or softmax(x)
//   a ⊙ (g - Σ g ⊙ a) = k·(a·Σy - y), if g = -k·y/a
#include "plan/derive/identities.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "catalog/formulas.hpp"
#include "plan/graph/algebra.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/lower/lower.hpp"

namespace gradstep::plan {
namespace {

/// The equation that a node refers to, unless its value is given, rounded, assumed or edited.
const Equation* computed_equation(const Graph& graph, NodeId id) {
  if (graph.equation_of(id) == none) return nullptr;
  const Equation& equation = graph.equations[graph.equation_of(id)];
  const bool is_computed = equation.role >= Role::Forward && !equation.is_supplied &&
                           graph[equation.reference].inputs[0] == equation.definition;
  return is_computed ? &equation : nullptr;
}

/// The formula behind a node: through views, copies for each sample, and names of this role.
NodeId formula_behind(const Graph& graph, NodeId id, Role role) {
  for (;;) {
    const Equation* named = computed_equation(graph, id);
    if (named != nullptr && named->role == role) {
      id = named->definition;
    } else if (graph[id].op == Op::View || graph[id].is(Operation::Identity)) {
      id = graph[id].inputs[0];
    } else {
      return id;
    }
  }
}

bool is_same_tensor(const Graph& graph, NodeId a, NodeId b) {
  return graph.holder_of(a) == graph.holder_of(b) &&
         squeezed(graph[a].shape) == squeezed(graph[b].shape);
}

/// Whether `mean` holds the mean of each group of x, maybe repeated over the group.
bool is_mean_of(const Graph& graph, NodeId mean, NodeId x, Pattern per) {
  if (graph[mean].is(Primitive::Gather) && graph[mean].pattern == per) {
    mean = graph[mean].inputs[0];
  }
  mean = formula_behind(graph, mean, Role::Forward);
  if (graph[mean].op == Op::Call && !graph.call_of(mean).has_own_derivative()) {
    mean = graph.call_of(mean).shown;
  }
  if (!graph[mean].is(Operation::Divide)) return false;
  const Node& total = graph[graph[mean].inputs[0]];
  return total.is(Primitive::ScatterAdd) && total.pattern == per &&
         is_same_tensor(graph, total.inputs[0], x) &&
         is_literal(graph, graph[mean].inputs[1],
                    static_cast<std::int64_t>(graph.size(x) / total.size()));
}

/// Whether a node is x - mean(x), for some x.
bool is_deviation(const Graph& graph, NodeId id, Pattern per) {
  const Node& node = graph[id];
  if (!node.is(Operation::Subtract)) return false;
  const Node& mean = graph[node.inputs[1]];
  const bool is_repeated_alike = per == Pattern::Whole || mean.pattern == per;
  return is_repeated_alike && is_mean_of(graph, node.inputs[1], node.inputs[0], per);
}

/// Whether a node is the deviation or the softmax of a named value, which adding one number to a
/// whole group of that value leaves as it is.
bool ignores_shifts(const Graph& graph, NodeId id, Pattern per) {
  if (is_deviation(graph, id, per)) return graph.equation_of(graph[id].inputs[0]) != none;
  if (!graph.is_written(id, formula::Kind::Call) || graph.call_of(id).function == nullptr)
    return false;
  const Call& call = graph.call_of(id);
  return call.function->name() == "softmax" && call.args.size() == 1 &&
         graph[call.args[0]].op == Op::Reference &&
         (per == Pattern::Whole || (per == Pattern::PerRow && is_matrix(graph[id].shape)));
}

/// Whether a formula reads any of these equations in a way that a shift would change.
bool sees_shifts(const Graph& graph, NodeId root, const std::set<EquationId>& equations,
                 Pattern per) {
  for (std::set<NodeId> pending = {root}; !pending.empty();) {
    const NodeId id = pending.extract(std::prev(pending.end())).value();
    if (equations.contains(graph.equation_of(id))) return true;
    if (ignores_shifts(graph, id, per)) continue;
    pending.insert(graph.operands(id).begin(), graph.operands(id).end());
  }
  return false;
}

/// Whether adding a number to a group of x changes nothing that `gradient` differentiates.
bool is_unmoved_by_shifts(const PlanBuilder& builder, const Equation& gradient, Pattern per) {
  const Graph& graph = builder.graph;
  const Equation& x = graph.equations[gradient.subject];
  // Under a look-ahead, the model reads another value than the parameter that the gradient is of.
  const bool looks_ahead =
      x.role != Role::Forward &&
      std::ranges::count(graph.equations, Role::Lookahead, &Equation::role) > 0;
  if (looks_ahead || x.role > Role::Forward || gradient.is_share || !builder.edits.empty() ||
      !builder.structure.assume.empty())
    return false;
  std::set<EquationId> moved = {gradient.subject};
  for (EquationId id = gradient.subject + 1; id < std::ssize(graph.equations); ++id) {
    const Equation& user = graph.equations[id];
    const bool is_user =
        (user.role == Role::Forward || user.role == Role::Loss) &&
        std::ranges::any_of(user.uses, [&](EquationId used) { return moved.contains(used); });
    if (!is_user) continue;
    if (user.role == Role::Forward && is_mean_of(graph, user.reference, x.reference, per)) {
      moved.insert(id);
    } else if (sees_shifts(graph, user.definition, moved, per)) {
      return false;
    }
  }
  // A backward pass that starts at x or at its mean does see the shift.
  const auto& supplied = builder.structure.gradients;
  return std::ranges::none_of(moved, [&](EquationId id) {
    return id == gradient.of ||
           (!supplied.empty() && problem::find(supplied[0], graph.equations[id].name) != nullptr);
  });
}

/// Splits off the factors of x that are the same for a whole group.
Factored common_to_groups(Graph& graph, NodeId x, Pattern per) {
  return factored(graph, x, [&](NodeId factor) {
    const Node& node = graph[factor];
    if (node.size() == 1) return factor;
    const bool is_repeated =
        node.is(Primitive::Gather) && node.pattern == per && node.shape == graph[x].shape;
    return is_repeated ? node.inputs[0] : none;
  });
}

bool sums_to_zero(PlanBuilder& builder, NodeId x, Pattern per) {
  Graph& graph = builder.graph;
  if (const Equation* named = computed_equation(graph, x);
      named != nullptr && named->role == Role::Gradient) {
    return graph[named->reference].shape == graph[x].shape &&
           is_unmoved_by_shifts(builder, *named, per);
  }
  const NodeId formula = formula_behind(graph, x, Role::Forward);
  if (graph[formula].shape != graph[x].shape) return false;
  const bool is_scaled = graph[formula].divides() || graph[formula].is(Operation::Multiply);
  return is_deviation(graph, is_scaled ? common_to_groups(graph, formula, per).rest : formula, per);
}

/// A gradient as a single number times a tensor, looking through the gradients that it names.
Factored scale_and_tensor(Graph& graph, NodeId g) {
  Factored parts{graph.literal(1), g};
  for (;;) {
    const Factored inner =
        factored(graph, formula_behind(graph, parts.rest, Role::Gradient),
                 [&](NodeId factor) { return graph.size(factor) == 1 ? factor : none; });
    if (inner.rest == parts.rest || graph.size(parts.rest) == 1) return parts;
    parts = {times(graph, parts.common, inner.common), inner.rest};
  }
}

/// A vector with `value` in one place, counted from 1, and 0 elsewhere: the gradient of an index.
struct SingleEntry {
  NodeId place;
  NodeId value;
};

std::optional<SingleEntry> as_single_entry(Graph& graph, NodeId id) {
  const Node& node = graph[id];
  if (node.is(Primitive::ScatterAdd) && node.task.table.size() == 1) {
    return SingleEntry{graph.literal(node.task.table[0] + 1), node.inputs[0]};
  }
  if (node.is(Primitive::MatMul) && graph[node.inputs[0]].is(Primitive::OneHot) &&
      graph.size(node.inputs[1]) == 1) {
    return SingleEntry{graph[node.inputs[0]].inputs[0], node.inputs[1]};
  }
  return std::nullopt;
}

/// Whether a node is a[place].
bool is_entry_of(const Graph& graph, NodeId id, NodeId a, NodeId place) {
  id = formula_behind(graph, id, Role::Forward);
  if (!graph.is_written(id, formula::Kind::Index)) return false;
  const std::vector<NodeId>& args = graph.call_of(id).args;
  if (args.size() != 2 || !is_same_tensor(graph, args[0], a)) return false;
  const number::Real* fixed = graph.literal_of(place);
  return fixed != nullptr ? is_literal(graph, args[1], fixed->whole().value_or(0))
                          : is_same_tensor(graph, args[1], place);
}

}  // namespace

NodeId exact_if_zero(PlanBuilder& builder, NodeId total, NodeId terms, Pattern per) {
  Graph& graph = builder.graph;
  if (graph.size(terms) == 1 || !sums_to_zero(builder, terms, per)) return total;
  // The total is still computed, so that a term without a value is an error.
  return graph.call(graph.elementwise(Operation::Multiply, graph.literal(0), total),
                    {.shown = total});
}

NodeId summed_gradient(PlanBuilder& builder, NodeId g, Pattern per,
                       const std::function<NodeId(NodeId)>& sum) {
  Graph& graph = builder.graph;
  if (per == Pattern::Other || graph.size(g) == 1) return sum(g);
  const auto [common, rest] = common_to_groups(graph, g, per);
  if (graph.size(rest) == 1) return sum(g);
  return times(graph, common, exact_if_zero(builder, sum(rest), rest, per));
}

NodeId through_log_of_softmax(PlanBuilder& builder, NodeId g, NodeId a) {
  Graph& graph = builder.graph;
  auto [scale, y] = scale_and_tensor(graph, g);
  const NodeId numerator =
      without_divisor(graph, y, [&](NodeId divisor) { return is_same_tensor(graph, divisor, a); });
  if (numerator != none) {
    const Factored inner = scale_and_tensor(graph, numerator);
    scale = times(graph, scale, inner.common);
    y = inner.rest;
  }
  if (graph.size(y) != graph.size(a)) return none;
  const std::optional<SingleEntry> entry =
      is_vector(graph[a].shape) ? as_single_entry(graph, y) : std::nullopt;
  if (entry) {
    NodeId value = formula_behind(graph, entry->value, Role::Gradient);
    if (numerator == none) {
      value = without_divisor(graph, value, [&](NodeId divisor) {
        return is_entry_of(graph, divisor, a, entry->place);
      });
    }
    if (value == none) return none;
    scale = times(graph, scale, value);
    y = builder.define({.name = "one_hot",
                        .definition = one_hot(graph, entry->place, graph.size(a)),
                        .symbol = "one_hot",
                        .is_part = true});
  } else if (numerator == none) {
    return none;
  }
  const Scope scope{.names = {{"a", a}, {"y", graph.view(y, graph[a].shape)}}};
  const NodeId error = Lowering(
      builder, scope, catalog_dialect)(catalog::formula_of(entry ? "a - y" : "mass(y)*a - y"));
  return times(graph, negated(graph, scale), error);
}

}  // namespace gradstep::plan
