// The one retry loop: repeat a calculation at a higher precision until every decision is settled.
#pragma once

#include <atomic>
#include <exception>
#include <functional>

#include "number/precision.hpp"

namespace gradstep::number {

/// A comparison or a digit needs more precision. Only `certify` catches this.
class Undecided : public std::exception {};

enum class Certainty {
  Certified,   ///< Every comparison and digit was proved.
  AssumedTie,  ///< An interval narrower than 2^-256 never left a tie, and was taken to be on it.
  Unsettled,   ///< The precision limit was reached with a wider interval; the last try is void.
};

inline constexpr int default_precision_limit = 1 << 16;

/// Calls `attempt` until it ends without Undecided: first on machine words, then on ever more bits.
/// The precision belongs to the calling thread. Outside this loop exact fractions stay exact.
/// A call from inside another one just runs `attempt`, and leaves the verdict to the outer call.
Certainty certify(const std::function<void()>& attempt, int most_bits = default_precision_limit);

/// Lets other threads do parts of the try that is running on the thread that makes this.
class SharedTry {
 public:
  SharedTry() : precision_(detail::precision) {}
  ~SharedTry();

  /// Any thread may call this. What `work` throws, Undecided too, must be passed to the first one.
  void run(const std::function<void()>& work);

 private:
  const detail::Precision precision_;
  std::atomic<bool> tie_assumed_ = false;
};

/// The bits of the try that is running, if it uses intervals; else 0.
int interval_bits();

/// Whether the try that is running has taken some interval to lie on a tie so far.
bool has_assumed_tie();

}  // namespace gradstep::number
