// Solves problem after problem, loading and planning only those of a structure not seen lately.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <unordered_map>

#include "cli/problem_reader.hpp"
#include "problem/load.hpp"
#include "solve/solver.hpp"

namespace gradstep::cli {

/// Each thread needs its own.
class SolverCache {
 public:
  SolverCache(problem::Overrides overrides, solution::Options options);
  SolverCache(const SolverCache&) = delete;
  SolverCache& operator=(const SolverCache&) = delete;
  ~SolverCache();

  /// Throws Error, with a span that points into this piece's own text.
  solution::Solution solve(const Chunk& chunk, const Chunk::Piece& piece);

  /// The structure that `solve` has just loaded; null if it loaded none.
  std::shared_ptr<const problem::Structure> take_new_structure() {
    return std::move(new_structure_);
  }

  void clear();

 private:
  struct Entry;

  bool recognise(std::string_view text);
  solution::Solution load_and_solve(const Source& source);

  problem::Overrides overrides_;
  solution::Options options_;
  const Input* input_ = nullptr;
  std::filesystem::path folder_;  ///< The same text in another folder reads another data set.
  std::unordered_map<std::uint64_t, std::unique_ptr<Entry>> entries_;
  std::size_t numbers_held_ = 0;
  Entry* recent_ = nullptr;
  problem::Problem matched_;
  std::shared_ptr<const problem::Structure> new_structure_;
};

}  // namespace gradstep::cli
