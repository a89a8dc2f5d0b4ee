// Solving a problem's text in a test.
#pragma once

#include <string>
#include <vector>

#include "problem/load.hpp"
#include "solve/solver.hpp"
#include "support/examples.hpp"

namespace gradstep::testing {

inline solution::Solution solve(const std::string& text, const solution::Options& options = {},
                                const problem::Overrides& overrides = {}) {
  const problem::Problem problem =
      problem::load({"test.json", text}, testing::example_folder(), overrides);
  return solve::Solver(problem.structure, options).solve(problem);
}

inline solution::Answer answer(const std::string& text, const std::string& ask,
                               const std::vector<std::string>& settings = {}) {
  return solve(text, {.working = false, .document = false}, {{ask}, settings}).answers.at(0);
}

/// An ask's entries, row by row.
inline std::vector<double> values(const std::string& text, const std::string& ask,
                                  const std::vector<std::string>& settings = {}) {
  std::vector<double> found;
  for (const solution::Entry& entry : answer(text, ask, settings).entries) {
    found.push_back(entry.number.approximate());
  }
  return found;
}

/// An ask's entries as they are printed, parted by spaces.
inline std::string printed(const std::string& text, const std::string& ask) {
  std::string all;
  for (const solution::Entry& entry : answer(text, ask).entries) {
    all += (all.empty() ? "" : " ") + entry.printed.text;
  }
  return all;
}

/// The message and the hint with which a problem is refused; empty if it is solved.
inline std::string refusal(const std::string& text) {
  try {
    solve(text);
    return {};
  } catch (const Error& error) {
    return std::string(error.what()) + " | " + error.hint;
  }
}

}  // namespace gradstep::testing
