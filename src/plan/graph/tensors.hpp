// The shape rules of the formula language: what broadcasts, what multiplies, and what is refused.
// A refusal is an Error at `Graph::here`.
#pragma once

#include <span>
#include <utility>

#include "plan/graph/graph.hpp"

namespace gradstep::plan {

/// A flat vector or an n x 1 column.
bool is_vector(const Shape& shape);
inline bool is_matrix(const Shape& shape) {
  return shape.size() == 2 && !is_vector(shape);
}
/// The shape as answers give it: a column is flat and a single entry is a scalar.
Shape squeezed(const Shape& shape);
/// "W2 (a 1 x 3 matrix)" for a named value, else just its shape in words.
std::string describe(const Graph& graph, NodeId x);

/// Two operands of an entry-by-entry operation, a row or a column being repeated over a matrix.
std::pair<NodeId, NodeId> aligned(Graph& graph, NodeId a, NodeId b);
NodeId entrywise(Graph& graph, Operation operation, NodeId a, NodeId b);
/// `x` in this shape; a single number fills it.
NodeId expanded(Graph& graph, NodeId x, const Shape& shape);

NodeId matrix_product(Graph& graph, NodeId a, NodeId b);
NodeId transposed(Graph& graph, NodeId matrix);
NodeId identity_matrix(Graph& graph, std::size_t size);
/// The X with matrix @ X = right.
NodeId solved(Graph& graph, NodeId matrix, NodeId right);
NodeId inverted(Graph& graph, NodeId matrix);

/// `per` is Whole, PerColumn (a flat vector results) or PerRow (a column results).
NodeId summed(Graph& graph, NodeId x, Pattern per);
NodeId averaged(Graph& graph, NodeId x, Pattern per);
/// One of the Row primitives on consecutive groups of `width` entries.
NodeId by_rows(Graph& graph, Primitive primitive, Operation operation, NodeId x, std::size_t width,
               const Shape& shape, number::Ties ties = number::Ties::First);

/// Tensors of one shape as the rows of a larger one.
NodeId stacked(Graph& graph, std::span<const NodeId> rows);
/// All entries of all parts as one flat vector.
NodeId joined(Graph& graph, const std::vector<NodeId>& parts);
/// The consecutive entries from `first` on that fill a shape.
NodeId slice(Graph& graph, NodeId x, std::size_t first, const Shape& shape);
NodeId one_hot(Graph& graph, NodeId place, std::size_t size);
/// x[index], counting from 1. A computed index may also be a vector of them.
NodeId indexed(Graph& graph, NodeId x, NodeId index);

}  // namespace gradstep::plan
