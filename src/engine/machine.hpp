// Runs programs on one kind of number. It knows no optimizer, loss or mistake.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "engine/program.hpp"

namespace gradstep::engine {

/// Where in a run a program is, for its batch and for error messages.
struct Time {
  std::int64_t step = 0;
  bool after = false;
};

template <class Number>
class Machine {
 public:
  explicit Machine(const plan::Plan& plan) : plan_(plan), compiler_(plan) {}

  /// Compiles the targets, and returns the number by which to execute them.
  std::size_t prepare(const std::vector<plan::NodeId>& targets);
  /// Starts a run on a problem's numbers, which must outlive it.
  void reset(std::span<const number::Real> numbers);
  /// Throws an Error that names the step and the quantity where the mathematics fails.
  void execute(std::size_t program, Time time);

  /// Where a shared node's entries start in `memory()`, which `prepare` may move.
  std::size_t place_of(plan::NodeId node);
  Number* memory() { return memory_.data(); }

 private:
  struct Loaded {
    Program program;
    std::vector<number::Kernel<Number>> kernels;  ///< The constants', then each stage's.
    std::vector<std::pair<std::size_t, std::size_t>> targets;  ///< Places and sizes.
    std::uint64_t run = 0;  ///< The last run for which its constants were computed.
  };

  void load_input(plan::NodeId id);
  void compute_constants(Loaded& loaded);
  template <bool Careful>
  void run_stages(const Loaded& loaded, Time time);
  template <bool Careful>
  void perform(const Instruction& instruction, number::Kernel<Number> kernel,
               const number::Block& block);

  const plan::Plan& plan_;
  Compiler compiler_;
  std::vector<Number> memory_;
  std::deque<Loaded> programs_;
  std::span<const number::Real> numbers_;
  std::uint64_t run_ = 0;
  std::vector<std::uint64_t> computed_in_;  ///< For each constant node, the last run that set it.
  const Instruction* current_ = nullptr;
};

}  // namespace gradstep::engine
