// A problem's answers as they come out under each slip: distractors, and find-the-error exercises.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "problem/problem.hpp"
#include "solution/options.hpp"
#include "solution/solution.hpp"

namespace gradstep::check {

struct SlipOutcome {
  std::string name;
  std::string explanation;  ///< For the student.
  /// One for each ask. Those that the slip does not touch are the right ones.
  std::vector<solution::Answer> answers;
};

/// Plans each slip once for a structure. Holds working memory, so each thread needs its own.
class SlipTrials {
 public:
  /// Tries the slips named in `only`, or else all. Throws Error where the structure makes no sense.
  SlipTrials(std::shared_ptr<const problem::Structure> structure, solution::Options options,
             std::span<const std::string_view> only = {});
  SlipTrials(SlipTrials&&) noexcept;
  SlipTrials& operator=(SlipTrials&&) noexcept;
  ~SlipTrials();

  /// Likeliest first; a slip that can be made in several ways may come several times. Those that
  /// fail on these numbers or change no printed answer are left out. Throws Error if the problem
  /// itself fails.
  std::vector<SlipOutcome> run(const problem::Problem& problem);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gradstep::check
