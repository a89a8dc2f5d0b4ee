#include "api/batch/solver_cache.hpp"

#include <utility>

namespace gradstep::api {

/// A question in its author's words opens its worked solution in a terminal too.
solution::Options SolverCache::options_for(const problem::Problem& problem) const {
  solution::Options options = options_;
  if (problem.structure->wording && options.document && options.working) options.question = true;
  return options;
}

solution::Solution SolverCache::solve(const Chunk& chunk, const Chunk::Piece& piece) {
  if (std::exchange(input_, chunk.input) != chunk.input && input_->folder(files_) != folder_) {
    clear();
    folder_ = input_->folder(files_);
  }
  const std::string_view text = chunk.text_of(piece);
  if (const auto known = solvers_.find(text, problem_)) {
    try {
      return known->solve(problem_);
    } catch (const Error&) {
      // Its span is in the text that the solver was planned from, so plan this text and fail again.
      const problem::Problem own = problem::load(chunk.source_of(piece), folder_, overrides_);
      return solve::PartSolver(own.structure, options_for(own)).solve(own);
    }
  }
  problem::ProblemTemplate loaded =
      problem::ProblemTemplate::load(chunk.source_of(piece), folder_, overrides_);
  const auto solver = std::make_shared<solve::PartSolver>(loaded.problem().structure, options_);
  return solver->solve(solvers_.add(text, std::move(loaded), solver));
}

}  // namespace gradstep::api
