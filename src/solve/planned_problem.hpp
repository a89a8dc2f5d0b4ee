// One structure, planned and compiled, with all that solving its problems needs.
#pragma once

#include <optional>

#include "engine/runner.hpp"
#include "explain/context.hpp"
#include "figures/illustrator.hpp"
#include "solve/arithmetic.hpp"

namespace gradstep::solve {

class PlannedProblem {
 public:
  /// The structure and the options must outlive this. For `extras`, see outline_of.
  PlannedProblem(const problem::Structure& structure, const solution::Options& options,
                 bool extras);

  /// Runs the problem, in the arithmetic that suits it, and writes its solution.
  solution::Solution solve(const problem::Problem& problem);

 private:
  /// False if `most_bits` were not enough.
  bool solve_certified(const problem::Problem& problem, int most_bits,
                       solution::Solution& solution);
  solution::Solution solve_insisting(const problem::Problem& problem);
  solution::Solution solve_floating(const problem::Problem& problem);
  solution::Solution solve_floating_first(const problem::Problem& problem);
  solution::Solution with_true_first_step(const problem::Problem& problem,
                                          const engine::Recording& run);
  bool is_doubtful(const problem::Problem& problem, const solution::Solution& solution);
  solution::Solution written(const problem::Problem& problem, const engine::Recording& recording,
                             bool certified);

  const problem::Structure& structure_;
  const solution::Options& options_;
  number::Rounding rounding_;
  plan::Planner planner_;
  Arithmetic arithmetic_;
  int affordable_bits_;
  explain::Outline outline_;
  figures::Illustrator illustrator_;
  explain::Notation notation_;
  explain::Working working_;
  std::optional<engine::Runner<number::Real>> certified_;
  std::optional<engine::Runner<double>> floating_;
  std::optional<engine::Runner<number::Real>> first_step_;
};

/// Adds a note to a worked solution, just before its answers.
void add_note(solution::Solution& solution, std::string text);

}  // namespace gradstep::solve
