#include "plan/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "plan/limits.hpp"

namespace gradstep::plan {

using number::Real;
using number::size_of;
using number::Task;

formula::Expr placeholder(std::size_t argument) {
  return formula::name('#' + std::to_string(argument));
}

std::optional<std::size_t> placeholder_in(const formula::Expr& look) {
  if (look->kind != formula::Kind::Name || !look->text.starts_with('#')) return std::nullopt;
  std::size_t argument = 0;
  std::from_chars(look->text.data() + 1, look->text.data() + look->text.size(), argument);
  return argument;
}

void check_size(const Shape& shape, Span where) {
  if (size_of(shape) <= number::max_entries) return;
  throw Error(fmt::format("this makes {}, and the limit is {} entries", number::describe(shape),
                          number::max_entries),
              where);
}

EquationId Graph::equation_of(NodeId id) const {
  while (nodes_[id].op == Op::View) id = nodes_[id].inputs[0];
  return nodes_[id].op == Op::Reference ? static_cast<EquationId>(nodes_[id].index) : none;
}

std::vector<NodeId> Graph::operands(NodeId id) const {
  const Node& node = nodes_[id];
  if (node.op == Op::Reference) return {};
  if (node.op != Op::Call) return node.inputs;
  const Call& called = call_of(id);
  return called.has_own_derivative() ? called.args : std::vector{called.shown};
}

const Real* Graph::literal_of(NodeId id) const {
  const Node& node = nodes_[id];
  return node.op == Op::Literal && node.shape.empty() ? &literals[node.index] : nullptr;
}

std::vector<bool> Graph::needed_for(const std::vector<NodeId>& targets) const {
  std::vector<bool> needed(nodes_.size());
  std::vector<NodeId> pending = targets;
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (needed[id]) continue;
    needed[id] = true;
    pending.insert(pending.end(), nodes_[id].inputs.begin(), nodes_[id].inputs.end());
  }
  return needed;
}

NodeId Graph::add(Node node) {
  check_size(node.shape, here);
  if (node.op == Op::Kernel || node.op == Op::Concat) entries_ += node.size();
  if (nodes_.size() >= max_nodes || entries_ > max_total_entries) {
    throw Error(fmt::format("the problem is too large: the limits are {} operations and {} entries",
                            max_nodes, max_total_entries),
                here);
  }
  const bool leaves_samples = node.is(Primitive::SumSamples) || node.is(Primitive::StoreSamples);
  for (const NodeId input : node.inputs) {
    node.constant = node.constant && nodes_[input].constant;
    if (!leaves_samples) node.samples = std::max(node.samples, nodes_[input].samples);
  }
  node.constant = node.constant && node.samples == Samples::None;
  node.span = here;
  const bool stands_in = node.op == Op::Reference || node.op == Op::Call || node.op == Op::View;
  node.holder = stands_in ? holder_of(node.inputs[0]) : static_cast<NodeId>(nodes_.size());
  nodes_.push_back(std::move(node));
  return static_cast<NodeId>(nodes_.size() - 1);
}

NodeId Graph::literal(const std::string& decimal) {
  try {
    literals.push_back(Real::parse(decimal));
  } catch (const number::MathError& failure) {
    throw Error(failure.what(), here);
  }
  return add({.op = Op::Literal, .index = literals.size() - 1, .text = decimal});
}

NodeId Graph::literal(Shape shape, const std::vector<Real>& entries) {
  const std::size_t first = literals.size();
  literals.insert(literals.end(), entries.begin(), entries.end());
  return add({.op = Op::Literal, .shape = std::move(shape), .index = first});
}

NodeId Graph::counting(std::int64_t first, std::size_t length) {
  check_size({length}, here);
  std::vector<Real> entries;
  for (std::size_t i = 0; i < length; ++i) entries.emplace_back(first++);
  return literal({length}, entries);
}

NodeId Graph::input(Op op, Shape shape, std::size_t index) {
  return add({.op = op, .shape = std::move(shape), .index = index, .constant = op != Op::Variable});
}

NodeId Graph::view(NodeId x, Shape shape) {
  if (nodes_[x].shape == shape) return x;
  return add({.op = Op::View, .shape = std::move(shape), .inputs = {x}});
}

NodeId Graph::concat(std::vector<NodeId> parts, Shape shape) {
  if (parts.size() == 1) return view(parts[0], std::move(shape));
  return add({.op = Op::Concat, .shape = std::move(shape), .inputs = std::move(parts)});
}

NodeId Graph::call(NodeId computed, Call called) {
  if (called.shown == none) called.shown = computed;
  calls_.push_back(std::move(called));
  return add({.op = Op::Call,
              .shape = nodes_[computed].shape,
              .inputs = {computed},
              .index = calls_.size() - 1});
}

NodeId Graph::kernel(Task task, std::vector<NodeId> inputs, Shape shape, Pattern pattern) {
  task.entries = size_of(shape);
  task.a.by_sample = nodes_[inputs.front()].samples != Samples::None;
  task.b.by_sample = inputs.size() > 1 && nodes_[inputs.back()].samples != Samples::None;
  return add(
      {.shape = std::move(shape), .inputs = std::move(inputs), .task = task, .pattern = pattern});
}

NodeId Graph::elementwise(Operation operation, NodeId a, NodeId b) {
  if (b == none) return kernel({.operation = operation}, {a}, nodes_[a].shape);
  const auto weight = [&](NodeId x) { return std::pair(size(x), nodes_[x].shape.size()); };
  const Shape& shape = nodes_[weight(b) > weight(a) ? b : a].shape;
  return kernel({.operation = operation,
                 .a = {.by_entry = size(a) == size_of(shape)},
                 .b = {.by_entry = size(b) == size_of(shape)}},
                {a, b}, shape);
}

