// Which steps a run makes, which samples each takes, and the moments at which values are read.
#pragma once

#include <cstddef>
#include <cstdint>

#include "problem/problem.hpp"

namespace gradstep::plan {

/// Step k turns the parameters numbered k - 1 into those numbered k.
struct Schedule {
  std::int64_t start = 0;   ///< The steps done before the problem begins.
  std::int64_t last = 1;    ///< `until` may stop the run sooner.
  std::size_t samples = 0;  ///< 0 where the problem has no `data`.
  std::size_t test_samples = 0;
  std::size_t batch_size = 0;

  std::int64_t steps() const { return last - start; }
  std::size_t batches() const { return samples == 0 ? 1 : (samples + batch_size - 1) / batch_size; }
  /// The size of an epoch's last batch if that is short, else 0.
  std::size_t short_batch() const { return samples == 0 ? 0 : samples % batch_size; }
  std::size_t first_sample(std::int64_t step) const;
  std::size_t samples_in(std::int64_t step) const;
  bool is_short(std::int64_t step) const { return samples_in(step) < batch_size; }
};

/// Throws Error where the steps are not stated but must be, or are too many.
Schedule schedule_of(const problem::Structure& structure);

/// When a value is read: during a step or after it, once or at regular steps.
struct Moment {
  static constexpr std::int64_t at_the_end = -1;

  bool after = false;
  std::int64_t step = at_the_end;
  std::int64_t every = 0;

  bool is_last() const { return every == 0 && step == at_the_end; }
  /// Its step, for a moment that comes once in a run that `until` does not cut short.
  std::int64_t step_in(const Schedule& schedule) const { return is_last() ? schedule.last : step; }
};

}  // namespace gradstep::plan
