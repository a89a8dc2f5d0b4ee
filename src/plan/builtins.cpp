#include "plan/builtins.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "catalog/formulas.hpp"
#include "plan/algebra.hpp"
#include "plan/tensors.hpp"
#include "plan/windows.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;
using formula::Kind;

/// One call being lowered. It keeps the call as typed, with its tensors as placeholders.
class Builtin {
 public:
  Builtin(Lowering& lowering, const Expr& call, const catalog::Function& row)
      : lower(lowering), graph(lowering.graph), function(row), typed_(call->args) {
    const bool takes_any_number =
        row.signature.ends_with("(parts)") || row.signature.ends_with("(sizes)");
    args = takes_any_number && !call->args.empty() ? call->args : arguments_of(call, row);
  }

  /// Argument i as a node, or none if it was left out. `repeated`: each of its entries stands in
  /// a longer formula.
  NodeId tensor(std::size_t i, bool repeated = true) {
    if (!args[i]) return none;
    const NodeId value = repeated ? lower.short_operand(lower(args[i])) : lower(args[i]);
    const Expr place = placeholder(written.args.size());
    for (Expr& typed : typed_) {
      const bool named = typed->kind == Kind::Keyword;
      if ((named ? typed[0] : typed).operator->() != args[i].operator->()) continue;
      typed = named ? Expr(Kind::Keyword, typed->text, {place}) : place;
    }
    written.args.push_back(value);
    return value;
  }

  /// A size must be known before any value is, so it is a number in the formula itself.
  std::size_t whole(const Expr& expr, std::int64_t least) {
    const Scope no_names;
    const bool plain = !mentions_names(expr);
    const number::Real* value =
        plain ? graph.literal_of(Lowering(lower.workshop, no_names, {.tidy = true})(expr))
              : nullptr;
    const std::int64_t size = value != nullptr ? value->whole().value_or(-1) : -1;
    if (size < least || size > static_cast<std::int64_t>(number::max_entries)) {
      throw Error(fmt::format("{} needs a whole number from {} to {} here", function.name(), least,
                              number::max_entries),
                  expr->span, plain ? "" : "write the number itself, since it decides a shape");
    }
    return static_cast<std::size_t>(size);
  }

  Pair pair(const Expr& expr, std::int64_t least) {
    const bool both = expr->kind == Kind::List && expr->args.size() == 2;
    return {whole(both ? expr[0] : expr, least), whole(both ? expr[1] : expr, least)};
  }

  Pattern per(NodeId x) const {
    const Expr& word = args[1];
    if (!word) return Pattern::Whole;
    const bool row = catalog::lists("row rows", word->text);
    if (word->kind != Kind::Name || (!row && !catalog::lists("column columns", word->text))) {
      throw Error("per is either row or column", word->span);
    }
    if (graph[x].shape.size() != 2) {
      refuse_one_number(x);
      throw Error(fmt::format("per needs a matrix, and this is {}", describe(graph, x)), word->span,
                  graph[x].samples == Samples::None ? "leave per out" : batch_hint);
    }
    return row ? Pattern::PerRow : Pattern::PerColumn;
  }

  /// In a user's formula, sum(e^2) over `data` looks like a sum over samples, and is not.
  void refuse_one_number(NodeId x) const {
    if (lower.dialect.internal || graph[x].samples == Samples::None || graph.size(x) > 1) return;
    throw Error(fmt::format("{} sees one sample's single number here, not the whole batch",
                            function.name()),
                graph.here, batch_hint);
  }

  /// `result`, printed as this call.
  NodeId finish(NodeId result) {
    written.look = formula::call(std::string(function.name()), typed_);
    return graph.call(result, written);
  }

  Lowering& lower;
  Graph& graph;
  const catalog::Function& function;
  std::vector<Expr> args;
  Call written;

 private:
  static constexpr const char* batch_hint =
      "write the formula for one sample, and \"reduction\" combines the samples; for batch "
      "statistics, put the batch in \"given\" as one matrix";