NodeId Graph::matmul(NodeId a, NodeId b, std::size_t rows, std::size_t inner, Shape shape) {
  const std::size_t columns = size_of(shape) / rows;
  return kernel({.primitive = Primitive::MatMul, .rows = rows, .inner = inner, .columns = columns},
                {a, b}, std::move(shape));
}

NodeId Graph::reindex(Primitive primitive, NodeId x, std::vector<std::int32_t> table, Shape shape,
                      Pattern pattern) {
  entries_ += table.size() / 2;
  tables_.push_back(std::move(table));
  return kernel({.primitive = primitive, .table = tables_.back()}, {x}, std::move(shape), pattern);
}

NodeId Graph::gather(NodeId x, std::vector<std::int32_t> table, Shape shape, Pattern pattern) {
  return reindex(Primitive::Gather, x, std::move(table), std::move(shape), pattern);
}

NodeId Graph::scatter_add(NodeId x, std::vector<std::int32_t> table, Shape shape, Pattern pattern) {
  return reindex(Primitive::ScatterAdd, x, std::move(table), std::move(shape), pattern);
}

NodeId Graph::load_samples(NodeId table, Samples samples) {
  const Shape& whole = nodes_[table].shape;
  const Shape shape(whole.begin() + 1, whole.end());
  const std::size_t count = whole[0];
  const std::size_t entries = size_of(shape);
  // The kernel wants the samples innermost.
  std::vector<std::int32_t> turned;
  turned.reserve(count * entries);
  for (std::size_t entry = 0; entry < entries; ++entry) {
    for (std::size_t sample = 0; sample < count; ++sample) {
      turned.push_back(static_cast<std::int32_t>(sample * entries + entry));
    }
  }
  const NodeId store = entries == 1 ? table : gather(table, std::move(turned), {entries, count});
  return add({.shape = shape,
              .inputs = {store},
              .task = {.primitive = Primitive::LoadSamples, .entries = entries, .columns = count},
              .samples = samples});
}

NodeId Graph::stack_samples(NodeId x, std::size_t count, const Shape& shape_of_one) {
  Shape shape = shape_of_one;
  shape.insert(shape.begin(), count);
  const NodeId id = kernel({.primitive = Primitive::StoreSamples, .rows = count}, {x}, shape);
  nodes_[id].task.entries = size(x);
  return id;
}

NodeId Graph::spread(NodeId x, Samples samples) {
  if (samples == Samples::None || nodes_[x].samples != Samples::None) return x;
  return add({.shape = nodes_[x].shape,
              .inputs = {x},
              .task = {.operation = Operation::Identity, .entries = size(x)},
              .samples = samples});
}

NodeId Graph::sum_samples(NodeId x) {
  return kernel({.primitive = Primitive::SumSamples}, {x}, nodes_[x].shape);
}

NodeId Graph::rewritten(NodeId root, const std::function<NodeId(NodeId)>& replacement) {
  std::map<NodeId, NodeId> done;
  const std::function<NodeId(NodeId)> rewrite = [&](NodeId id) {
    if (const auto known = done.find(id); known != done.end()) return known->second;
    Node node = nodes_[id];
    bool is_changed = false;
    const auto renew = [&](NodeId& part) {
      const NodeId old = std::exchange(part, rewrite(part));
      is_changed = is_changed || part != old;
    };
    if (node.op != Op::Reference) std::ranges::for_each(node.inputs, renew);
    if (node.op == Op::Call) {
      Call called = call_of(id);
      std::ranges::for_each(called.args, renew);
      renew(called.shown);
      if (is_changed) calls_.push_back(std::move(called));
      node.index = calls_.size() - 1;
    }
    const NodeId result = replacement(is_changed ? add(std::move(node)) : id);
    return done[id] = spread(view(result, nodes_[id].shape), nodes_[id].samples);
  };
  return rewrite(root);
}

NodeId Graph::define(Equation equation, NodeId value) {
  const auto id = static_cast<EquationId>(equations.size());
  std::set<NodeId> seen;
  for (std::vector<NodeId> pending = {equation.definition}; !pending.empty();) {
    const NodeId at = pending.back();
    pending.pop_back();
    if (!seen.insert(at).second) continue;
    if (nodes_[at].op == Op::Reference) equation.uses.push_back(equation_of(at));
    for (const NodeId operand : operands(at)) pending.push_back(operand);
  }
  for (std::vector<NodeId> pending = {value, equation.definition}; !pending.empty();) {
    Node& node = nodes_[pending.back()];
    pending.pop_back();
    if (node.owner != none) continue;
    node.owner = id;
    pending.insert(pending.end(), node.inputs.begin(), node.inputs.end());
  }
  for (const NodeId shown : seen) {
    if (nodes_[shown].owner == none) nodes_[shown].owner = id;
  }
  equation.reference = add({.op = Op::Reference,
                            .shape = nodes_[equation.definition].shape,
                            .inputs = {value},
                            .index = equations.size(),
                            .owner = id});
  equations.push_back(std::move(equation));
  return equations.back().reference;
}

NodeId Graph::between(NodeId x, const std::string& least, const std::string& most) {
  return elementwise(Operation::Multiply, elementwise(Operation::LessEqual, literal(least), x),
                     elementwise(Operation::LessEqual, x, literal(most)));
}

NodeId Graph::require(NodeId condition, Error error) {
  const NodeId check = elementwise(Operation::Divide, literal(1), condition);
  failures.emplace(check, std::move(error));
  return check;
}

}  // namespace gradstep::plan
