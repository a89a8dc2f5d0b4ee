// A problem as a list of values to find, in the order of its worked solution.
#pragma once

#include <string>
#include <vector>

#include "number/shape.hpp"
#include "problem/problem.hpp"
#include "solution/options.hpp"
#include "solution/solution.hpp"

namespace gradstep::tutor {

struct Step {
  solution::Answer answer;
  document::Prose name;      ///< Its symbol, or words where it has none.
  document::Prose sentence;  ///< "Find the loss L after step 3."
  bool is_asked = false;     ///< The problem itself asks for it; the others are on the way.
};

/// What the worked solution has on one step.
struct Help {
  std::string stage;  ///< "Backward pass"; empty where the value has no working.
  /// The idea, the formula and the numbers, as far as the step has them. None holds the result.
  std::vector<std::vector<document::Block>> hints;
  std::vector<document::Block> working;
};

class Lesson {
 public:
  /// Throws Error where the problem cannot be solved.
  Lesson(problem::Problem stated, const solution::Options& options);

  Help help(std::size_t step) const;

  problem::Problem problem;
  document::Document question;
  std::vector<problem::Ask> asks;  ///< One for each step.
  std::vector<Step> steps;

 private:
  solution::Solution solved(std::vector<problem::Ask> wanted,
                            const solution::Options& options) const;

  solution::Options options_;
};

}  // namespace gradstep::tutor
