// Reading an ask: which moment it means, and what its names stand for at that moment.
#pragma once

#include "plan/planner.hpp"

namespace gradstep::plan {

/// `is_typed`: a user wrote it, and may have used the names that a solution prints.
Question read_ask(Planner& planner, const problem::Ask& ask, bool is_typed);

}  // namespace gradstep::plan
