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
  };

  std::vector<Group> groups;
  Document document;
};

/// Throws Error if the problem has no named optimizer, or fails under every convention.
Comparison compare_conventions(const problem::Problem& problem, const Options& options);

/// The other conventions that a problem which names none might have meant.
class Rivals {
 public:
  Rivals(const problem::Structure& structure, const Options& options);

  /// A sentence on the form that was used if another gives other answers, else "".
  std::string warning(const problem::Problem& problem, const Solution& solution);

 private:
  const problem::Structure& structure_;
  Options options_;
  std::string form_;
  std::vector<std::string> conventions_;
  std::vector<std::optional<Solver>> solvers_;
};

}  // namespace gradstep::solution
