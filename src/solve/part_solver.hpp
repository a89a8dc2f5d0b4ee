// Solving a problem part by part. A part that sets values is a problem of its own, so this keeps a
// Solver for the problem and one for each such part, and puts their results in the parts' order.
#pragma once

#include <optional>
#include <vector>

#include "problem/wording.hpp"
#include "solve/solver.hpp"

namespace gradstep::solve {

struct PosedAsk {
  solution::Answer answer;
  document::Prose sentence;  ///< "Find the loss L after step 3."
  document::Prose name;      ///< Its symbol, or words where it has none.
};

struct PartWording {
  std::string letter;  ///< "(a)"; empty for a problem's only part.
  double points = 1;
  document::Prose opening;               ///< Its first paragraph, which stands beside the letter.
  std::vector<document::Block> further;  ///< The rest of its text.
  std::vector<document::Block> answer;   ///< What the instructor wrote for the key.
  /// Its asks are those of this structure, from `first_ask` on.
  std::shared_ptr<const problem::Structure> structure;
  std::size_t first_ask = 0;
};

template <class Ask>
struct PartOf : PartWording {
  std::vector<Ask> asks;  ///< None where it is marked by hand.
};

using PosedPart = PartOf<PosedAsk>;

/// A problem as an exam poses it. A plain `ask` list is parts of one point each.
struct PosedProblem {
  std::string title;
  std::vector<document::Block> statement;
  std::vector<PosedPart> parts;
  bool certified = false;
};

/// "4 points"
std::string points_in_words(double points);

/// Holds working memory, so each thread needs its own. Its methods throw Error as a Solver's do.
class PartSolver {
 public:
  PartSolver(std::shared_ptr<const problem::Structure> structure, solution::Options options);

  /// For a problem without parts, just what a Solver gives.
  solution::Solution solve(const problem::Problem& problem);
  /// The options must ask for the question.
  PosedProblem pose(const problem::Problem& problem);

 private:
  struct Results {
    solution::Solution own;
    std::vector<PosedPart> parts;
  };

  bool has_parts() const { return structure_->wording && !structure_->wording->parts.empty(); }
  Results solve_parts(const problem::Problem& problem);
  document::Document key_to(const problem::Problem& problem, const std::vector<PosedPart>& parts);
  Solver worker_for(const PosedPart& part, bool draws) const;

  std::shared_ptr<const problem::Structure> structure_;
  solution::Options options_;
  Solver own_;
  /// By part, planned when first needed: for what it sets, and for its working.
  std::vector<std::optional<Solver>> changed_;
  std::vector<std::optional<Solver>> workers_;
};

}  // namespace gradstep::solve
