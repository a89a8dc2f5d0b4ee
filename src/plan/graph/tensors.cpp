// Broadcasting, transposing, indexing and summing, each as a table that gathers or adds up entries.
#include "plan/graph/tensors.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/size.hpp"

namespace gradstep::plan {
namespace {

using number::size_of;
using Table = std::vector<std::int32_t>;

/// For each entry of a tensor, the group that it is in.
Table groups(const Shape& shape, Pattern per) {
  Table table(size_of(shape));
  if (per == Pattern::Whole) return table;
  const std::size_t width = per == Pattern::PerRow ? shape.back() : table.size() / shape.front();
  for (std::size_t i = 0; i < table.size(); ++i) {
    table[i] = static_cast<std::int32_t>(per == Pattern::PerRow ? i / width : i % width);
  }
  return table;
}

/// `part` repeated over `matrix`, if it is one of its rows or columns.
NodeId repeated_over(Graph& graph, NodeId part, const Shape& matrix) {
  if (matrix.size() != 2) return none;
  const Shape& shape = graph[part].shape;
  if (shape != Shape{matrix[1]} && shape != Shape{matrix[0], 1}) return none;
  if (graph.size(part) == size_of(matrix)) return graph.view(part, matrix);
  const Pattern per = shape.size() == 1 ? Pattern::PerColumn : Pattern::PerRow;
  return graph.gather(part, groups(matrix, per), matrix, per);
}

/// The number of rows of a matrix that has to be square.
std::size_t side_of(const Graph& graph, NodeId matrix) {
  const Shape& shape = graph[matrix].shape;
  if (graph.size(matrix) == 1) return 1;
  if (shape.size() == 2 && shape[0] == shape[1]) return shape[0];
  throw Error(fmt::format("this needs a square matrix, not {}", describe(graph, matrix)),
              graph.here);
}

}  // namespace

bool is_vector(const Shape& shape) {
  return shape.size() == 1 || (shape.size() == 2 && shape[1] == 1);
}

Shape squeezed(const Shape& shape) {
  if (size_of(shape) == 1) return {};
  return is_vector(shape) ? Shape{shape[0]} : shape;
}

std::string describe(const Graph& graph, NodeId x) {
  std::string shape = number::describe(graph[x].shape);
  EquationId named = graph.equation_of(x);
  if (named == none) return shape;
  if (graph.equations[named].role == Role::Lookahead) named = graph.equations[named].subject;
  return fmt::format("{} ({})", graph.equations[named].name, shape);
}

std::pair<NodeId, NodeId> aligned(Graph& graph, NodeId a, NodeId b) {
  const Shape& left = graph[a].shape;
  const Shape& right = graph[b].shape;
  if (graph.size(a) == 1 || graph.size(b) == 1 || squeezed(left) == squeezed(right)) return {a, b};
  if (const NodeId wide = repeated_over(graph, b, left); wide != none) return {a, wide};
  if (const NodeId wide = repeated_over(graph, a, right); wide != none) return {wide, b};
  throw Error(
      fmt::format("{} and {} do not fit entry by entry", describe(graph, a), describe(graph, b)),
      graph.here,
      "use equal shapes, a single number, a flat vector for each row of a matrix, or an "
      "n x 1 column for each of its columns");
}

NodeId entrywise(Graph& graph, Operation operation, NodeId a, NodeId b) {
  const auto [left, right] = aligned(graph, a, b);
  return graph.elementwise(operation, left, right);
}

NodeId expanded(Graph& graph, NodeId x, const Shape& shape) {
  if (graph.size(x) == size_of(shape)) return graph.view(x, shape);
  check_size(shape, graph.here);
  return graph.gather(x, groups(shape, Pattern::Whole), shape, Pattern::Whole);
}

NodeId matrix_product(Graph& graph, NodeId a, NodeId b) {
  const Shape& left = graph[a].shape;
  const Shape& right = graph[b].shape;
  if (graph.size(a) == 1 && graph.size(b) == 1) return graph.elementwise(Operation::Multiply, a, b);
  const std::size_t inner = left.empty() ? 1 : left.back();
  if (left.size() <= 2 && right.size() <= 2 && inner == (right.empty() ? 1 : right.front())) {
    Shape shape;
    if (left.size() == 2) shape.push_back(left[0]);
    if (right.size() == 2) shape.push_back(right[1]);
    return graph.matmul(a, b, graph.size(a) / inner, inner, shape);
  }
  // A flat vector beside a single number can only be that one input's weights.
  if (left.size() < 2 && right.size() < 2 && (graph.size(a) == 1 || graph.size(b) == 1)) {
    return graph.elementwise(Operation::Multiply, a, b);
  }
  const bool turned = left.size() == 2 && !right.empty() && left[0] == right[0];
  throw Error(fmt::format("{} cannot be multiplied by {}", describe(graph, a), describe(graph, b)),
              graph.here,
              fmt::format("a matrix product needs as many columns on the left as there are rows "
                          "on the right{}",
                          turned ? "; is the left one transposed?" : ""));
}

NodeId transposed(Graph& graph, NodeId matrix) {
  const Shape& shape = graph[matrix].shape;
  if (graph.size(matrix) == 1) return matrix;
  if (shape.size() != 2) {
    throw Error(
        fmt::format("only a matrix has a transpose, and this is {}", describe(graph, matrix)),
        graph.here, "for vectors write dot(a, b) or outer(a, b)");
  }
  if (graph[matrix].pattern == Pattern::Transpose) return graph[matrix].inputs[0];
  return graph.gather(matrix, number::transposing(shape[0], shape[1]), {shape[1], shape[0]},
                      Pattern::Transpose);
}

NodeId identity_matrix(Graph& graph, std::size_t size) {
  check_size({size, size}, graph.here);
  Table table(size * size, none);
  for (std::size_t i = 0; i < size; ++i) table[i * size + i] = 0;
  return graph.gather(graph.literal(1), std::move(table), {size, size});
}

NodeId solved(Graph& graph, NodeId matrix, NodeId right) {
  const std::size_t rows = side_of(graph, matrix);
  return graph.kernel(
      {.primitive = Primitive::Solve, .rows = rows, .columns = graph.size(right) / rows},
      {matrix, right}, graph[right].shape);
}

NodeId inverted(Graph& graph, NodeId matrix) {
  const std::size_t rows = side_of(graph, matrix);
  return graph.call(solved(graph, matrix, identity_matrix(graph, rows)),
                    {formula::call("inverse", {placeholder(0)}), {matrix}});
}

NodeId summed(Graph& graph, NodeId x, Pattern per) {
  const Shape& shape = graph[x].shape;
  if (per == Pattern::Whole) {
    return graph.size(x) == 1 ? graph.view(x, {})
                              : graph.scatter_add(x, groups(shape, per), {}, per);
  }
  const Shape result = per == Pattern::PerRow ? Shape{shape[0], 1} : Shape{shape[1]};
  return graph.scatter_add(x, groups(shape, per), result, per);
}

NodeId averaged(Graph& graph, NodeId x, Pattern per) {
  const NodeId total = summed(graph, x, per);
  const std::size_t count = graph.size(x) / graph.size(total);
  if (count == 1) return total;
  return graph.elementwise(Operation::Divide, total,
                           graph.literal(static_cast<std::int64_t>(count)));
}

NodeId by_rows(Graph& graph, Primitive primitive, Operation operation, NodeId x, std::size_t width,
               const Shape& shape, number::Ties ties) {
  return graph.kernel({.primitive = primitive,
                       .operation = operation,
                       .ties = ties,
                       .rows = graph.size(x) / width,
                       .columns = width},
                      {x}, shape);
}

NodeId stacked(Graph& graph, std::span<const NodeId> rows) {
  if (rows.empty()) throw Error("this list is empty", graph.here);
  Shape shape = graph[rows[0]].shape;
  for (const NodeId row : rows) {
    if (squeezed(graph[row].shape) == squeezed(shape)) continue;
    throw Error(fmt::format("the entries of a list need one shape, but it holds {} and {}",
                            describe(graph, rows[0]), describe(graph, row)),
                graph.here, "concat(a, b) puts vectors end to end");
  }
  // A typed [[1], [2]] is a column, but a list of one-unit layers is a flat vector.
  if (!graph.is_written(rows[0], formula::Kind::List)) {
    shape = squeezed(shape);
  }
  shape.insert(shape.begin(), rows.size());
  return graph.concat({rows.begin(), rows.end()}, shape);
}

NodeId joined(Graph& graph, const std::vector<NodeId>& parts) {
  std::size_t size = 0;
  for (const NodeId part : parts) size = to_size(size + graph.size(part));
  return graph.concat(parts, {size});
}

NodeId slice(Graph& graph, NodeId x, std::size_t first, const Shape& shape) {
  if (size_of(shape) == graph.size(x)) return graph.view(x, shape);
  Table table(size_of(shape));
  std::iota(table.begin(), table.end(), static_cast<std::int32_t>(first));
  return graph.gather(x, std::move(table), shape);
}

NodeId one_hot(Graph& graph, NodeId place, std::size_t size) {
  return graph.kernel({.primitive = Primitive::OneHot}, {place}, {size});
}

NodeId indexed(Graph& graph, NodeId x, NodeId index) {
  const Shape& shape = graph[x].shape;
  const std::size_t count = shape.empty() ? 1 : shape[0];
  const Shape row(shape.begin() + (shape.empty() ? 0 : 1), shape.end());
  if (const number::Real* fixed = graph.literal_of(index)) {
    const std::int64_t place = fixed->whole().value_or(-1);
    if (place < 1 || place > static_cast<std::int64_t>(count)) {
      throw Error(fmt::format("{} has no index {}", describe(graph, x), graph[index].text),
                  graph.here, fmt::format("indices count from 1, here up to {}", count));
    }
    return slice(graph, x, static_cast<std::size_t>(place - 1) * size_of(row), row);
  }
  // A computed index picks its row by a one-hot vector, so its adjoint is a matrix product's.
  std::vector<NodeId> rows;
  for (std::size_t i = 0; i < graph.size(index); ++i) {
    const NodeId pick = one_hot(graph, slice(graph, index, i, {}), count);
    rows.push_back(graph.matmul(pick, graph.view(x, {count, size_of(row)}), 1, count, row));
  }
  return rows.size() == 1 ? rows[0] : stacked(graph, rows);
}

}  // namespace gradstep::plan
