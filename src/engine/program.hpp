// A plan's nodes as flat lists of kernel calls over one array of numbers.
#pragma once

#include <cstddef>
#include <vector>

#include "plan/plan.hpp"

namespace gradstep::engine {

/// Offsets are into the machine's memory.
struct Instruction {
  plan::NodeId node = plan::none;
  number::Task task;
  std::size_t out = 0;
  std::size_t a = 0;
  std::size_t b = 0;
};

/// Instructions that run once, or once for each block of a set of samples. Samples never interact
/// within a stage; sums over them become usable in the next.
struct Stage {
  plan::Samples samples = plan::Samples::None;
  std::vector<Instruction> instructions;
};

struct Program {
  /// Literals and the problem's numbers, which are copied in.
  std::vector<plan::NodeId> inputs;
  /// What no step changes, so that it is computed once a run.
  std::vector<Instruction> constants;
  std::vector<Stage> stages;
};

/// Gives each node one place in memory, which all the programs of a plan share.
class Compiler {
 public:
  explicit Compiler(const plan::Plan& plan);

  /// Only what the targets need.
  Program compile(const std::vector<plan::NodeId>& targets);

  std::size_t place_of(plan::NodeId node);
  std::size_t memory_size() const { return memory_size_; }
  /// The most samples in a block: few enough that a block's values stay in the cache.
  std::size_t block_size() const { return block_size_; }

 private:
  std::vector<plan::NodeId> operands_of(plan::NodeId node) const;
  std::vector<plan::NodeId> ancestors(std::vector<plan::NodeId> nodes, bool by_sample_only) const;
  void emit(plan::NodeId id, std::vector<Instruction>& instructions);

  const plan::Plan& plan_;
  const plan::Graph& graph_;
  std::size_t block_size_ = 1;
  std::size_t memory_size_ = 0;
  std::vector<std::size_t> places_;
};

/// About how many operations on single numbers it takes to compute the targets once.
double work_of(const plan::Plan& plan, const std::vector<plan::NodeId>& targets,
               bool with_constants);

std::size_t count_of(const plan::Schedule& schedule, plan::Samples samples);

}  // namespace gradstep::engine
