// How long a plan takes to run, in operations on single numbers.
#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace gradstep::engine {

/// To compute the targets once.
double work_of(const plan::Plan& plan, const std::vector<plan::NodeId>& targets,
               bool with_constants);

/// To make steps and answer every ask.
struct RunWork {
  double once = 0;
  double each_step = 0;

  double of(std::int64_t steps) const { return once + each_step * static_cast<double>(steps); }
  /// How many steps fit in this much work: from 1 to `most`.
  std::int64_t steps_in(double work, std::int64_t most) const;
};
RunWork work_by_step(const plan::Plan& plan);

/// The same for all the steps of the schedule.
double work_of_run(const plan::Plan& plan);

}  // namespace gradstep::engine
