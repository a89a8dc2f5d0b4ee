// Which steps a run makes, which samples each takes, and the moments at which values are read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "problem/problem.hpp"

namespace gradstep::plan {

/// Step k turns the parameters numbered k - 1 into those numbered k.
struct Schedule {
  std::int64_t start = 0;  ///< The steps done before the problem begins.
  std::int64_t last = 1;
  bool may_stop_sooner = false;  ///< The problem has an `until`.
  std::size_t samples = 0;       ///< 0 where the problem has no `data`.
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
  /// The last step at which it can come.
  std::int64_t latest_step(const Schedule& schedule) const {
    return every > 0 || is_last() ? schedule.last : step;
  }
  /// Its step, unless it comes at several or only the run can tell which is the last.
  std::optional<std::int64_t> known_step(const Schedule& schedule) const {
    if (every > 0 || (is_last() && schedule.may_stop_sooner)) return std::nullopt;
    return latest_step(schedule);
  }
};

}  // namespace gradstep::plan
