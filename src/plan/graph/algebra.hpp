// Arithmetic for generated formulas. It drops 0s and 1s and gathers signs and literals, so that a
// derivative reads 2(w - 3) and not 2*(w - 3)^1*1. It is no general simplifier.
//
// Dropping a factor or a term may leave a single number where a tensor of equal entries is meant.
#pragma once

#include <functional>

#include "plan/graph/graph.hpp"

namespace gradstep::plan {

bool is_literal(const Graph& graph, NodeId x, std::int64_t whole);

NodeId plus(Graph& graph, NodeId a, NodeId b);
NodeId minus(Graph& graph, NodeId a, NodeId b);
NodeId negated(Graph& graph, NodeId a);
NodeId times(Graph& graph, NodeId a, NodeId b);
NodeId over(Graph& graph, NodeId a, NodeId b);
NodeId power(Graph& graph, NodeId base, NodeId exponent);
/// A linear map of x, such as a sum, with x's sign and literal factors taken outside it.
NodeId linear(Graph& graph, NodeId x, const std::function<NodeId(NodeId)>& map);

/// A product as common * rest.
struct Factored {
  NodeId common;
  NodeId rest;
};
/// Splits the product x. `common_form` gives what stands for a factor in `common`, or none to
/// leave it in `rest`. The sign and the literals are common; if nothing is, `rest` is x itself.
Factored factored(Graph& graph, NodeId x, const std::function<NodeId(NodeId)>& common_form);
/// The product x without the first of its divisors that `is_it` accepts; none if there is none.
NodeId without_divisor(Graph& graph, NodeId x, const std::function<bool(NodeId)>& is_it);

}  // namespace gradstep::plan
