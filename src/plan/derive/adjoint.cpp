// One function for each kind of primitive; `pull_back` chooses among them.
#include "plan/derive/adjoint.hpp"

#include "catalog/formulas.hpp"
#include "plan/derive/identities.hpp"
#include "plan/graph/algebra.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/lower/lower.hpp"

namespace gradstep::plan {
namespace {

using Table = std::vector<std::int32_t>;

const Dialect slope_dialect{.entrywise = true, .internal = true, .tidy = true};

/// An operand that was repeated over a result's entries collects all their gradients.
NodeId collected(PlanBuilder& builder, NodeId gradient, NodeId result, NodeId operand) {
  Graph& graph = builder.graph;
  if (graph.size(operand) == graph.size(result) || is_literal(graph, gradient, 0)) return gradient;
  const auto sum = [&](NodeId terms) {
    return summed(graph, expanded(graph, terms, graph[result].shape), Pattern::Whole);
  };
  return linear(graph, gradient,
                [&](NodeId rest) { return summed_gradient(builder, rest, Pattern::Whole, sum); });
}

NodeId through_function(PlanBuilder& builder, NodeId id, std::size_t operand, NodeId g,
                        NodeId output) {
  Graph& graph = builder.graph;
  const Call& call = graph.call_of(id);
  const catalog::Function& function = *call.function;
  Scope scope = scope_of(function, call.args);
  scope.names["a"] = output;
  Lowering lower(builder, scope, slope_dialect);
  if (!function.adjoint.empty()) {
    if (operand > 0) return graph.literal(0);
    const NodeId error =
        function.name() == "softmax" ? through_log_of_softmax(builder, g, output) : none;
    if (error != none) return error;
    scope.names["g"] = expanded(graph, g, graph[id].shape);
    return lower(catalog::formula_of(function.adjoint));
  }
  NodeId slope = lower(catalog::formula_of(function.slopes.at(operand)));
  if (operand == 0 && !function.slope_in_words.empty()) {
    slope = graph.call(
        slope, {.args = {call.args[0]}, .function = &function, .style = Call::Style::Slope});
  }
  return collected(builder, times(graph, g, slope), id, call.args[operand]);
}

/// x². Where x is √v, as in normalization, that is v itself.
NodeId squared(Graph& graph, NodeId x) {
  const Node& node = graph[x];
  if (node.is(Primitive::Gather) &&
      (node.pattern == Pattern::PerRow || node.pattern == Pattern::PerColumn)) {
    return graph.gather(squared(graph, node.inputs[0]),
                        {node.task.table.begin(), node.task.table.end()}, node.shape, node.pattern);
  }
  if (node.op == Op::Call && graph[node.inputs[0]].is(Operation::Sqrt))
    return graph[node.inputs[0]].inputs[0];
  return power(graph, x, graph.literal(2));
}

NodeId through_arithmetic(PlanBuilder& builder, const Link& link) {
  Graph& graph = builder.graph;
  const NodeId id = link.node;
  const NodeId g = link.upstream;
  const Node& node = graph[id];
  const NodeId a = node.inputs.front();
  const NodeId b = node.inputs.back();
  const bool first = link.operand == 0;
  switch (node.task.operation) {
    case Operation::Identity:
    case Operation::Add: return g;
    case Operation::Negate: return negated(graph, g);
    case Operation::Subtract: return first ? g : negated(graph, g);
    case Operation::Multiply: return times(graph, g, link.factor);
    case Operation::Divide:
    case Operation::Ratio: {
      if (first) return over(graph, g, b);
      const NodeId square = squared(graph, b);
      return negated(graph, times(graph, g, graph.elementwise(node.task.operation, a, square)));
    }
    case Operation::Power: {
      if (first) {
        const NodeId lowered = power(graph, a, minus(graph, b, graph.literal(1)));
        return times(graph, g, times(graph, b, lowered));
      }
      const Scope scope{.names = {{"result", id}, {"base", a}}};
      return times(graph, g,
                   Lowering(builder, scope, slope_dialect)(catalog::formula_of("result*ln(base)")));
    }
    default: return graph.literal(0);  // Comparisons are flat wherever they have a slope.
  }
}

/// An operand of a matrix product, transposed. A flat vector serves as a row and as a column.
NodeId turned(Graph& graph, NodeId x) {
  return graph[x].shape.size() == 2 ? transposed(graph, x) : x;
}

NodeId through_product(Graph& graph, const Link& link) {
  const Node& node = graph[link.node];
  const NodeId g = link.upstream;
  const number::Task& task = node.task;
  const NodeId a = node.inputs[0];
  const NodeId b = node.inputs[1];
  if (graph[a].shape.size() == 1 && graph[b].shape.size() == 1 && node.size() == 1) {
    return times(graph, g, link.factor);
  }
  // A descent δ comes with a minus sign, which reads best in front of the product.
  if (graph[g].is(Operation::Negate) && graph.equation_of(graph[g].inputs[0]) != none) {
    Link positive = link;
    positive.upstream = graph[g].inputs[0];
    return negated(graph, through_product(graph, positive));
  }
  const NodeId full = expanded(graph, g, node.shape);
  const NodeId factor = turned(graph, link.factor);
  if (link.operand == 0) {
    return graph.matmul(full, factor, task.rows, task.columns, graph[a].shape);
  }
  return graph.matmul(factor, full, task.inner, task.rows, graph[b].shape);
}

/// Gathering and scattering by one table are each other's transposes.
NodeId through_table(PlanBuilder& builder, NodeId id, NodeId g) {
  Graph& graph = builder.graph;
  const Node& node = graph[id];
  const Shape& shape = graph[node.inputs[0]].shape;
  const bool gathers = node.is(Primitive::Gather);
  if (graph.size(g) == 1 && node.pattern != Pattern::Other &&
      (!gathers || node.pattern == Pattern::Transpose)) {
    return g;
  }
  const NodeId full = expanded(graph, g, node.shape);
  if (node.pattern == Pattern::Transpose) return transposed(graph, full);
  const Table table(node.task.table.begin(), node.task.table.end());
  if (!gathers) return graph.gather(full, table, shape, node.pattern);
  return summed_gradient(builder, full, node.pattern, [&](NodeId terms) {
    return graph.scatter_add(graph.view(terms, node.shape), table, shape, node.pattern);
  });
}

/// The gradient of a largest entry goes to the entry that was largest.
NodeId through_extreme(Graph& graph, NodeId id, NodeId g) {
  const Node& node = graph[id];
  const NodeId x = node.inputs[0];
  const Shape rows = {node.task.rows, node.task.columns};
  const NodeId shares = by_rows(graph, Primitive::RowWinners, node.task.operation, x,
                                node.task.columns, rows, node.task.ties);
  const NodeId column = graph.view(g, {graph.size(g), 1});
  return graph.view(entrywise(graph, Operation::Multiply, column, shares), graph[x].shape);
}

/// X = A⁻¹B has dB = A⁻ᵀG and dA = -dB Xᵀ.
NodeId through_solve(Graph& graph, NodeId id, std::size_t operand, NodeId g) {
  const Node& node = graph[id];
  const NodeId matrix = node.inputs[0];
  const NodeId right = solved(graph, transposed(graph, matrix), expanded(graph, g, node.shape));
  if (operand == 1) return right;
  return negated(graph, graph.matmul(right, turned(graph, id), node.task.rows, node.task.columns,
                                     graph[matrix].shape));
}

NodeId through_concat(Graph& graph, NodeId id, std::size_t operand, NodeId g) {
  if (graph.size(g) == 1) return g;
  const Node& node = graph[id];
  std::size_t first = 0;
  for (std::size_t i = 0; i < operand; ++i) first += graph.size(node.inputs[i]);
  return slice(graph, g, first, graph[node.inputs[operand]].shape);
}

}  // namespace

NodeId pull_back(PlanBuilder& builder, NodeId id, std::size_t operand, NodeId upstream,
                 NodeId output) {
  Graph& graph = builder.graph;
  const Node& node = graph[id];
  Link link{id, operand, upstream};
  if (node.is(Primitive::MatMul) || node.is(Operation::Multiply)) {
    link.factor = node.inputs[1 - operand];
  }
  for (const Edit& edit : builder.edits) {
    if (edit.link && builder.sweep != nullptr) edit.link(builder, link);
  }
  if (link.gradient != none) return link.gradient;
  if (node.op == Op::Concat) return through_concat(graph, id, operand, upstream);
  if (node.op == Op::Call && graph.call_of(id).has_own_derivative()) {
    return through_function(builder, id, operand, upstream, output);
  }
  if (node.op != Op::Kernel) return upstream;
  switch (node.task.primitive) {
    case Primitive::Elementwise:
      return collected(builder, through_arithmetic(builder, link), id, node.inputs[operand]);
    case Primitive::MatMul: return through_product(graph, link);
    case Primitive::Gather:
    case Primitive::ScatterAdd:
      return linear(graph, upstream, [&](NodeId rest) { return through_table(builder, id, rest); });
    case Primitive::RowExtreme: return through_extreme(graph, id, upstream);
    case Primitive::Solve: return through_solve(graph, id, operand, upstream);
    case Primitive::Determinant:  // Jacobi's formula.
      return times(graph, times(graph, upstream, output),
                   transposed(graph, inverted(graph, node.inputs[0])));
    case Primitive::SumSamples: return upstream;
    default: return graph.literal(0);
  }
}

}  // namespace gradstep::plan
