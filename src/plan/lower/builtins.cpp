// One function here for each tensor function of the formula language, and a table of them by name.
#include "plan/lower/builtins.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "catalog/formulas.hpp"
#include "plan/derive/identities.hpp"
#include "plan/graph/algebra.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/graph/windows.hpp"
#include "plan/lower/builtin_call.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;

NodeId sum(BuiltinCall& call) {
  const NodeId x = call.tensor(0, false);
  call.refuse_one_number(x);
  return exact_if_zero(call.lower.builder, summed(call.graph, x, call.per(x)), x, call.per(x));
}

NodeId mean(BuiltinCall& call) {
  const NodeId x = call.tensor(0, false);
  call.refuse_one_number(x);
  const NodeId result =
      exact_if_zero(call.lower.builder, averaged(call.graph, x, call.per(x)), x, call.per(x));
  return call.graph.size(x) == 1 ? result : call.finish(result);
}

NodeId variance(BuiltinCall& call) {
  Graph& graph = call.graph;
  const NodeId x = call.tensor(0);
  call.refuse_one_number(x);
  const Pattern per = call.per(x);
  const NodeId mean = call.lower.name_part(averaged(graph, x, per), "mu");
  const NodeId centred = entrywise(graph, Operation::Subtract, x, mean);
  return call.finish(
      averaged(graph, graph.elementwise(Operation::Power, centred, graph.literal(2)), per));
}

NodeId extreme_of_rows(BuiltinCall& call, Operation operation, NodeId x, const Shape& shape) {
  Graph& graph = call.graph;
  const std::size_t width = graph.size(x) / number::size_of(shape);
  if (!call.lower.dialect.owner.empty()) {
    const NodeId best = by_rows(graph, Primitive::RowWinners, operation, x, width,
                                {graph.size(x) / width, width}, number::Ties::All);
    call.lower.watch_kink(
        graph.elementwise(Operation::Less, graph.literal(1), summed(graph, best, Pattern::PerRow)),
        catalog::find_function("max")->kink_note);
  }
  return call.finish(by_rows(graph, Primitive::RowExtreme, operation, x, width, shape,
                             call.lower.builder.structure.kinks.ties));
}

NodeId extreme(BuiltinCall& call) {
  const Operation operation = call.function.name() == "max" ? Operation::Max : Operation::Min;
  const NodeId x = call.tensor(0);
  call.refuse_one_number(x);
  const Shape& shape = call.graph[x].shape;
  switch (call.per(x)) {
    case Pattern::PerRow: return extreme_of_rows(call, operation, x, {shape[0], 1});
    case Pattern::PerColumn:
      return extreme_of_rows(call, operation, transposed(call.graph, x), {shape[1]});
    default: return extreme_of_rows(call, operation, x, {});
  }
}

/// An argument that may be a row, a column or flat, as a flat vector.
NodeId vector_argument(BuiltinCall& call, std::size_t i) {
  const NodeId x = call.tensor(i);
  const std::size_t size = call.graph.size(x);
  if (size > 1 && std::ranges::count(call.graph[x].shape, size) == 0) {
    throw Error(
        fmt::format("{} takes vectors, not {}", call.function.name(), describe(call.graph, x)),
        call.graph.here, "@ multiplies matrices");
  }
  return size == 1 ? x : call.graph.view(x, {size});
}

NodeId dot(BuiltinCall& call) {
  const NodeId p = vector_argument(call, 0);
  const NodeId q = vector_argument(call, 1);
  if (call.graph.size(p) != call.graph.size(q)) {
    throw Error(fmt::format("a dot product needs equal lengths, but has {} and {}",
                            describe(call.graph, p), describe(call.graph, q)),
                call.graph.here);
  }
  return call.graph.view(matrix_product(call.graph, p, q), {});
}

NodeId outer(BuiltinCall& call) {
  const NodeId p = vector_argument(call, 0);
  const NodeId q = vector_argument(call, 1);
  Graph& graph = call.graph;
  return graph.matmul(p, q, graph.size(p), 1, {graph.size(p), graph.size(q)});
}

