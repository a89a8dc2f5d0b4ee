// The same problem under every convention of its optimizer, or of its architecture.
#pragma once

#include <string>
#include <vector>

#include "solve/solver.hpp"

namespace gradstep::solve {

struct Comparison {
  /// Conventions whose printed answers are the same.
  struct Group {
    std::vector<std::string> conventions;
    std::vector<std::string> equations;
    std::vector<solution::Answer> answers;
    std::string error;  ///< Set instead of the answers where these conventions refuse the problem.
    bool certified = false;
  };

  std::vector<Group> groups;
  document::Document document;
};

/// Throws Error if the problem has neither a named optimizer nor an architecture, or fails under
/// every convention.
Comparison compare_conventions(const problem::Problem& problem, const solution::Options& options);

}  // namespace gradstep::solve
