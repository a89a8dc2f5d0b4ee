#include "engine/program.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/memory.hpp"
#include "engine/work.hpp"
#include "plan/graph/algebra.hpp"

namespace gradstep::engine {
namespace {

using number::Operation;
using number::Primitive;
using plan::Node;
using plan::NodeId;
using plan::Op;
using plan::Samples;

constexpr std::size_t doubles_in_line = cache_line / sizeof(double);
constexpr std::size_t entries_in_cache = 1 << 16;

// A step is split if that pays for the threads' meeting, and as far as its sums' copies stay small.
constexpr double least_work_to_split = 2e5;
constexpr double least_certified_work_to_split = 4e3;
constexpr std::size_t largest_split = 16;
constexpr std::size_t most_sums_memory = 1 << 22;
constexpr std::size_t most_certified_sums = 1 << 14;

/// Matrix products take samples 32 at a time. An odd multiple of that spreads the rows of a block
/// over all the sets of the cache.
std::size_t block_size_for(std::size_t entries_per_sample) {
  for (const std::size_t size : {224, 160, 96, 32, 16}) {
    if (size * entries_per_sample <= entries_in_cache) return size;
  }
  return doubles_in_line;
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

std::vector<NodeId> operands_of(const plan::Graph& graph, NodeId node) {
  const Node& computed = graph[fused(graph, node)];
  std::vector<NodeId> operands;
  operands.reserve(computed.inputs.size());
  for (const NodeId input : computed.inputs) {
    const NodeId holder = graph.holder_of(input);
    const bool in_place = is_read_transposed(graph, computed, input);
    operands.push_back(in_place ? graph.holder_of(graph[holder].inputs[0]) : holder);
  }
  return operands;
}

/// Hands out a block's memory. What was freed last is used first, while the cache still holds it.
class Slots {
 public:
  std::size_t take(std::size_t size) {
    std::vector<std::size_t>& free = free_[size];
    if (free.empty()) return std::exchange(end_, end_ + size);
    const std::size_t offset = free.back();
    free.pop_back();
    return offset;
  }
  void give_back(std::size_t offset, std::size_t size) { free_[size].push_back(offset); }
  std::size_t end() const { return end_; }

 private:
  std::map<std::size_t, std::vector<std::size_t>> free_;
  std::size_t end_ = 0;
};

}  // namespace

Compiler::Compiler(const plan::Plan& plan, Numbers numbers)
    : plan_(plan),
      graph_(plan.graph),
      floating_(numbers != Numbers::Certified),
      perturbed_(numbers == Numbers::PerturbedDoubles),
      entries_(plan.graph.size()) {
  if (perturbed_) place_noise();
  if (std::max(plan.schedule.samples, plan.schedule.test_samples) > doubles_in_line) {
    choose_blocks();
  } else {
    block_size_ = doubles_in_line;
  }
}

void Compiler::place_noise() {
  std::vector<NodeId> searches;
  follows_parameters_.resize(graph_.size());
  for (const plan::EquationId parameter : plan_.parameters) {
    follows_parameters_[graph_.holder_of(graph_.equations[parameter].reference)] = true;
  }
  for (NodeId id = 0; id < static_cast<NodeId>(graph_.size()); ++id) {
    const Node& node = graph_[id];
    if (node.is(Primitive::RowWinners)) {
      searches.push_back(id);
    } else if (!node.is(Primitive::OneHot) &&
               !(node.is(Primitive::Elementwise) &&
                 kernels::hazard_of(node.task.operation) >= kernels::Hazard::Comparison)) {
      for (const NodeId input : node.inputs) {
        if (follows_parameters_[input]) follows_parameters_[id] = true;
      }
    }
  }
  keeps_ties_ = graph_.needed_for(searches);
}

/// Only the update counts, so that the order of a sum does not depend on what is printed.
void Compiler::choose_blocks() {
  std::vector<NodeId> update = plan_.next_values();
  for (const plan::Question& question : plan_.questions) {
    if (!plan_.rule) update.push_back(graph_.equations[question.equation].reference);
  }
  std::size_t per_sample = 1;
  std::size_t sums = 1;
  for (const Stage& stage : compile(update).stages) {  // With blocks of one sample, as yet.
    per_sample = std::max(per_sample, stage.block_memory);
    for (const Instruction& instruction : stage.instructions) {
      if (graph_[instruction.node].is(Primitive::SumSamples)) sums += graph_.size(instruction.node);
    }
  }
  block_size_ = floating_ ? block_size_for(per_sample) : doubles_in_line;
  if (work_of(plan_, update, false) >=
      (floating_ ? least_work_to_split : least_certified_work_to_split)) {
    most_parts_ = std::clamp<std::size_t>(
        (floating_ ? most_sums_memory : most_certified_sums) / sums, 1, largest_split);
  }
}

/// Room for so many numbers, such that what follows starts on a cache line too.
std::size_t Compiler::padded(std::size_t size) const {
  return floating_ ? (size + doubles_in_line - 1) / doubles_in_line * doubles_in_line : size;
}

std::size_t Compiler::place_of(NodeId node) {
  const NodeId holder = graph_.holder_of(node);
  std::size_t& place = entries_[holder].place;
  if (place == SIZE_MAX) {
    place = memory_size_;
    memory_size_ += padded(graph_.size(holder));
  }
  return place;
}

Place Compiler::locate(NodeId node) {
  const std::optional<Place>& in_stage = entries_[node].in_stage;
  return in_stage ? *in_stage : Place{Region::Shared, place_of(node)};
}

/// The nodes and all that they read, in an order in which they can be computed.
std::vector<NodeId> Compiler::ancestors(std::vector<NodeId> nodes, bool by_sample_only) {
  ++searches_;
  std::vector<NodeId> found;
  while (!nodes.empty()) {
    const NodeId id = graph_.holder_of(nodes.back());
    nodes.pop_back();
    Entry& entry = entries_[id];
    const std::size_t met_in = std::exchange(entry.search, searches_);
    if (met_in == searches_) continue;
    if (met_in == 0) entry.operands = operands_of(graph_, id);
    found.push_back(id);
    for (const NodeId operand : entry.operands) {
      if (!by_sample_only || graph_[operand].samples != Samples::None) nodes.push_back(operand);
    }
  }
  std::ranges::sort(found);
  return found;
}

void Compiler::emit(NodeId id, std::vector<Instruction>& instructions) {
  const Node& node = graph_[fused(graph_, id)];
  const std::vector<NodeId>& operands = entries_[id].operands;
  const auto add = [&](const number::Task& task, NodeId a, NodeId b) {
    instructions.push_back({id, task, {}, locate(id), locate(a), locate(b)});
    auto& [on_doubles, on_reals] = instructions.back().loops;
    if (perturbed_) {
      on_doubles = kernels::perturbed_kernel_for(task);
      instructions.back().key = kernels::scrambled(id) | 1;
      instructions.back().by_place = !keeps_ties_[id];
      instructions.back().moves_all = follows_parameters_[id];
    } else if (floating_) {
      on_doubles = kernels::kernel_for<double>(task);
    } else {
      on_reals = kernels::kernel_for<number::Real>(task);
    }
  };
  if (node.op == Op::Concat) {
    std::size_t first = 0;
    for (const NodeId part : operands) {
      add({.a = {.by_sample = graph_[part].samples != Samples::None},
           .entries = graph_.size(part),
           .first_entry = first},
          part, part);
      first += graph_.size(part);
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
  add(task, operands.front(), operands.back());
}

/// An operand whose place an entry-wise result can take, which halves its traffic with the cache.
/// A divisor is spared, so that a failure can be traced to its zeros.
NodeId Compiler::overwritten_by(NodeId id) const {
  const Node& node = graph_[id];
  if (!node.is(Primitive::Elementwise)) return plan::none;

  const std::vector<NodeId>& operands = entries_[id].operands;
  for (const NodeId operand : operands) {
    const Entry& read = entries_[operand];
    if (node.divides() && operand == operands.back()) break;
    if (read.in_stage && read.last_reader == id && graph_.size(operand) == node.size()) {
      return operand;
    }
  }
  return plan::none;
}

/// Computes sums and stacks over a set of samples, with all that they need of each sample.
Stage Compiler::sample_stage(Samples samples, const std::vector<NodeId>& results) {
  const std::size_t count = plan_.count(samples);
  const std::size_t lanes = std::min(block_size_, count);
  Stage stage{samples, {}, std::min(most_parts_, (count + block_size_ - 1) / block_size_)};
  const std::vector<NodeId> nodes = ancestors(results, true);
  for (const NodeId id : nodes) {
    for (const NodeId operand : entries_[id].operands) entries_[operand].last_reader = id;
  }
  Slots slots;
  const auto room_for = [&](NodeId id) {
    return lanes == 1 ? graph_.size(id) : padded(graph_.size(id) * lanes);
  };
  for (const NodeId id : nodes) {
    const NodeId replaced = overwritten_by(id);
    if (replaced != plan::none) {
      entries_[id].in_stage = entries_[replaced].in_stage;
    } else if (graph_[id].samples != Samples::None) {
      entries_[id].in_stage = {Region::Block, slots.take(room_for(id))};
    } else if (stage.parts > 1 && graph_[id].is(Primitive::SumSamples)) {
      entries_[id].in_stage = {Region::Sums, stage.sums_memory};
      stage.totals.push_back({stage.sums_memory, place_of(id), graph_.size(id)});
      stage.sums_memory += padded(graph_.size(id));
    }
    emit(id, stage.instructions);
    for (const NodeId operand : entries_[id].operands) {
      Entry& read = entries_[operand];
      if (read.last_reader != id || !read.in_stage) continue;
      if (operand != replaced) slots.give_back(read.in_stage->offset, room_for(operand));
      read.in_stage.reset();
    }
  }
  for (const NodeId id : results) entries_[id].in_stage.reset();
  stage.block_memory = slots.end();
  return stage;
}

Program Compiler::compile(const std::vector<NodeId>& targets) {
  // A node's level counts the sums over samples on the way to it. Each level runs its shared
  // instructions, then one stage for each set of samples that the next level sums over.
  Program program;
  std::map<std::pair<std::size_t, Samples>, std::vector<NodeId>> stages;
  for (const NodeId id : ancestors(targets, false)) {
    const Node& node = graph_[id];
    std::size_t& level = entries_[id].level;
    level = 0;
    for (const NodeId operand : entries_[id].operands) {
      level = std::max(level, entries_[operand].level);
    }
    if (node.inputs.empty()) {
      place_of(id);
      if (node.op != Op::Variable) program.inputs.push_back(id);
    } else if (node.constant) {
      emit(id, program.constants);
    } else if (node.leaves_samples()) {
      stages[{level++, graph_[node.inputs[0]].samples}].push_back(id);
    } else if (node.samples == Samples::None) {
      stages[{level, Samples::None}].push_back(id);
    }
  }
  for (const auto& [key, nodes] : stages) {
    if (key.second != Samples::None) {
      program.stages.push_back(sample_stage(key.second, nodes));
      continue;
    }
    std::vector<Instruction>& instructions = program.stages.emplace_back().instructions;
    instructions.reserve(nodes.size());
    for (const NodeId id : nodes) emit(id, instructions);
  }
  return program;
}

}  // namespace gradstep::engine
