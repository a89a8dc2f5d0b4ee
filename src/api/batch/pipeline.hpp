// Works through problems on several threads, and hands the results on in input order.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "api/batch/problem_reader.hpp"

namespace gradstep::api {

struct ChunkResult {
  std::string output;
  std::vector<Error> errors;
  std::vector<std::string> notices;
  std::size_t problems = 0;
};

/// Appends a chunk's results. Each thread has one of its own.
using Worker = std::function<void(const Chunk&, ChunkResult&)>;

struct Stages {
  /// `threads` is how many the worker may use itself: all for a lone problem, else 1.
  std::function<Worker(std::size_t threads)> make_worker;
  /// Called for each chunk in input order, by one thread at a time.
  std::function<void(const ChunkResult&)> deliver;
};

/// `first` has been read already. Threads start only when a second chunk is in sight, and only a
/// few chunks a thread are held at once. What a stage throws stops the work and is thrown here.
void run_pipeline(Chunk first, ProblemReader& reader, std::size_t jobs, const Stages& stages);

}  // namespace gradstep::api
