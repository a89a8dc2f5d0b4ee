#include "solve/solver.hpp"
#include "solve/counts_in_letters.hpp"

#include <fmt/format.h>

#include "letters/derivation.hpp"
#include "letters/stand_in.hpp"
#include "solve/other_conventions.hpp"
#include "solve/planned_problem.hpp"

namespace gradstep::solve {

using solution::Options;
using solution::Solution;

struct Solver::State {
  State(std::shared_ptr<const problem::Structure> planned, Options chosen)
      : structure(plan::edited(std::move(planned), chosen.edits)), options(std::move(chosen)) {
    if (!structure->has_letters() && !options.in_letters) whole.emplace(*structure, options, true);
  }

  std::shared_ptr<const problem::Structure> structure;
  Options options;
  std::optional<PlannedProblem> whole;  ///< Empty where the answers are in letters.
  std::optional<PlannedProblem> bare;
  std::optional<OtherConventions> others;
};

Solver::Solver(std::shared_ptr<const problem::Structure> structure, Options options)
    : state_(std::make_unique<State>(std::move(structure), std::move(options))) {}

Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

Solution Solver::solve(const problem::Problem& problem) {
  State& state = *state_;
  if (!state.whole && state.structure->architecture) {
    return count_in_letters({state.structure, problem.numbers, problem.title, problem.note},
                            state.options);
  }
  if (!state.whole) return letters::solve(letters::in_letters(problem), state.options);
  Solution solution;
  try {
    solution = state.whole->solve(problem);
  } catch (const BeyondProof&) {
    throw;
  } catch (const Error&) {
    // What failed may be something that was never asked, such as the loss after the last step.
    if (!state.options.working) throw;
    if (!state.bare) state.bare.emplace(*state.structure, state.options, false);
    solution = state.bare->solve(problem);
  }
  if (state.options.working && state.options.document && state.options.edits.empty()) {
    if (!state.others) state.others.emplace(*state.structure, state.options);
    const std::string warning = state.others->warning(problem, solution);
    if (!warning.empty()) add_note(solution, warning);
  }
  if (state.options.exact) letters::add_closed_forms(problem, solution);
  return solution;
}

}  // namespace gradstep::solve
