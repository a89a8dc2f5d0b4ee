// One structure, planned and compiled, with all that solving its problems needs.
#pragma once

#include <optional>

#include "engine/runner.hpp"
#include "solution/arithmetic.hpp"
#include "solution/figures/illustrator.hpp"
#include "solution/sheet.hpp"

namespace gradstep::solution {

class Study {
 public:
  /// The structure and the options must outlive this. For `extras`, see outline_of.
  Study(const problem::Structure& structure, const Options& options, bool extras);

  /// Runs the problem, in the arithmetic that suits it, and writes its solution.
  Solution solve(const problem::Problem& problem);

 private:
  /// False if `most_bits` were not enough.
  bool solve_certified(const problem::Problem& problem, int most_bits, Solution& solution);
  Solution solve_insisting(const problem::Problem& problem);
  Solution solve_floating(const problem::Problem& problem);
  Solution solve_floating_first(const problem::Problem& problem);
  Solution with_true_first_step(const problem::Problem& problem, const engine::Recording& run);
  bool is_doubtful(const problem::Problem& problem, const Solution& solution);
  Solution written(const problem::Problem& problem, const engine::Recording& recording,
                   bool certified);

  const problem::Structure& structure_;
  const Options& options_;
  number::Rounding rounding_;
  plan::Planner planner_;
  Arithmetic arithmetic_;
  int affordable_bits_;
  Outline outline_;
  Illustrator illustrator_;
  Notation notation_;
  Working working_;
  std::optional<engine::Runner<number::Real>> certified_;
  std::optional<engine::Runner<double>> floating_;
  std::optional<engine::Runner<number::Real>> first_step_;
};

/// Adds a note to a worked solution, just before its answers.
void add_note(Solution& solution, std::string text);

}  // namespace gradstep::solution
