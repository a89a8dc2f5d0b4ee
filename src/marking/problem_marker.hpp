// One student's answers to one problem: from the cells to verdicts, and from those to points.
#pragma once

#include "marking/marks.hpp"

namespace gradstep::marking {

/// The problem's share of `Paper::order` and `Paper::fault`.
struct ProblemMark {
  std::vector<std::pair<std::size_t, std::size_t>> order;
  std::string fault;
};

/// Changes nothing of the paper but the parts of this problem.
ProblemMark mark_problem(const Marks& marks, ProblemVersions& versions, std::size_t problem,
                         Paper& paper);

}  // namespace gradstep::marking
