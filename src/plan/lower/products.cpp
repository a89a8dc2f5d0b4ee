// Products and transposes as books write them: x^T A x, (X^T X)^-1 X^T y, (yhat - y) x^T.
//
// A flat vector is a column, so its transpose is a 1 x n row. A row before a vector is their dot
// product, and a vector before a row is their outer product.
#include <fmt/format.h>

#include "base/spelling.hpp"
#include "formula/print.hpp"
#include "formula/search.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/lower/lower.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;
using formula::Kind;

/// The flat x of a node that is written x^T, or none.
NodeId vector_behind_row(const Graph& graph, NodeId id) {
  return graph.is_written(id, Kind::Transpose) ? graph.call_of(id).args[0] : none;
}

bool is_row(const Shape& shape) {
  return is_matrix(shape) && shape[0] == 1;
}

void collect_factors(const Expr& expr, std::vector<Expr>& factors) {
  const bool has_coefficient = expr->kind == Kind::Multiply && !holds(expr[0], Kind::Name);
  if (!is_side_by_side(expr) && !has_coefficient) return factors.push_back(expr);
  collect_factors(expr[0], factors);
  factors.push_back(expr[1]);
}

}  // namespace

NodeId Lowering::transpose(NodeId x) {
  if (const NodeId vector = vector_behind_row(graph, x); vector != none) return vector;
  if (graph[x].shape.size() != 1 || graph.size(x) == 1) return transposed(graph, x);
  return graph.call(graph.view(x, {1, graph.size(x)}),
                    {formula::combine(Kind::Transpose, {placeholder(0)}), {x}});
}

/// Where the problem has a T of its own, such as a temperature, x^T may be a power.
NodeId Lowering::transpose_or_power(const Expr& expr, bool is_factor) {
  refuse_bracket_factor(expr[0]);
  const NodeId x = (*this)(expr[0]);
  const bool has_t = find_value("T") != none;
  if (expr[0]->kind == Kind::Number || (graph.size(x) == 1 && has_t)) {
    return entrywise(graph, Operation::Power, x, name(formula::name("T")));
  }
  if (has_t && !is_factor && graph[x].shape.size() == 1) {
    throw Error(
        "the problem has a T of its own, so ^T could mean two things", graph.here,
        fmt::format("write transpose({0}), or {0}^(T) for the power", formula::print(expr[0])));
  }
  return transpose(x);
}

NodeId Lowering::factor(const Expr& expr) {
  if (expr->kind != Kind::Transpose) return (*this)(expr);
  const ScopedValue place(graph.here, expr->span.known() ? expr->span : graph.here);
  return transpose_or_power(expr, true);
}

NodeId Lowering::matrix_times(NodeId a, NodeId b) {
  const auto flat = [&](NodeId x) {
    const NodeId vector = vector_behind_row(graph, x);
    return graph.view(short_operand(vector != none ? vector : x), {graph.size(x)});
  };
  if (vector_behind_row(graph, a) != none && is_vector(graph[b].shape) &&
      graph.size(a) == graph.size(b)) {
    const NodeId left = flat(a);
    return matrix_product(graph, left, flat(b));
  }
  if (graph[a].shape.size() == 1 && graph.size(a) > 1 && is_row(graph[b].shape)) {
    const NodeId left = flat(a);
    return graph.matmul(left, flat(b), graph.size(a), 1, {graph.size(a), graph.size(b)});
  }
  const NodeId left = short_operand(a);
  return matrix_product(graph, left, short_operand(b));
}

