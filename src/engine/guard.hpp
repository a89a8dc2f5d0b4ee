// Runs in doubles that show how far rounding can have moved them.
//
// A run is made twice, side by side. Every operation that may round gets an error e in the first
// run and -0.4e in the second, where e is pseudo-random and far larger than a true rounding error.
// While the runs stay close, a value v comes out as v + d and v - 0.4d, and so:
//
//   - their weighted mean is v, as accurately as plain doubles would have it;
//   - their gap is far more than the error of that mean, and gives the value its margin;
//   - a value that is all noise differs in size between the runs, even once it is squared;
//   - a comparison that is really a tie falls on both sides, at different distances.
//
// The first run also keeps results from underflowing or overflowing, so that either shows as a gap.
// This is an estimate in the manner of stochastic arithmetic (Vignes, 1993), and no proof.
#pragma once

#include <array>
#include <cmath>
#include <exception>
#include <functional>
#include <memory>

#include "engine/runner.hpp"
#include "engine/thread_pool.hpp"
#include "engine/work.hpp"

namespace gradstep::engine {

using Progress = std::function<void(std::int64_t done, std::int64_t total)>;

/// What a pair of runs met, each with the step at which it first did.
struct Doubts {
  /// A decision so near its threshold that doubles cannot make it. No later value can be trusted.
  std::optional<std::int64_t> tie;
  /// The runs drew apart, as chaotic ones do. One pair's gap then says little about the error.
  std::optional<std::int64_t> parting;
  std::exception_ptr failure;  ///< An Error of the mathematics, before either of those.

  /// The step of a tie or a parting.
  std::optional<std::int64_t> step() const { return tie ? tie : parting; }
  bool any() const { return tie || parting || failure; }
};

class Guard {
 public:
  struct Pair {
    double noise = 0;  ///< See kernels::Noise::size.
    const Checkpoint* from = nullptr;
    /// Among millions of decisions some come near a threshold by chance. A pair with more noise
    /// meets such a one sooner, but a true tie at the same step. So past the step of that pair's
    /// first doubt, a near decision in an update is a tie only if it keeps coming back.
    std::int64_t chance_after = INT64_MAX;
    std::int64_t most_steps = INT64_MAX;
    std::size_t threads = 1;
  };

  /// The plan must not change while this lives. `parting`: the runs are known to part at that step,
  /// and go on past it. They may then differ in short bursts, as Adam's do round a minimum, so a
  /// value's margin covers the widest gap that it has had up to the step at which it is read.
  Guard(const plan::Plan& plan, const std::vector<Watch>& watches,
        std::optional<std::int64_t> parting = {});

  /// Forgets the pairs that have run.
  void clear() { pairs_ = 0; }
  std::uint64_t pairs() const { return pairs_; }
  /// Runs one more pair, with other noise than the last. It ends at the first doubt that is not
  /// foreseen. If it is complete, its values count in `recording()`.
  Doubts add_pair(std::span<const number::Real> numbers, const Pair& pair,
                  const Progress& progress);
  /// Whether the last pair ran to the end, and ended where the others did.
  bool is_complete() const { return is_complete_; }
  std::int64_t last_step() const { return runners_[0].recording().last_step; }

  /// The values, with margins that cover all the runs since `clear`.
  const Recording& recording() const { return recording_; }

 private:
  void compare_traces(const Pair& pair, Doubts& doubts);
  void note_earlier_gaps();
  void record();

  const plan::Plan& plan_;
  RunWork work_;
  bool goes_on_apart_;
  std::array<Runner<double>, 2> runners_;
  std::unique_ptr<ThreadPool> pool_;
  std::uint64_t pairs_ = 0;
  bool is_complete_ = false;
  /// What the traces of the running pair have shown so far.
  struct Seen {
    double largest_size = 0;
    std::uint64_t difference = 0;  ///< Between the two runs' decisions.
    std::int64_t last_near = -1;   ///< The last step with a near decision,
    int near_in_a_row = 0;         ///< how many such steps it ends,
    int near_in_all = 0;           ///< and how many there have been.
  } seen_;
  Recording recording_;
  /// What all runs have shown of one value.
  struct Spread {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double earlier_gap = 0;
  };
  std::vector<Spread> spreads_;
};

}  // namespace gradstep::engine
