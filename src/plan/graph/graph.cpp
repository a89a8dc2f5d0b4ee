// Adding nodes and equations, within the limits, and recording which equations each one uses.
#include "plan/graph/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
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
  return as_whole(std::string_view(look->text).substr(1));
}

void check_size(const Shape& shape, Span where) {
  if (size_of(shape) <= number::max_entries) return;
  throw Error(fmt::format("this makes {}, and the limit is {} entries", number::describe(shape),
                          number::max_entries),
              where);
}

EquationId Graph::equation_of(NodeId id) const {
  while (nodes_[id]->op == Op::View) id = nodes_[id]->inputs[0];
  return nodes_[id]->op == Op::Reference ? static_cast<EquationId>(nodes_[id]->index) : none;
}

NodeIds Graph::operands(NodeId id) const {
  const Node& node = *nodes_[id];
  if (node.op == Op::Reference) return {};
  if (node.op != Op::Call) return node.inputs;
  const Call& called = call_of(id);
  return called.has_own_derivative() ? NodeIds(called.args) : NodeIds(&called.shown, 1);
}

const Real* Graph::literal_of(NodeId id) const {
  const Node& node = *nodes_[id];
  return node.op == Op::Literal && node.shape.empty() ? &literals[node.index] : nullptr;
}

std::vector<bool> Graph::needed_for(const std::vector<NodeId>& targets) const {
  std::vector<bool> needed(nodes_.size());
  for (const NodeId target : targets) needed[target] = true;
  for (std::size_t id = nodes_.size(); id-- > 0;) {
    if (!needed[id]) continue;
    for (const NodeId input : nodes_[id]->inputs) needed[input] = true;
  }
  return needed;
}

template <class Item>
std::span<Item> Graph::kept(std::span<const Item> items) {
  Item* copy = std::pmr::polymorphic_allocator<Item>(&arena_).allocate(items.size());
  std::ranges::copy(items, copy);
  return {copy, items.size()};
}

const Shape& Graph::kept(const Shape& shape) {
  return *shapes_.insert(shape).first;
}

NodeId Graph::add(Node node) {
  node.entries = size_of(node.shape);
  if (node.entries > number::max_entries) check_size(node.shape, here);
  if (node.op == Op::Kernel || node.op == Op::Concat) entries_ += node.size();
  if (nodes_.size() >= max_nodes || entries_ > max_total_entries) {
    throw Error(fmt::format("the problem is too large: the limits are {} operations and {} entries",
                            max_nodes, max_total_entries),
                here);
  }

  for (const NodeId input : node.inputs) {
    node.constant = node.constant && nodes_[input]->constant;
    if (!node.leaves_samples()) node.samples = std::max(node.samples, nodes_[input]->samples);
  }
  node.constant = node.constant && node.samples == Samples::None;
  node.span = here;
  const bool stands_in = node.op == Op::Reference || node.op == Op::Call || node.op == Op::View;
  node.holder = stands_in ? holder_of(node.inputs[0]) : static_cast<NodeId>(nodes_.size());
  nodes_.push_back(std::pmr::polymorphic_allocator<>(&arena_).new_object<Node>(node));
  return static_cast<NodeId>(nodes_.size() - 1);
}

NodeId Graph::scalar(Real value, std::string_view text) {
  literals.push_back(std::move(value));
  return add({.op = Op::Literal,
              .shape = kept(Shape{}),
              .index = literals.size() - 1,
              .text = {kept<char>(text).data(), text.size()}});
}

NodeId Graph::literal(std::string_view decimal) {
  try {
    return scalar(Real::parse(decimal), decimal);
  } catch (const number::MathError& failure) {
    throw Error(failure.what(), here);
  }
}

NodeId Graph::literal(std::int64_t whole) {
  return scalar(Real(whole), fmt::format_int(whole).c_str());
}

NodeId Graph::literal(const Shape& shape, const std::vector<Real>& entries) {
  const std::size_t first = literals.size();
  literals.insert(literals.end(), entries.begin(), entries.end());
  return add({.op = Op::Literal, .shape = kept(shape), .index = first});
}

