// A product is taken apart into a fraction and the factors above and below it, and built again
// without what is 1.
#include "plan/graph/algebra.hpp"

#include <numeric>

#include "number/digits.hpp"

namespace gradstep::plan {
namespace {

using number::Real;

/// top/bottom * (the product of `above`)/(the product of `below`). Both numbers are decimals.
struct Product {
  Real top{1};
  Real bottom{1};
  std::vector<NodeId> above;
  std::vector<NodeId> below;
  bool zero_over_zero = false;
};

/// Products nested deeper than this count as one factor, which keeps long chains cheap.
constexpr int deepest_factor = 6;
constexpr int literal_digits = 40;

number::Printed as_decimal(const Real& value) {
  return number::print_operand(value, {}, literal_digits);
}

NodeId literal_for(Graph& graph, const Real& value) {
  const std::optional<std::int64_t> whole = value.whole();
  return whole ? graph.literal(*whole) : graph.literal(as_decimal(value).text);
}

bool equals(const Real& value, std::int64_t whole) {
  return value.whole() == whole;
}

bool is_negative(const Real& value) {
  return compare(value, Real()) < 0;
}

void collect(const Graph& graph, NodeId x, bool inverted, Product& product, int depth = 0) {
  const Node& node = graph[x];
  const Real* literal = graph.literal_of(x);
  Real& coefficient = inverted ? product.bottom : product.top;
  if (literal != nullptr && !(inverted && equals(*literal, 0)) &&
      (equals(coefficient, 1) || (coefficient * *literal).whole() ||
       as_decimal(coefficient * *literal).exact)) {
    coefficient = coefficient * *literal;
  } else if (depth < deepest_factor && node.is(Operation::Negate)) {
    product.top = -product.top;
    collect(graph, node.inputs[0], inverted, product, depth + 1);
  } else if (depth < deepest_factor &&
             (node.is(Operation::Multiply) || (node.divides() && !inverted))) {
    product.zero_over_zero = product.zero_over_zero || node.is(Operation::Ratio);
    collect(graph, node.inputs[0], inverted, product, depth + 1);
    collect(graph, node.inputs[1], inverted || node.divides(), product, depth + 1);
  } else {
    (inverted ? product.below : product.above).push_back(x);
  }
}

Product factors_of(const Graph& graph, NodeId x) {
  Product product;
  collect(graph, x, false, product);
  return product;
}

/// 6/4 becomes 3/2, and 0.02/2 becomes 0.01.
void reduce(Product& product) {
  if (is_negative(product.bottom)) {
    product.top = -product.top;
    product.bottom = -product.bottom;
  }
  const auto top = product.top.whole();
  const auto bottom = product.bottom.whole();
  if (top && bottom) {
    const std::int64_t common = std::gcd(*top, *bottom);
    product.top = Real(*top / common);
    product.bottom = Real(*bottom / common);
  } else if (as_decimal(product.top / product.bottom).exact) {
    product.top = product.top / product.bottom;
    product.bottom = Real(1);
  }
}

NodeId multiply_out(Graph& graph, const Real& coefficient, std::vector<NodeId> factors) {
  const auto multiply = [&](NodeId a, NodeId b) {
    return graph.elementwise(Operation::Multiply, a, b);
  };
  if (!equals(coefficient, 1) || factors.empty()) {
    // The chain rule reads best as the upstream gradient times the local derivative.
    const EquationId first = factors.size() > 1 ? graph.equation_of(factors[0]) : none;
    if (first != none && graph.equations[first].role == Role::Gradient) {
      return multiply(factors[0],
                      multiply_out(graph, coefficient, {factors.begin() + 1, factors.end()}));
    }
    factors.insert(factors.begin(), literal_for(graph, coefficient));
  }
  return std::accumulate(factors.begin() + 1, factors.end(), factors[0], multiply);
}

/// v·√v becomes v^(3/2), as in the gradient of a variance.
void merge_roots(Graph& graph, std::vector<NodeId>& factors) {
  for (NodeId& factor : factors) {
    if (graph[factor].op != Op::Call || !graph[graph[factor].inputs[0]].is(Operation::Sqrt))
      continue;
    const auto square = std::ranges::find(factors, graph[graph[factor].inputs[0]].inputs[0]);
    if (square == factors.end() || graph.call_of(factor).function == nullptr) continue;
    const NodeId exponent =
        graph.elementwise(Operation::Divide, graph.literal(3), graph.literal(2));
    factor = graph.elementwise(Operation::Power, *square, exponent);
    factors.erase(square);
    return;
  }
}

NodeId build(Graph& graph, Product product) {
  if (equals(product.top, 0)) return graph.literal(0);
  reduce(product);
  merge_roots(graph, product.below);
  const bool negative = is_negative(product.top);
  NodeId result = multiply_out(graph, negative ? -product.top : product.top, product.above);
  if (!product.below.empty() || !equals(product.bottom, 1)) {
    result = graph.elementwise(product.zero_over_zero ? Operation::Ratio : Operation::Divide,
                               result, multiply_out(graph, product.bottom, product.below));
  }
  return negative ? graph.elementwise(Operation::Negate, result) : result;
}

}  // namespace

bool is_literal(const Graph& graph, NodeId x, std::int64_t whole) {
  const Real* value = graph.literal_of(x);
  return value != nullptr && equals(*value, whole);
}

NodeId plus(Graph& graph, NodeId a, NodeId b) {
  if (is_literal(graph, a, 0)) return b;
  if (is_literal(graph, b, 0)) return a;
  Product left = factors_of(graph, a);
  Product right = factors_of(graph, b);
  if (left.above == right.above && left.below == right.below) {
    left.top = left.top * right.bottom + right.top * left.bottom;
    left.bottom = left.bottom * right.bottom;
    if (as_decimal(left.top).exact && as_decimal(left.bottom).exact) return build(graph, left);
  }
  if (!is_negative(right.top)) return graph.elementwise(Operation::Add, a, b);
  right.top = -right.top;
  return graph.elementwise(Operation::Subtract, a, build(graph, right));
}

NodeId minus(Graph& graph, NodeId a, NodeId b) {
  return plus(graph, a, negated(graph, b));
}

NodeId negated(Graph& graph, NodeId a) {
  Product product = factors_of(graph, a);
  product.top = -product.top;
  return build(graph, product);
}

NodeId times(Graph& graph, NodeId a, NodeId b) {
  if (is_literal(graph, a, 1)) return b;
  if (is_literal(graph, b, 1)) return a;
  Product product = factors_of(graph, a);
  collect(graph, b, false, product);
  return build(graph, product);
}

NodeId over(Graph& graph, NodeId a, NodeId b) {
  Product product = factors_of(graph, a);
  collect(graph, b, true, product);
  return build(graph, product);
}

NodeId linear(Graph& graph, NodeId x, const std::function<NodeId(NodeId)>& map) {
  const Product product = factors_of(graph, x);
  if ((equals(product.top, 1) && equals(product.bottom, 1)) || product.above.empty()) return map(x);
  const NodeId rest = build(
      graph,
      {.above = product.above, .below = product.below, .zero_over_zero = product.zero_over_zero});
  return build(graph, {product.top, product.bottom, {map(rest)}});
}

Factored factored(Graph& graph, NodeId x, const std::function<NodeId(NodeId)>& common_form) {
  const Product whole = factors_of(graph, x);
  Product common{whole.top, whole.bottom};
  Product rest{.zero_over_zero = whole.zero_over_zero};
  for (const NodeId factor : whole.above) {
    const NodeId form = common_form(factor);
    (form != none ? common : rest).above.push_back(form != none ? form : factor);
  }
  for (const NodeId factor : whole.below) {
    // Where 0/0 counts as 0, a divisor has to stay with its numerator.
    const NodeId form = whole.zero_over_zero ? none : common_form(factor);
    (form != none ? common : rest).below.push_back(form != none ? form : factor);
  }
  const NodeId outside = build(graph, common);
  return {outside, is_literal(graph, outside, 1) ? x : build(graph, rest)};
}

NodeId without_divisor(Graph& graph, NodeId x, const std::function<bool(NodeId)>& is_it) {
  Product product = factors_of(graph, x);
  const auto divisor = std::ranges::find_if(product.below, is_it);
  if (divisor == product.below.end()) return none;
  product.below.erase(divisor);
  return build(graph, product);
}

NodeId power(Graph& graph, NodeId base, NodeId exponent) {
  if (is_literal(graph, exponent, 0)) return graph.literal(1);
  if (is_literal(graph, exponent, 1)) return base;
  return graph.elementwise(Operation::Power, base, exponent);
}

}  // namespace gradstep::plan