NodeId expand(BuiltinCall& call, std::string_view formula, const Scope& scope) {
  return Lowering(call.lower.builder, scope, catalog_dialect)(catalog::formula_of(formula));
}

NodeId norm(BuiltinCall& call) {
  return call.finish(expand(call, "sqrt(sum(x^2))", {.names = {{"x", call.tensor(0)}}}));
}

NodeId transpose(BuiltinCall& call) {
  return call.lower.transpose(call.tensor(0));
}

NodeId inverse(BuiltinCall& call) {
  return inverted(call.graph, call.tensor(0));
}

NodeId det(BuiltinCall& call) {
  const NodeId matrix = call.tensor(0);
  const std::size_t rows = call.graph[inverted(call.graph, matrix)].shape[0];
  return call.finish(
      call.graph.kernel({.primitive = Primitive::Determinant, .rows = rows}, {matrix}, {}));
}

NodeId diagonal_of(BuiltinCall& call, NodeId matrix) {
  const Shape& shape = call.graph[matrix].shape;
  if (call.graph.size(matrix) == 1) return matrix;
  if (shape.size() != 2 || shape[0] != shape[1]) {
    throw Error(fmt::format("{} needs a square matrix, not {}", call.function.name(),
                            describe(call.graph, matrix)),
                call.graph.here);
  }
  std::vector<std::int32_t> table(shape[0]);
  for (std::size_t i = 0; i < table.size(); ++i)
    table[i] = static_cast<std::int32_t>(i * (shape[0] + 1));
  return call.graph.gather(matrix, std::move(table), {shape[0]});
}

NodeId diag(BuiltinCall& call) {
  const NodeId x = call.tensor(0);
  if (!is_vector(call.graph[x].shape)) return call.finish(diagonal_of(call, x));
  const std::size_t size = call.graph.size(x);
  check_size({size, size}, call.graph.here);
  std::vector<std::int32_t> table(size * size, none);
  for (std::size_t i = 0; i < size; ++i) table[i * (size + 1)] = static_cast<std::int32_t>(i);
  return call.finish(call.graph.gather(x, std::move(table), {size, size}));
}

NodeId trace(BuiltinCall& call) {
  return call.finish(summed(call.graph, diagonal_of(call, call.tensor(0)), Pattern::Whole));
}

NodeId flatten(BuiltinCall& call) {
  return call.finish(joined(call.graph, {call.tensor(0)}));
}

NodeId concat(BuiltinCall& call) {
  Graph& graph = call.graph;
  std::vector<NodeId> parts;
  for (std::size_t i = 0; i < call.args.size(); ++i) parts.push_back(call.tensor(i));
  const auto row_of = [&](NodeId part) {
    const Shape& shape = graph[part].shape;
    return shape.empty() || is_vector(shape) ? Shape{} : Shape(shape.begin() + 1, shape.end());
  };
  for (const NodeId part : parts) {
    if (row_of(part) == row_of(parts[0])) continue;
    throw Error(fmt::format("concat cannot join {} and {}", describe(graph, parts[0]),
                            describe(graph, part)),
                graph.here, "flatten(x) makes a vector of a matrix");
  }
  const NodeId all = joined(graph, parts);
  Shape shape = row_of(parts[0]);
  shape.insert(shape.begin(), graph.size(all) / number::size_of(shape));
  return call.finish(graph.view(all, shape));
}

NodeId filled(BuiltinCall& call) {
  Shape shape;
  for (const Expr& size : call.args) shape.push_back(call.whole(size, 1));
  const NodeId entry = call.graph.literal(call.function.name() == "ones" ? 1 : 0);
  return call.finish(expanded(call.graph, entry, shape));
}

NodeId eye(BuiltinCall& call) {
  return call.finish(identity_matrix(call.graph, call.whole(call.args[0], 1)));
}

