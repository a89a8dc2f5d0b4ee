// Runs programs on one kind of number. It knows no optimizer, loss or mistake.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/memory.hpp"
#include "engine/program.hpp"

namespace gradstep::engine {

/// Where in a run a program is, for its batch and for error messages.
struct Time {
  std::int64_t step = 0;
  bool after = false;
};

class ThreadPool;

/// How to make one run.
struct RunSettings {
  std::size_t threads = 1;
  kernels::Noise noise;  ///< For a perturbed machine. Its key is the seed.
};

template <class Number>
class Machine {
 public:
  explicit Machine(const plan::Plan& plan, bool perturbed = false);
  Machine(Machine&&) noexcept;
  ~Machine();

  /// Compiles the targets, and returns the number by which to execute them.
  std::size_t prepare(const std::vector<plan::NodeId>& targets);
  /// Starts a run on a problem's numbers, which must outlive it.
  void reset(std::span<const number::Real> numbers, const RunSettings& settings = {});
  /// Throws an Error that names the step and the quantity where the mathematics fails.
  void execute(std::size_t program, Time time);

  /// kernels::Noise::decisions, over the whole run so far.
  std::uint64_t decisions() const { return decisions_; }

  /// Where a shared node's entries start in `memory()`, which `execute` may move.
  std::size_t place_of(plan::NodeId node) { return compiler_.place_of(node); }
  Number* memory() { return memory_.data(); }

 private:
  struct Loaded {
    Program program;
    std::vector<std::pair<std::size_t, std::size_t>> targets;  ///< Places and sizes.
    std::uint64_t run = 0;  ///< The last run for which its constants were computed.
  };

  /// Where each Region starts.
  using Regions = std::array<Number*, 3>;

  void load_input(plan::NodeId id);
  void compute_constants(Loaded& loaded, Time time);
  /// `Careful`: look for an infinity or a NaN after each instruction. The last two return what
  /// their decisions add to `decisions()`.
  template <bool Careful>
  void run_stage(const Stage& stage, Time time);
  template <bool Careful>
  std::uint64_t run_part(const Stage& stage, Time time, std::size_t part, std::size_t worker);
  void add_up_parts(const Stage& stage);
  template <bool Careful>
  std::uint64_t perform(std::span<const Instruction> instructions, const Regions& regions,
                        kernels::Block block, Time time) const;

  const plan::Plan& plan_;
  Compiler compiler_;
  Memory<Number> memory_;
  Memory<Number> sums_;
  std::vector<Memory<Number>> blocks_;  ///< One for each thread.
  std::unique_ptr<ThreadPool> pool_;    ///< Null until a stage is split.
  RunSettings settings_;
  std::uint64_t decisions_ = 0;
  std::vector<Loaded> programs_;
  std::span<const number::Real> numbers_;
  std::uint64_t run_ = 0;
  std::vector<std::uint64_t> computed_in_;  ///< For each constant node, the last run that set it.
};

}  // namespace gradstep::engine
