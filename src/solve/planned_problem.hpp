// One structure, planned and compiled, with all that solving its problems needs.
#pragma once

#include <optional>

#include "engine/runner.hpp"
#include "explain/context.hpp"
#include "figures/illustrator.hpp"
#include "question/unknown_answers.hpp"
#include "solve/evaluator.hpp"

namespace gradstep::solve {

class PlannedProblem {
 public:
  /// The structure and the options must outlive this. For `extras`, see outline_of.
  PlannedProblem(const problem::Structure& structure, const solution::Options& options,
                 bool extras);

  /// Runs the problem, in the arithmetic that suits it, and writes its solution.
  solution::Solution solve(const problem::Problem& problem);

 private:
  /// Of the answers. The working just loses the digits that do not hold.
  Held digits_held(const engine::Recording& run) const;
  solution::Solution written_in_doubles(const problem::Problem& problem);
  solution::Solution with_true_first_step(const problem::Problem& problem,
                                          const engine::Recording& run);
  solution::Solution written(const problem::Problem& problem, const engine::Recording& recording,
                             const solution::Options& options, bool certified);

  const problem::Structure& structure_;
  const solution::Options& options_;
  number::Rounding rounding_;
  plan::Planner planner_;
  explain::Outline outline_;
  figures::Illustrator illustrator_;
  explain::Notation notation_;
  explain::Working working_;
  question::UnknownAnswers unknowns_;  ///< Of the problem that is being solved.
  Evaluator evaluator_;
  std::optional<engine::Runner<number::Real>> first_step_;
};

/// Adds a note to a worked solution, just before its answers.
void add_note(solution::Solution& solution, std::string text);

}  // namespace gradstep::solve