/// Between two tensors, `*` has one meaning only for a matrix and a vector, or beside a transposed
/// vector. No sign at all means the matrix product, except between two vectors.
NodeId Lowering::multiply(const Expr& expr, NodeId a, NodeId b) {
  const Shape& left = graph[a].shape;
  const Shape& right = graph[b].shape;
  const bool has_no_sign = is_side_by_side(expr);
  const bool has_matrix = is_matrix(left) || is_matrix(right);
  const bool has_row = vector_behind_row(graph, a) != none || vector_behind_row(graph, b) != none;
  const bool is_entrywise =
      dialect.entrywise && !has_row && (!has_no_sign || !has_matrix || left == right);
  if (graph.size(a) == 1 || graph.size(b) == 1 || is_entrywise)
    return arithmetic(Kind::Multiply, a, b);
  if (has_row || (expr->text == "·" && !has_matrix) || (has_no_sign && has_matrix) ||
      (is_matrix(left) && is_vector(right)) || (left.size() == 1 && is_matrix(right))) {
    return matrix_times(a, b);
  }
  throw Error(fmt::format("{} between {} and {} could mean two things",
                          has_no_sign ? "a space" : "*", describe(graph, a), describe(graph, b)),
              graph.here,
              fmt::format("write {0} @ {1} for the matrix or dot product, or {0} .* {1} to "
                          "multiply entry by entry",
                          formula::print(expr[0]), formula::print(expr[1])));
}

/// A matrix meets the vector on its right first, as on paper: x^T A x is x^T (A x).
NodeId Lowering::side_by_side(const Expr& expr) {
  std::vector<Expr> typed;
  collect_factors(expr, typed);
  std::vector<NodeId> factors;
  for (std::size_t i = 0; i < typed.size(); ++i) {
    if (i > 0 && typed[i - 1]->kind == Kind::Transpose && typed[i]->kind == Kind::Name &&
        find_value("T" + typed[i]->text) != none) {
      throw Error(fmt::format("^T{} could mean two things", typed[i]->text), graph.here,
                  fmt::format("write ^(T{0}) for a power, or ^T @ {0}", typed[i]->text));
    }
    factors.push_back(factor(typed[i]));
  }
  for (std::size_t i = factors.size() - 1; i > 0; --i) {
    if (!is_matrix(graph[factors[i - 1]].shape) || !is_vector(graph[factors[i]].shape) ||
        graph.size(factors[i]) == 1)
      continue;
    factors[i - 1] = matrix_times(factors[i - 1], std::exchange(factors[i], none));
  }
  NodeId product = factors[0];
  for (std::size_t i = 1; i < factors.size(); ++i) {
    if (factors[i] == none) continue;
    product = multiply({Kind::Multiply, " ", {typed[i - 1], typed[i]}}, product, factors[i]);
  }
  return product;
}

/// Whether w(x + b) is a product. It needs a w that the problem states, since one that an equation
/// computes may be meant as a function. x(2) and h(t - 1) may be meant as indices.
bool Lowering::is_bracket_factor(const Expr& expr) const {
  if (expr->kind != Kind::Call || expr->args.size() != 1 || expr[0]->args.empty() ||
      expr[0]->kind == Kind::Keyword || builder.structure.own_function(expr->text) != nullptr ||
      catalog::find_function(expr->text) != nullptr) {
    return false;
  }
  const Expr& inner = expr[0];
  if (inner->args.size() == 2 && inner[1]->kind == Kind::Number && lists("t k n i", inner[0]->text))
    return false;
  const NodeId value = find_value(expr->text);
  if (value == none) return false;
  const EquationId named = graph.equation_of(value);
  return named == none || graph.equations[named].role <= Role::Lookahead ||
         graph.equations[named].role == Role::Rate;
}

/// The formula's tree takes w(x + b) as one operand, which is wrong in w(x + b)^2 and 1/w(x + b).
void Lowering::refuse_bracket_factor(const Expr& operand) const {
  if (operand->kind == Kind::Negate) return refuse_bracket_factor(operand[0]);
  if (!is_bracket_factor(operand)) return;
  throw Error(fmt::format("there is no function {}", operand->text), graph.here,
              fmt::format("for a product write {}*(...)", operand->text));
}

}  // namespace gradstep::plan
