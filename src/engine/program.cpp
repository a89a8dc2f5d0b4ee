#include "engine/program.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "plan/algebra.hpp"

namespace gradstep::engine {
namespace {

using number::Operation;
using number::Primitive;
using plan::Node;
using plan::NodeId;
using plan::Op;
using plan::Samples;

constexpr std::size_t unplaced = SIZE_MAX;
constexpr std::size_t entries_in_cache = 1 << 16;
constexpr std::size_t largest_block = 256;

bool leaves_samples(const Node& node) {
  return node.is(Primitive::SumSamples) || node.is(Primitive::StoreSamples);
}

/// The product under a sum over samples, where one kernel can do both; else the node itself.
NodeId fused(const plan::Graph& graph, NodeId id) {
  if (!graph[id].is(Primitive::SumSamples)) return id;
  const NodeId summed = graph.holder_of(graph[id].inputs[0]);
  const Node& product = graph[summed];
  const bool both_vary = product.task.a.by_sample && product.task.b.by_sample;
  return product.is(Primitive::MatMul) && both_vary ? summed : id;
}

/// A matrix product reads a transposed operand in place.
bool is_read_transposed(const plan::Graph& graph, const Node& user, NodeId operand) {
  if (!user.is(Primitive::MatMul)) return false;
  const bool is_left = operand == user.inputs[0];
  const number::Shape used = {is_left ? user.task.rows : user.task.inner,
                              is_left ? user.task.inner : user.task.columns};
  const Node& holder = graph[graph.holder_of(operand)];
  return holder.pattern == plan::Pattern::Transpose && holder.shape == used &&
         user.inputs[0] != user.inputs[1];
}

}  // namespace

std::size_t count_of(const plan::Schedule& schedule, Samples samples) {
  switch (samples) {
    case Samples::Batch: return schedule.batch_size;
    case Samples::Train: return schedule.samples;
    case Samples::Test: return schedule.test_samples;
    default: return 1;
  }
}

double work_of(const plan::Plan& plan, const std::vector<NodeId>& targets, bool with_constants) {
  const std::vector<bool> needed = plan.graph.needed_for(targets);
  double work = 0;
  for (std::size_t id = 0; id < needed.size(); ++id) {
    const Node& node = plan.graph[static_cast<NodeId>(id)];
    if (!needed[id] || node.op != Op::Kernel || (node.constant && !with_constants)) continue;
    const number::Task& task = node.task;
    const bool eliminates = node.is(Primitive::Solve) || node.is(Primitive::Determinant);
    const std::size_t each = eliminates ? task.rows * task.rows * (task.rows + task.columns)
                                        : std::max(task.entries * task.inner, task.table.size());
    work += static_cast<double>(each) * static_cast<double>(count_of(plan.schedule, node.samples));
  }
  return work;
}

Compiler::Compiler(const plan::Plan& plan)
    : plan_(plan), graph_(plan.graph), places_(plan.graph.size(), unplaced) {
  // Only the update counts, so that the order of a sum does not depend on what is printed.
  std::vector<NodeId> update;
  for (const plan::Variable& variable : plan.variables) {
    if (variable.next != plan::none) update.push_back(variable.next);
  }
  for (const plan::Question& question : plan.questions) {
    if (!plan.rule) update.push_back(graph_.equations[question.equation].reference);
  }
  std::size_t entries = 1;
  for (const NodeId id : ancestors(update, false)) {
    if (graph_[id].samples != Samples::None) entries += graph_.size(id);
  }
  block_size_ =
      std::clamp<std::size_t>(std::bit_floor(entries_in_cache / entries), 1, largest_block);
}

std::size_t Compiler::place_of(NodeId node) {
  const NodeId holder = graph_.holder_of(node);
  if (places_[holder] == unplaced) {
    places_[holder] = memory_size_;
    memory_size_ += graph_.size(holder) *
                    std::min(block_size_, count_of(plan_.schedule, graph_[holder].samples));
  }
  return places_[holder];
}

/// The nodes whose memory a node's instruction reads.
std::vector<NodeId> Compiler::operands_of(NodeId node) const {
  const Node& computed = graph_[fused(graph_, node)];
  std::vector<NodeId> operands;
  for (const NodeId input : computed.inputs) {
    const NodeId holder = graph_.holder_of(input);
    const bool in_place = is_read_transposed(graph_, computed, input);
    operands.push_back(in_place ? graph_.holder_of(graph_[holder].inputs[0]) : holder);
  }
  return operands;
}

/// The nodes and all that they read, in an order in which they can be computed.
std::vector<NodeId> Compiler::ancestors(std::vector<NodeId> nodes, bool by_sample_only) const {
  std::vector<bool> seen(graph_.size());
  std::vector<NodeId> found;
  while (!nodes.empty()) {
    const NodeId id = graph_.holder_of(nodes.back());
    nodes.pop_back();
    if (seen[id]) continue;
    seen[id] = true;
    found.push_back(id);
    for (const NodeId operand : operands_of(id)) {
      if (!by_sample_only || graph_[operand].samples != Samples::None) nodes.push_back(operand);
    }
  }
  std::ranges::sort(found);
  return found;
}

void Compiler::emit(NodeId id, std::vector<Instruction>& instructions) {
  const Node& node = graph_[fused(graph_, id)];
  const std::vector<NodeId> operands = operands_of(id);
  if (node.op == Op::Concat) {
    std::size_t first = 0;
    for (const NodeId part : operands) {
      const number::Task copy{.a = {.by_sample = graph_[part].samples != Samples::None},
                              .entries = graph_.size(part),
                              .first_entry = first};
      instructions.push_back({id, copy, place_of(id), place_of(part), place_of(part)});
      first += copy.entries;
    }
    return;
  }
  number::Task task = node.task;
  if (node.is(Primitive::MatMul)) {
    task.a.transposed = is_read_transposed(graph_, node, node.inputs[0]);
    task.b.transposed = is_read_transposed(graph_, node, node.inputs[1]);
    if (fused(graph_, id) != id) task.primitive = Primitive::MatMulSumSamples;
  }
  if (node.is(Operation::Power) && plan::is_literal(graph_, operands[1], 2)) {
    task.operation = Operation::Square;
  }
  instructions.push_back(
      {id, task, place_of(id), place_of(operands.front()), place_of(operands.back())});
}

Program Compiler::compile(const std::vector<NodeId>& targets) {
  // A node's level counts the sums over samples on the way to it. Each level runs its shared
  // instructions, then one stage for each set of samples that the next level sums over.
  Program program;
  std::vector<std::size_t> levels(graph_.size());
  std::map<std::pair<std::size_t, Samples>, std::vector<NodeId>> stages;
  for (const NodeId id : ancestors(targets, false)) {
    const Node& node = graph_[id];
    for (const NodeId operand : operands_of(id)) levels[id] = std::max(levels[id], levels[operand]);
    if (node.inputs.empty()) {
      place_of(id);
      if (node.op != Op::Variable) program.inputs.push_back(id);
    } else if (node.constant) {
      emit(id, program.constants);
    } else if (leaves_samples(node)) {
      stages[{levels[id]++, graph_[node.inputs[0]].samples}].push_back(id);
    } else if (node.samples == Samples::None) {
      stages[{levels[id], Samples::None}].push_back(id);
    }
  }
  for (const auto& [key, nodes] : stages) {
    Stage& stage = program.stages.emplace_back(Stage{key.second});
    for (const NodeId id : key.second == Samples::None ? nodes : ancestors(nodes, true)) {
      emit(id, stage.instructions);
    }
  }
  return program;
}

}  // namespace gradstep::engine