NodeId conv(BuiltinCall& call) {
  const NodeId x = call.tensor(0);
  const NodeId kernel = call.tensor(1);
  Convolution how{call.pair(call.args[2], 1), call.pair(call.args[3], 0),
                  call.pair(call.args[5], 1), call.whole(call.args[6], 1)};
  how.is_transposed = call.function.name() == "conv_transpose";
  if (how.is_transposed) how.output_padding = call.pair(call.args[7], 0);
  return call.finish(convolved(call.graph, x, kernel, how, call.tensor(4)));
}

NodeId hardmax(BuiltinCall& call) {
  const NodeId z = vector_argument(call, 0);
  const std::size_t size = call.graph.size(z);
  return call.finish(by_rows(call.graph, Primitive::RowWinners, Operation::Max, z, size, {size}));
}

NodeId training_length(BuiltinCall& call) {
  const std::vector<NodeId> args = {call.tensor(0), call.tensor(1), call.tensor(2)};
  return expand(call,
                call.function.name() == "update_count" ? "epochs*ceil(samples/batch_size)"
                                                       : "updates/ceil(samples/batch_size)",
                scope_of(call.function, args));
}

NodeId pool(BuiltinCall& call) {
  const NodeId x = call.tensor(0);
  const Pair size = call.pair(call.args[1], 1);
  const Windows windows =
      pooling_windows(call.graph, x, size, call.args[2] ? call.pair(call.args[2], 1) : size);
  if (call.function.name() == "maxpool") {
    return extreme_of_rows(call, Operation::Max, windows.entries, windows.shape);
  }
  const NodeId means = averaged(call.graph, windows.entries, Pattern::PerRow);
  return call.finish(call.graph.view(means, windows.shape));
}

NodeId normalize(BuiltinCall& call) {
  Graph& graph = call.graph;
  const NodeId x = call.tensor(0);
  call.refuse_one_number(x);
  const Pattern per = call.per(x);
  if (per == Pattern::Whole && is_matrix(graph[x].shape)) {
    throw Error("normalize needs to know which way to go through a matrix", graph.here,
                "add per=column for batch normalization, or per=row for layer normalization");
  }
  const NodeId mean = call.lower.name_part(averaged(graph, x, per), "mu");
  const auto centred = [&] { return entrywise(graph, Operation::Subtract, x, mean); };
  const NodeId squares = graph.elementwise(Operation::Power, centred(), graph.literal(2));
  NodeId variance = call.lower.name_part(averaged(graph, squares, per), "var");
  if (call.args[2]) variance = entrywise(graph, Operation::Add, variance, call.tensor(2));
  return entrywise(graph, Operation::Divide, centred(),
                   expand(call, "sqrt(v)", {.names = {{"v", variance}}}));
}

/// Softmax works along a vector, or along each row of a matrix.
Pattern along_rows(const Graph& graph, NodeId x) {
  const Shape& shape = graph[x].shape;
  if (shape.size() > 2) {
    throw Error(fmt::format("softmax takes a vector or a matrix, not {}", describe(graph, x)),
                graph.here);
  }
  return is_matrix(shape) ? Pattern::PerRow : Pattern::Whole;
}

NodeId row_sum(BuiltinCall& call) {
  const NodeId x = call.tensor(0);
  return summed(call.graph, x, along_rows(call.graph, x));
}

NodeId mass(BuiltinCall& call) {
  return call.graph.call(row_sum(call), {.style = Call::Style::Unless1});
}

/// A number near each row's largest. Subtracting it leaves softmax as it is, and keeps exp small.
NodeId peak(Graph& graph, NodeId z) {
  const bool rows = along_rows(graph, z) == Pattern::PerRow;
  const Shape& shape = graph[z].shape;
  return by_rows(graph, Primitive::RowPeak, Operation::Max, z, rows ? shape[1] : graph.size(z),
                 rows ? Shape{shape[0], 1} : Shape{});
}