NodeId Graph::counting(std::int64_t first, std::size_t length) {
  check_size({length}, here);
  std::vector<Real> entries;
  for (std::size_t i = 0; i < length; ++i) entries.emplace_back(first++);
  return literal({length}, entries);
}

NodeId Graph::input(Op op, const Shape& shape, std::size_t index) {
  return add({.op = op, .shape = kept(shape), .index = index, .constant = op != Op::Variable});
}

NodeId Graph::view(NodeId x, const Shape& shape) {
  if (nodes_[x]->shape == shape) return x;
  return add({.op = Op::View, .shape = kept(shape), .inputs = kept<NodeId>({&x, 1})});
}

NodeId Graph::concat(const std::vector<NodeId>& parts, const Shape& shape) {
  if (parts.size() == 1) return view(parts[0], shape);
  return add({.op = Op::Concat, .shape = kept(shape), .inputs = kept<NodeId>(parts)});
}

NodeId Graph::call(NodeId computed, Call called) {
  if (called.shown == none) called.shown = computed;
  calls_.push_back(std::move(called));
  return add({.op = Op::Call,
              .shape = nodes_[computed]->shape,
              .inputs = kept<NodeId>({&computed, 1}),
              .index = calls_.size() - 1});
}

NodeId Graph::kernel(Task task, std::initializer_list<NodeId> inputs, const Shape& shape,
                     Pattern pattern) {
  task.entries = size_of(shape);
  task.a.by_sample = nodes_[*inputs.begin()]->samples != Samples::None;
  task.b.by_sample = inputs.size() > 1 && nodes_[*std::rbegin(inputs)]->samples != Samples::None;
  return add(
      {.shape = kept(shape), .inputs = kept<NodeId>(inputs), .task = task, .pattern = pattern});
}

NodeId Graph::elementwise(Operation operation, NodeId a, NodeId b) {
  if (b == none) return kernel({.operation = operation}, {a}, nodes_[a]->shape);
  const auto weight = [&](NodeId x) { return std::pair(size(x), nodes_[x]->shape.size()); };
  const Shape& shape = nodes_[weight(b) > weight(a) ? b : a]->shape;
  return kernel({.operation = operation,
                 .a = {.by_entry = size(a) == size_of(shape)},
                 .b = {.by_entry = size(b) == size_of(shape)}},
                {a, b}, shape);
}

NodeId Graph::matmul(NodeId a, NodeId b, std::size_t rows, std::size_t inner, const Shape& shape) {
  const std::size_t columns = size_of(shape) / rows;
  return kernel({.primitive = Primitive::MatMul, .rows = rows, .inner = inner, .columns = columns},
                {a, b}, shape);
}

NodeId Graph::reindex(Primitive primitive, NodeId x, std::vector<std::int32_t> table,
                      const Shape& shape, Pattern pattern) {
  entries_ += table.size() / 2;
  tables_.push_back(std::move(table));
  return kernel({.primitive = primitive, .table = tables_.back()}, {x}, shape, pattern);
}

NodeId Graph::gather(NodeId x, std::vector<std::int32_t> table, const Shape& shape,
                     Pattern pattern) {
  return reindex(Primitive::Gather, x, std::move(table), shape, pattern);
}

NodeId Graph::scatter_add(NodeId x, std::vector<std::int32_t> table, const Shape& shape,
                          Pattern pattern) {
  return reindex(Primitive::ScatterAdd, x, std::move(table), shape, pattern);
}

NodeId Graph::load_samples(NodeId table, Samples samples) {
  const Shape& whole = nodes_[table]->shape;
  const Shape shape(whole.begin() + 1, whole.end());
  const std::size_t count = whole[0];
  const std::size_t entries = size_of(shape);
  // The kernel wants the samples innermost. All phases share that copy of a data set.
  NodeId store = entries == 1 ? table : none;
  for (NodeId id = table + 1; store == none && id < static_cast<NodeId>(size()); ++id) {
    const Node& earlier = (*this)[id];
    if (!earlier.is(Primitive::LoadSamples) || earlier.task.entries == 1) continue;
    if ((*this)[earlier.inputs[0]].inputs[0] == table) store = earlier.inputs[0];
  }
  if (store == none) store = gather(table, number::transposing(count, entries), {entries, count});
  return add({.shape = kept(shape),
              .inputs = kept<NodeId>({&store, 1}),
              .task = {.primitive = Primitive::LoadSamples, .entries = entries, .columns = count},
              .samples = samples});
}

