// A plan's nodes as flat lists of kernel calls over preallocated numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include "kernels/kernels.hpp"
#include "plan/plan.hpp"

namespace gradstep::engine {

/// What a program computes with.
enum class Numbers : std::uint8_t { Certified, Doubles, PerturbedDoubles };

enum class Region : std::uint8_t {
  Shared,  ///< What all samples share. Each such node keeps one place for the whole run.
  Block,   ///< The values of the samples in hand. Each thread has its own.
  Sums,    ///< One part's sums over its samples, where a stage is split.
};

struct Place {
  Region region = Region::Shared;
  std::size_t offset = 0;
};

struct Instruction {
  plan::NodeId node = plan::none;
  number::Task task;
  /// Only the one for the program's kind of number is set.
  std::tuple<kernels::Kernel<double>, kernels::Kernel<number::Real>> loops;
  Place out;
  Place a;
  Place b;
  std::uint64_t key = 0;  ///< Odd, and different for each node: it varies the noise.
  bool by_place = true;   ///< This and the next are as in kernels::Noise.
  bool moves_all = false;
};

/// Adds the parts' sums at `offset` in their region into the shared `place`.
struct Total {
  std::size_t offset = 0;
  std::size_t place = 0;
  std::size_t size = 0;
};

/// Instructions that run once, or once for each block of a set of samples. Samples never interact
/// within a stage; sums over them become usable in the next.
struct Stage {
  plan::Samples samples = plan::Samples::None;
  std::vector<Instruction> instructions;
  /// Runs of blocks that threads can take one each. The plan alone decides how many, and their
  /// sums are added in order, so the bits of a result do not depend on the threads.
  std::size_t parts = 1;
  std::vector<Total> totals;
  std::size_t block_memory = 0;
  std::size_t sums_memory = 0;  ///< For one part.
};

struct Program {
  /// Literals and the problem's numbers, which are copied in.
  std::vector<plan::NodeId> inputs;
  /// What no step changes, so that it is computed once a run.
  std::vector<Instruction> constants;
  std::vector<Stage> stages;
};

/// Gives each shared node one place in memory, which all the programs of a plan use.
class Compiler {
 public:
  Compiler(const plan::Plan& plan, Numbers numbers);

  /// Only what the targets need.
  Program compile(const std::vector<plan::NodeId>& targets);

  bool is_perturbed() const { return perturbed_; }
  /// A shared node's offset.
  std::size_t place_of(plan::NodeId node);
  std::size_t memory_size() const { return memory_size_; }
  /// The most samples in a block: few enough that a block's values stay in the cache.
  std::size_t block_size() const { return block_size_; }

 private:
  void place_noise();
  void choose_blocks();
  std::vector<plan::NodeId> ancestors(std::vector<plan::NodeId> nodes, bool by_sample_only);
  Stage sample_stage(plan::Samples samples, const std::vector<plan::NodeId>& results);
  plan::NodeId overwritten_by(plan::NodeId id) const;
  Place locate(plan::NodeId node);
  void emit(plan::NodeId id, std::vector<Instruction>& instructions);
  std::size_t padded(std::size_t size) const;

  /// What the compiler knows of a node.
  struct Entry {
    std::vector<plan::NodeId> operands;  ///< The nodes whose memory its instruction reads.
    std::size_t place = SIZE_MAX;        ///< In the shared region.
    std::optional<Place> in_stage;       ///< Where the stage being compiled has it instead.
    plan::NodeId last_reader = plan::none;
    std::size_t level = 0;
    std::size_t search = 0;  ///< The last search for ancestors that met it.
  };

  const plan::Plan& plan_;
  const plan::Graph& graph_;
  bool floating_;
  bool perturbed_;
  /// The nodes that lead to a search for a row's largest entry. Their noise leaves equal entries
  /// equal, since pooling meets many such ties, and doubles get them right.
  std::vector<bool> keeps_ties_;
  std::vector<bool> follows_parameters_;  ///< Smoothly, and not only through a decision.
  std::vector<Entry> entries_;
  std::size_t searches_ = 0;
  std::size_t block_size_ = 1;
  std::size_t most_parts_ = 1;
  std::size_t memory_size_ = 0;
};

}  // namespace gradstep::engine