/// Printed as exp(z) over its sum, and computed from z minus its peak. Under a mask the peak is of
/// the kept entries: the others stand in at the row's lowest value, which is -low.
NodeId softmax(BuiltinCall& call) {
  Graph& graph = call.graph;
  const NodeId z = call.tensor(0);
  if (graph.size(z) == 1) {
    throw Error("softmax of a single number is always 1", graph.here,
                "use sigmoid for one output, or give each class an output of its own");
  }
  Scope scope{.names = {{"z", z}}};
  call.written.function = &call.function;
  if (!call.args[1]) {
    call.written.shown = expand(call, "exp(z)/row_sum(exp(z))", scope);
    scope.names["top"] = peak(graph, z);
    scope.names["raised"] = expand(call, "exp(z - top)", scope);
    return call.finish(expand(call, "raised/row_sum(raised)", scope));
  }
  scope.names["mask"] = call.tensor(1);
  scope.names["kept"] = expand(call, "mask != 0", scope);
  call.written.shown = expand(call, "kept*exp(z)/row_sum(kept*exp(z))", scope);
  scope.names["low"] = peak(graph, graph.elementwise(Operation::Negate, z));
  scope.names["top"] = peak(graph, expand(call, "kept*z - (1 - kept)*low", scope));
  scope.names["raised"] = expand(call, "kept*exp(kept*(z - top))", scope);
  const NodeId result = expand(call, "raised/row_sum(raised)", scope);
  graph.failures.emplace(result, Error("the mask leaves nothing of one row of softmax", graph.here,
                                       "a mask has 1 where an entry is kept, and 0 elsewhere"));
  return call.finish(result);
}

NodeId log_softmax(BuiltinCall& call) {
  const NodeId z = call.tensor(0);
  const NodeId shifted = entrywise(call.graph, Operation::Subtract, z, peak(call.graph, z));
  return expand(call, "s - ln(row_sum(exp(s)))", {.names = {{"s", shifted}}});
}

NodeId above(BuiltinCall& call) {
  const Scope scope{.names = {{"p", call.tensor(0)}, {"q", call.tensor(1)}, {"k", call.tensor(2)}}};
  if (is_literal(call.graph, scope.find("k"), 0)) return expand(call, "p > q", scope);
  if (is_literal(call.graph, scope.find("k"), 1)) return expand(call, "p >= q", scope);
  return expand(call, "(p > q) + k*(p == q)", scope);
}

NodeId ratio(BuiltinCall& call) {
  const NodeId p = call.tensor(0);
  return entrywise(call.graph, Operation::Ratio, p, call.tensor(1));
}

constexpr std::pair<std::string_view, NodeId (*)(BuiltinCall&)> builders[] = {
    {"sum", sum},
    {"mean", mean},
    {"max", extreme},
    {"min", extreme},
    {"dot", dot},
    {"outer", outer},
    {"norm", norm},
    {"transpose", transpose},
    {"inverse", inverse},
    {"det", det},
    {"flatten", flatten},
    {"concat", concat},
    {"zeros", filled},
    {"ones", filled},
    {"eye", eye},
    {"conv", conv},
    {"maxpool", pool},
    {"avgpool", pool},
    {"softmax", softmax},
    {"normalize", normalize},
    {"row_sum", row_sum},
    {"log_softmax", log_softmax},
    {"mass", mass},
    {"above", above},
    {"ratio", ratio},
    {"var", variance},
    {"diag", diag},
    {"trace", trace},
    {"conv_transpose", conv},
    {"hardmax", hardmax},
    {"update_count", training_length},
    {"epoch_count", training_length}};

}  // namespace

NodeId builtin(Lowering& lower, const Expr& call, const catalog::Function& function) {
  BuiltinCall pending(lower, call, function);
  for (const auto& [name, build] : builders) {
    if (name == function.name()) return build(pending);
  }
  throw std::logic_error(fmt::format("{} has no definition", function.signature));
}

}  // namespace gradstep::plan
