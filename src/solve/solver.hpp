// Solving: plan a structure once, then run it on any number of problems that share it.
#pragma once

#include <memory>

#include "problem/problem.hpp"
#include "solution/options.hpp"
#include "solution/solution.hpp"

namespace gradstep::solve {

/// Holds working memory, so each thread needs its own.
class Solver {
 public:
  /// Throws Error where the structure makes no sense.
  Solver(std::shared_ptr<const problem::Structure> structure, solution::Options options);
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  /// `problem` has this solver's structure. Throws Error where the mathematics fails.
  solution::Solution solve(const problem::Problem& problem);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gradstep::solve
