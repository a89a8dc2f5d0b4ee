// Marking students' answers.
#pragma once

#include "check/attempt.hpp"
#include "check/finding.hpp"
#include "check/reruns.hpp"
#include "solve/solver.hpp"

namespace gradstep::check {

/// Serves every problem of one structure, and any number of students.
class Checker {
 public:
  /// `asks` are those that will be answered; none stands for the problem's own. The options
  /// leave `in_full` on. Throws Error.
  Checker(const problem::Problem& problem, const std::vector<problem::Ask>& asks,
          solution::Options options = {}, Tolerance tolerance = {});

  /// `answers` has a text for each ask, empty where it is left blank. The findings point into this
  /// checker. Throws Error if the problem itself fails.
  Findings mark(const problem::Problem& problem, const std::vector<std::string>& answers);

  /// Frees memory, at the cost of planning again. Findings stay valid.
  void release_plans() { reruns_.release_plans(); }

  std::size_t asks() const { return asks_; }
  /// The problem's structure with the asks that are answered first.
  const std::shared_ptr<const problem::Structure>& asked() const { return asked_; }
  const Reruns& reruns() const { return reruns_; }
  const solution::Options& options() const { return options_; }

 private:
  solution::Options options_;
  Tolerance tolerance_;
  std::shared_ptr<const problem::Structure> asked_;  ///< With the asks that are answered.
  Reruns reruns_;
  std::size_t asks_;
  solve::Solver solver_;
};

/// The problem itself, or if it is in letters its stand-in. Asks can be planned on this.
problem::Problem in_numbers(const problem::Problem& problem);

}  // namespace gradstep::check
