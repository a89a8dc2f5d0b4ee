// The equations that a problem's optimizer stands for, checked against what the problem gives it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalog/optimizers.hpp"
#include "problem/problem.hpp"

namespace gradstep::plan {

/// The catalog's rule, or the problem's own. Throws Error for a setting or state that it never
/// reads.
catalog::Rule rule_of(const problem::Optimizer& optimizer);

/// The names that a rule reads before it sets them, and so carries from step to step.
std::vector<std::string> state_of(const catalog::Rule& rule);

bool reads(const catalog::Rule& rule, std::string_view name);
bool sets(const catalog::Rule& rule, std::string_view name);

}  // namespace gradstep::plan