NodeId Graph::stack_samples(NodeId x, std::size_t count, const Shape& shape_of_one) {
  Shape shape = shape_of_one;
  shape.insert(shape.begin(), count);
  const NodeId id = kernel({.primitive = Primitive::StoreSamples, .rows = count}, {x}, shape);
  nodes_[id]->task.entries = size(x);
  return id;
}

NodeId Graph::spread(NodeId x, Samples samples) {
  if (samples == Samples::None || nodes_[x]->samples != Samples::None) return x;
  return add({.shape = nodes_[x]->shape,
              .inputs = kept<NodeId>({&x, 1}),
              .task = {.operation = Operation::Identity, .entries = size(x)},
              .samples = samples});
}

NodeId Graph::sum_samples(NodeId x) {
  return kernel({.primitive = Primitive::SumSamples}, {x}, nodes_[x]->shape);
}

NodeId Graph::rewritten(NodeId root, const std::function<NodeId(NodeId)>& replacement) {
  std::map<NodeId, NodeId> done;
  const std::function<NodeId(NodeId)> rewrite = [&](NodeId id) {
    if (const auto known = done.find(id); known != done.end()) return known->second;
    Node node = *nodes_[id];
    bool is_changed = false;
    const auto renew = [&](NodeId& part) {
      const NodeId old = std::exchange(part, rewrite(part));
      is_changed = is_changed || part != old;
    };
    if (node.op != Op::Reference) {
      const std::span<NodeId> inputs = kept(node.inputs);
      std::ranges::for_each(inputs, renew);
      node.inputs = inputs;
    }
    if (node.op == Op::Call) {
      Call called = call_of(id);
      std::ranges::for_each(called.args, renew);
      renew(called.shown);
      if (is_changed) calls_.push_back(std::move(called));
      node.index = calls_.size() - 1;
    }
    const NodeId result = replacement(is_changed ? add(node) : id);
    return done[id] = spread(view(result, nodes_[id]->shape), nodes_[id]->samples);
  };
  return rewrite(root);
}

/// Records `owner` as the equation to name if a node under `root` fails, unless it has one already.
void Graph::claim(NodeId root, EquationId owner) {
  for (pending_ = {root}; !pending_.empty();) {
    Node& node = *nodes_[pending_.back()];
    pending_.pop_back();
    if (node.owner != none) continue;
    node.owner = owner;
    for (const NodeId input : node.inputs) pending_.push_back(input);
  }
}

/// The equations that the printed formula at `root` names. Nodes that are only printed get their
/// owner here.
std::vector<EquationId> Graph::named_by(NodeId root, EquationId user) {
  std::vector<EquationId> named;
  last_met_by_.resize(nodes_.size(), none);
  for (pending_ = {root}; !pending_.empty();) {
    const NodeId id = pending_.back();
    pending_.pop_back();
    if (std::exchange(last_met_by_[id], user) == user) continue;
    Node& node = *nodes_[id];
    if (node.owner == none) node.owner = user;
    if (node.op == Op::Reference) named.push_back(equation_of(id));
    for (const NodeId operand : operands(id)) pending_.push_back(operand);
  }
  return named;
}

NodeId Graph::define(Equation equation, NodeId value) {
  const auto id = static_cast<EquationId>(equations.size());
  claim(equation.definition, id);
  claim(value, id);
  equation.uses = named_by(equation.definition, id);
  equation.reference = add({.op = Op::Reference,
                            .shape = nodes_[equation.definition]->shape,
                            .inputs = kept<NodeId>({&value, 1}),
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