  static bool mentions_names(const Expr& expr) {
    return expr->kind == Kind::Name || std::ranges::any_of(expr->args, mentions_names);
  }

  std::vector<Expr> typed_;
};

NodeId sum(Builtin& call) {
  const NodeId x = call.tensor(0, false);
  call.refuse_one_number(x);
  return summed(call.graph, x, call.per(x));
}

NodeId mean(Builtin& call) {
  const NodeId x = call.tensor(0, false);
  call.refuse_one_number(x);
  const NodeId result = averaged(call.graph, x, call.per(x));
  return call.graph.size(x) == 1 ? result : call.finish(result);
}

NodeId extreme_of_rows(Builtin& call, Operation operation, NodeId x, const Shape& shape) {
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
                             call.lower.workshop.structure.kinks.ties));
}

NodeId extreme(Builtin& call) {
  const Operation operation = call.function.name() == "max" ? Operation::Max : Operation::Min;
  const NodeId x = call.tensor(0);
  const Shape& shape = call.graph[x].shape;
  switch (call.per(x)) {
    case Pattern::PerRow: return extreme_of_rows(call, operation, x, {shape[0], 1});
    case Pattern::PerColumn:
      return extreme_of_rows(call, operation, transposed(call.graph, x), {shape[1]});
    default: return extreme_of_rows(call, operation, x, {});
  }
}

/// An argument that may be a row, a column or flat, as a flat vector.
NodeId vector_argument(Builtin& call, std::size_t i) {
  const NodeId x = call.tensor(i);
  const std::size_t size = call.graph.size(x);
  if (size > 1 && std::ranges::count(call.graph[x].shape, size) == 0) {
    throw Error(
        fmt::format("{} takes vectors, not {}", call.function.name(), describe(call.graph, x)),
        call.graph.here, "@ multiplies matrices");
  }
  return size == 1 ? x : call.graph.view(x, {size});
}

NodeId dot(Builtin& call) {
  const NodeId p = vector_argument(call, 0);
  const NodeId q = vector_argument(call, 1);
  if (call.graph.size(p) != call.graph.size(q)) {
    throw Error(fmt::format("a dot product needs equal lengths, but has {} and {}",
                            describe(call.graph, p), describe(call.graph, q)),
                call.graph.here);
  }
  return call.graph.view(matrix_product(call.graph, p, q), {});
}

NodeId outer(Builtin& call) {
  const NodeId p = vector_argument(call, 0);
  const NodeId q = vector_argument(call, 1);
  Graph& graph = call.graph;
  return graph.matmul(p, q, graph.size(p), 1, {graph.size(p), graph.size(q)});
}

NodeId expand(Builtin& call, std::string_view formula, const Scope& scope) {
  return Lowering(call.lower.workshop, scope, catalog_dialect)(catalog::formula_of(formula));
}

NodeId norm(Builtin& call) {
  return call.finish(expand(call, "sqrt(sum(x^2))", {.names = {{"x", call.tensor(0)}}}));
}

NodeId transpose(Builtin& call) {
  return transposed(call.graph, call.tensor(0));
}

NodeId inverse(Builtin& call) {
  return inverted(call.graph, call.tensor(0));
}

NodeId det(Builtin& call) {
  const NodeId matrix = call.tensor(0);
  const std::size_t rows = call.graph[inverted(call.graph, matrix)].shape[0];
  return call.finish(
      call.graph.kernel({.primitive = Primitive::Determinant, .rows = rows}, {matrix}, {}));
}

NodeId flatten(Builtin& call) {
  return call.finish(joined(call.graph, {call.tensor(0)}));
}

