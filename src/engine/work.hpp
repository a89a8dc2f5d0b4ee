// How long a plan takes to run, in operations on single numbers.
#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace gradstep::engine {

/// To compute the targets once.
double work_of(const plan::Plan& plan, const std::vector<plan::NodeId>& targets,
               bool with_constants);

/// To make every step and answer every ask.
double work_of_run(const plan::Plan& plan);

}  // namespace gradstep::engine
