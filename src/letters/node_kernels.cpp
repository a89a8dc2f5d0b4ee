// The plan's primitives in index notation.
#include <fmt/format.h>

#include "explain/tensor_formula.hpp"
#include "letters/limits.hpp"
#include "letters/node_reader.hpp"

namespace gradstep::letters {
namespace {

using algebra::Term;
using algebra::Terms;
using number::Operation;
using number::Primitive;
using plan::Node;
using plan::NodeId;
using plan::Pattern;

Term total_over(Term index, Term body) {
  return index ? total(index, body) : body;
}

Error without_formula(Span span) {
  return Error("this has no formula in letters", span,
               "it needs numbers, as a predicted class does");
}

}  // namespace

void NodeReader::require_listable(const number::Shape& shape, Span span) const {
  for (const std::size_t length : shape) {
    const std::string name = symbols_.structure.size_letter(length);
    if (name.empty()) continue;
    throw Error(
        fmt::format("this is worked entry by entry, so its size cannot be the letter {}", name),
        span, "give the letters sizes that are whole numbers, as in x[3]");
  }
  if (number::size_of(shape) > max_listed_entries) {
    throw Error(fmt::format("a formula may list at most {} entries", max_listed_entries), span);
  }
}

Terms NodeReader::entries_of(NodeId id) {
  require_listable(graph_[id].shape, graph_[id].span);
  const number::Shape shape = number::without_ones(graph_[id].shape);
  Terms entries;
  for (std::size_t entry = 0; entry < graph_.size(id); ++entry) {
    Terms indices(shape.size());
    for (std::size_t i = shape.size(), rest = entry; i-- > 0; rest /= shape[i]) {
      indices[i] = algebra_.number(static_cast<unsigned>(rest % shape[i] + 1));
    }
    entries.push_back(at(id, indices));
  }
  return entries;
}

Term NodeReader::from_entries(const Terms& entries, NodeId like) {
  return from_entries(entries, graph_[like].shape, graph_[like].span);
}

Term NodeReader::from_entries(const Terms& entries, const number::Shape& shape, Span span) {
  require_listable(shape, span);
  const Terms axes = axes_of(shape);
  const number::Shape lengths = number::without_ones(shape);
  Terms level = entries;
  for (std::size_t i = axes.size(); i-- > 0;) {
    Terms lists;
    const auto length = static_cast<std::ptrdiff_t>(lengths[i]);
    for (auto first = level.begin(); first != level.end(); first += length) {
      lists.push_back(list(axes[i], Terms(first, first + length)));
    }
    level = std::move(lists);
  }
  return level[0];
}

Term NodeReader::reshaped(NodeId id, const number::Shape& shape, Terms indices) {
  std::erase(indices, Term());
  if (number::without_ones(graph_[id].shape) == number::without_ones(shape)) return at(id, indices);
  return reindexed(from_entries(entries_of(id), shape, graph_[id].span), axes_of(shape), indices);
}

Term NodeReader::elementwise(const Node& node) {
  const Term a = read(node.inputs[0]);
  const Term b = read(node.inputs.back());
  switch (node.task.operation) {
    case Operation::Identity: return a;
    case Operation::Negate: return -a;
    case Operation::Square: return power(a, 2);
    case Operation::Add: return a + b;
    case Operation::Subtract: return a - b;
    case Operation::Multiply: return a * b;
    case Operation::Ratio: return algebra_.call("ratio", {a, b});
    case Operation::Power: return algebra_.call("^", {a, b});
    case Operation::Less: return algebra_.call("<", {a, b});
    case Operation::LessEqual: return algebra_.call("<=", {a, b});
    case Operation::Equal: return algebra_.call("==", {a, b});
    case Operation::NotEqual: return algebra_.call("!=", {a, b});
    case Operation::Divide: break;
    default: {
      const formula::Expr spelling = explain::spelling_of(node.task.operation);
      if (!spelling) throw without_formula(node.span);
      return algebra_.call(spelling->text, node.inputs.size() == 1 ? Terms{a} : Terms{a, b});
    }
  }
  // A mean divides a sum by the number of its terms, which here is a stand-in for their sizes.
  const Node& sum = graph_[node.inputs[0]];
  if (!sum.is(Primitive::ScatterAdd) ||
      !b.is(static_cast<int>(graph_.size(sum.inputs[0]) / sum.size()))) {
    return a / b;
  }
  symbols_.style.means = true;
  const number::Shape& shape = graph_[sum.inputs[0]].shape;
  if (sum.pattern == Pattern::PerRow) return a / symbols_.size(shape.back());
  if (sum.pattern == Pattern::PerColumn) return a / symbols_.size(shape.front());
  if (sum.pattern != Pattern::Whole) return a / b;
  Terms sizes;
  for (const std::size_t length : shape) sizes.push_back(symbols_.size(length));
  return a / algebra_.product(sizes);
}

Term NodeReader::gathered(NodeId id) {
  const Node& node = graph_[id];
  const NodeId x = node.inputs[0];
  const Terms axes = axes_of(node.shape);
  if (node.pattern == Pattern::Whole) return read(x);
  if (node.pattern == Pattern::Transpose) return at(x, Terms(axes.rbegin(), axes.rend()));
  if (node.pattern != Pattern::Other && node.shape.size() == 2) {
    if (graph_.size(x) == 1) return read(x);
    return at(x, {node.pattern == Pattern::PerRow ? axes.front() : axes.back()});
  }
  const Terms source = entries_of(x);
  Terms entries;
  for (const std::int32_t place : node.task.table) {
    entries.push_back(place == plan::none ? algebra_.number(0) : source[place]);
  }
  return from_entries(entries, id);
}

Term NodeReader::scattered(NodeId id) {
  const Node& node = graph_[id];
  const NodeId x = node.inputs[0];
  const number::Shape& shape = graph_[x].shape;
  if (node.pattern == Pattern::Whole) {
    const Terms inner = axes_of(shape, first_inner);
    return total(inner, at(x, inner));
  }
  if ((node.pattern == Pattern::PerRow || node.pattern == Pattern::PerColumn) &&
      shape.size() == 2) {
    const bool by_row = node.pattern == Pattern::PerRow;
    const Term kept = axis(1, shape[by_row ? 0 : 1]);
    const Term inner = axis(first_inner, shape[by_row ? 1 : 0]);
    return total_over(inner, at(x, by_row ? Terms{kept, inner} : Terms{inner, kept}));
  }
  const Terms source = entries_of(x);
  Terms entries(node.size(), algebra_.number(0));
  for (std::size_t i = 0; i < source.size(); ++i) {
    const std::int32_t place = node.task.table[i];
    if (place != plan::none) entries[place] = entries[place] + source[i];
  }
  return from_entries(entries, id);
}

Term NodeReader::extreme(NodeId id) {
  const Node& node = graph_[id];
  const NodeId x = node.inputs[0];
  const std::string function = node.task.operation == Operation::Max ? "max" : "min";
  if (node.task.columns == 1) return reshaped(x, node.shape, axes_of(node.shape));
  // The slope of max is taken pair by pair, which would split a tie of three unevenly. Only numbers
  // can tie, and there the mean of the winners has the same value and the right slope.
  const bool splits_ties =
      symbols_.structure.kinks.ties == number::Ties::Split && symbols_.structure.letters.empty();
  if (node.size() == 1 && !splits_ties) return algebra_.call(function, {whole(x)});
  const Term row = axis(1, node.task.rows), column = axis(first_inner, node.task.columns);
  const Term entry = reshaped(x, {node.task.rows, node.task.columns}, {row, column});
  Term by_row = algebra_.call(function, {algebra::whole(column, entry)});
  if (splits_ties) {
    const Term wins = algebra_.call("==", {entry, by_row});
    by_row = total_over(column, wins * entry) / total_over(column, wins);
  }
  if (number::without_ones(node.shape).size() <= 1) return by_row;
  Terms entries;
  for (unsigned i = 1; i <= node.task.rows; ++i)
    entries.push_back(reindexed(by_row, {row}, {algebra_.number(i)}));
  return from_entries(entries, id);
}

/// A sample's value out of the table of all samples, which the kernel is given transposed.
Term NodeReader::loaded(NodeId id) {
  const Node& node = graph_[id];
  const NodeId table = node.size() == 1 ? node.inputs[0] : graph_[node.inputs[0]].inputs[0];
  const auto of_sample = [&](Term sample) {
    Terms indices = axes_of(node.shape);
    number::Shape shape = node.shape;
    indices.insert(indices.begin(), sample);
    shape.insert(shape.begin(), node.task.columns);
    return reshaped(table, shape, indices);
  };
  const std::size_t count = symbols_.plan.count(node.samples);
  if (count == node.task.columns) return of_sample(sample_of(id));
  Terms batch;
  for (unsigned i = 1; i <= count; ++i) {
    batch.push_back(of_sample(symbols_.batch_start().name.entry + algebra_.number(i)));
  }
  return count == 1 ? batch[0] : list(sample_of(id), batch);
}

Term NodeReader::kernel(NodeId id) {
  const Node& node = graph_[id];
  if (node.op != plan::Op::Kernel) throw without_formula(node.span);
  const number::Task& task = node.task;
  const NodeId x = node.inputs[0];
  const Term row = task.rows > 1 ? axis(1, task.rows) : Term();
  const Term column = task.columns > 1 ? axis(row ? 2 : 1, task.columns) : Term();
  // The product of a matrix, which `left` gives at an inner index, and the second operand.
  const auto times_second = [&](std::size_t length, const std::function<Term(Term)>& left) {
    const Term inner = axis(first_inner, length);
    const Term first = left(inner);
    Term product = total_over(
        inner, first * reshaped(node.inputs[1], {length, task.columns}, {inner, column}));
    if (number::without_ones(node.shape) == number::without_ones({task.rows, task.columns}))
      return product;
    Terms entries;
    for (unsigned i = 0; i < node.size(); ++i) {
      const auto columns = static_cast<unsigned>(task.columns);
      const Term in_row =
          row ? reindexed(product, {row}, {algebra_.number(i / columns + 1)}) : product;
      entries.push_back(column ? reindexed(in_row, {column}, {algebra_.number(i % columns + 1)})
                               : in_row);
    }
    return from_entries(entries, id);
  };
  switch (task.primitive) {
    case Primitive::Elementwise: return elementwise(node);
    case Primitive::MatMul:
      return times_second(task.inner, [&](Term k) {
        return reshaped(x, {task.rows, task.inner}, {row, k});
      });
    case Primitive::Solve:
      return times_second(task.rows, [&](Term k) {
        return k ? algebra_.call("inverse", {whole(x), row, k}) : power(read(x), -1);
      });
    case Primitive::Determinant: return row ? algebra_.call("det", {whole(x)}) : read(x);
    case Primitive::Gather: return gathered(id);
    case Primitive::ScatterAdd: return scattered(id);
    case Primitive::RowExtreme: return extreme(id);
    case Primitive::OneHot:
      return node.size() == 1 ? algebra_.number(1) : delta(axis(1, node.size()), read(x));
    case Primitive::LoadSamples: return loaded(id);
    case Primitive::SumSamples: return total_over(sample_of(x), read(x));
    case Primitive::StoreSamples: return tensor(x).at(axes_of(node.shape));
    default: throw without_formula(node.span);
  }
}

}  // namespace gradstep::letters
