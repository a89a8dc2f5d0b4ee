// A problem under conventions other than its own.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/update/rule.hpp"
#include "solve/solver.hpp"

namespace gradstep::solve {

/// Whether two runs' answers show the same digits.
bool print_alike(const std::vector<solution::Answer>& ours,
                 const std::vector<solution::Answer>& theirs);

/// The structure, which has an optimizer, with this convention.
std::shared_ptr<const problem::Structure> under(const problem::Structure& structure,
                                                std::string_view convention);

/// The other conventions that a problem which names none might have meant.
class OtherConventions {
 public:
  OtherConventions(const problem::Structure& structure, const solution::Options& options);

  /// A sentence on the form that was used if another gives other answers, else "".
  std::string warning(const problem::Problem& problem, const solution::Solution& solution);

 private:
  const problem::Structure& structure_;
  solution::Options options_;
  std::string form_;
  std::vector<std::string> conventions_;
  std::vector<std::optional<Solver>> solvers_;
};

}  // namespace gradstep::solve
