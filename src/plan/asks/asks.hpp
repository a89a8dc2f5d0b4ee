// Reading an ask: which moment it means, and what its names stand for at that moment.
#pragma once

#include "plan/planner.hpp"

namespace gradstep::plan {

Question read_ask(Planner& planner, const problem::Ask& ask);

}  // namespace gradstep::plan