NodeId concat(Builtin& call) {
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

NodeId filled(Builtin& call) {
  Shape shape;
  for (const Expr& size : call.args) shape.push_back(call.whole(size, 1));
  const NodeId entry = call.graph.literal(call.function.name() == "ones" ? 1 : 0);
  return call.finish(expanded(call.graph, entry, shape));
}

NodeId eye(Builtin& call) {
  return call.finish(identity_matrix(call.graph, call.whole(call.args[0], 1)));
}

NodeId conv(Builtin& call) {
  const NodeId x = call.tensor(0);
  const NodeId kernel = call.tensor(1);
  const Pair stride = call.pair(call.args[2], 1);
  const Pair padding = call.pair(call.args[3], 0);
  return call.finish(convolved(call.graph, x, kernel, stride, padding, call.tensor(4)));
}

NodeId pool(Builtin& call) {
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

NodeId normalize(Builtin& call) {
  Graph& graph = call.graph;
  const NodeId x = call.tensor(0);
  call.refuse_one_number(x);
  const Pattern per = call.per(x);
  if (per == Pattern::Whole && graph[x].shape.size() == 2 && !is_vector(graph[x].shape)) {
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
  return shape.size() == 2 && !is_vector(shape) ? Pattern::PerRow : Pattern::Whole;
}

NodeId row_sum(Builtin& call) {
  const NodeId x = call.tensor(0);
  return summed(call.graph, x, along_rows(call.graph, x));
}

NodeId mass(Builtin& call) {
  return call.graph.call(row_sum(call), {.style = Call::Style::Unless1});
}

/// A number near each row's largest. Subtracting it leaves softmax as it is, and keeps exp small.
NodeId peak(Graph& graph, NodeId z) {
  const bool rows = along_rows(graph, z) == Pattern::PerRow;
  const Shape& shape = graph[z].shape;
  return by_rows(graph, Primitive::RowPeak, Operation::Max, z, rows ? shape[1] : graph.size(z),
                 rows ? Shape{shape[0], 1} : Shape{});
}

NodeId softmax(Builtin& call) {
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

NodeId log_softmax(Builtin& call) {
  const NodeId z = call.tensor(0);
  const NodeId shifted = entrywise(call.graph, Operation::Subtract, z, peak(call.graph, z));
  return expand(call, "s - ln(row_sum(exp(s)))", {.names = {{"s", shifted}}});
}

NodeId above(Builtin& call) {
  const Scope scope{.names = {{"p", call.tensor(0)}, {"q", call.tensor(1)}, {"k", call.tensor(2)}}};
  if (is_literal(call.graph, scope.find("k"), 0)) return expand(call, "p > q", scope);
  if (is_literal(call.graph, scope.find("k"), 1)) return expand(call, "p >= q", scope);
  return expand(call, "(p > q) + k*(p == q)", scope);
}

NodeId ratio(Builtin& call) {
  const NodeId p = call.tensor(0);
  return entrywise(call.graph, Operation::Ratio, p, call.tensor(1));
}

constexpr std::pair<std::string_view, NodeId (*)(Builtin&)> table[] = {
    {"sum", sum},         {"mean", mean},
    {"max", extreme},     {"min", extreme},
    {"dot", dot},         {"outer", outer},
    {"norm", norm},       {"transpose", transpose},
    {"inverse", inverse}, {"det", det},
    {"flatten", flatten}, {"concat", concat},
    {"zeros", filled},    {"ones", filled},
    {"eye", eye},         {"conv", conv},
    {"maxpool", pool},    {"avgpool", pool},
    {"softmax", softmax}, {"normalize", normalize},
    {"row_sum", row_sum}, {"log_softmax", log_softmax},
    {"mass", mass},       {"above", above},
    {"ratio", ratio}};

}  // namespace

NodeId builtin(Lowering& lower, const Expr& call, const catalog::Function& function) {
  Builtin lowering(lower, call, function);
  for (const auto& [name, build] : table) {
    if (name == function.name()) return build(lowering);
  }
  throw std::logic_error(fmt::format("{} has no definition", function.signature));
}

}  // namespace gradstep::plan
