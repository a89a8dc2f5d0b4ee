// The working for an `architecture`: the counts that are asked for, layer by layer.
#pragma once

#include <span>

#include "problem/architecture.hpp"
#include "solution/options.hpp"
#include "solution/solution.hpp"

namespace gradstep::explain {

/// Adds its sections and lines to `solution`.
void write_counts(const problem::Architecture& network, std::span<const formula::Expr> asks,
                  solution::Detail detail, solution::Solution& solution);

/// "parameters of layer 2" for the ask parameter_count(2).
std::string count_in_brief(const formula::Expr& call);

}  // namespace gradstep::explain
