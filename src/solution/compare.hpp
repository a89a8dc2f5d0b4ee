// The same problem under every convention of its optimizer.
#pragma once

#include <string>
#include <vector>

#include "solution/solver.hpp"

namespace gradstep::solution {

struct Comparison {
  /// Conventions whose printed answers are the same.
  struct Group {
    std::vector<std::string> conventions;
    std::vector<std::string> equations;
    std::vector<Answer> answers;
    std::string error;  ///< Set instead of the answers where these conventions refuse the problem.
    bool certified = false;
  };

  std::vector<Group> groups;
  Document document;
};

/// Throws Error if the problem has no named optimizer, or fails under every convention.
Comparison compare_conventions(const problem::Problem& problem, const Options& options);

}  // namespace gradstep::solution
