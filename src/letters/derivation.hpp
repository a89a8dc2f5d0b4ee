// Solving a problem in letters: a formula for each ask, and the derivation that leads to it.
#pragma once

#include "problem/problem.hpp"
#include "solution/options.hpp"
#include "solution/solution.hpp"

namespace gradstep::letters {

/// Throws Error where the problem makes no sense, or its formulas would be too long.
solution::Solution solve(const problem::Problem& problem, const solution::Options& options);

/// The finished and verified formula for any ask about a problem. With `expand` it has letters
/// only.
formula::Expr formula_for(const problem::Problem& problem, const problem::Ask& ask, bool expand);

/// Gives the answers of a numeric problem's solution their closed forms, such as 1/(1 +
/// exp(-0.17)).
void add_closed_forms(const problem::Problem& problem, solution::Solution& solution);

}  // namespace gradstep::letters
