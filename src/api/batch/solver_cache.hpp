// Solves problem after problem, loading and planning only those of a structure not seen lately.
#pragma once

#include "api/batch/problem_reader.hpp"
#include "problem/structure_cache.hpp"
#include "solve/part_solver.hpp"

namespace gradstep::api {

/// Each thread needs its own.
class SolverCache {
 public:
  SolverCache(Files& files, problem::Overrides overrides, solution::Options options)
      : files_(files), overrides_(std::move(overrides)), options_(std::move(options)) {}

  /// Throws Error, with a span that points into this piece's own text.
  solution::Solution solve(const Chunk& chunk, const Chunk::Piece& piece);

  void clear() { solvers_.clear(); }

 private:
  solution::Options options_for(const problem::Problem& problem) const;

  Files& files_;
  problem::Overrides overrides_;
  solution::Options options_;
  const Input* input_ = nullptr;
  Folder folder_;  ///< The same text in another folder reads another data set.
  problem::StructureCache<solve::PartSolver> solvers_;
  problem::Problem problem_;  ///< Kept for its memory.
};

}  // namespace gradstep::api
