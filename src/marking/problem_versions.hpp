// The versions of one problem, each loaded and solved once however many students had it.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "check/checker.hpp"
#include "marking/scheme.hpp"
#include "problem/structure_cache.hpp"

namespace gradstep::marking {

/// How the problems of a record are loaded and judged.
struct CheckSettings {
  Folder folder;
  problem::Overrides overrides;
  solution::Options solving;
  check::Tolerance tolerance;
};

struct RightAnswer {
  solution::Answer answer;
  document::Prose name;  ///< As the sheet writes it.
  const generate::RecordedOptions* options = nullptr;
};

/// By the scheme's ask, for those of this problem that count.
using RightAnswers = std::map<std::size_t, RightAnswer>;

/// Holds working memory, so it serves one thread at a time. Versions count from 1. Its methods
/// throw Error if a version cannot be solved.
class ProblemVersions {
 public:
  /// The first three must outlive this.
  ProblemVersions(const generate::Record& record, const Scheme& scheme,
                  const CheckSettings& settings, std::size_t problem);

  std::size_t count() const { return loaded_.size(); }
  const RightAnswers& right(std::size_t version) { return load(version).right; }

  /// In calculation order, with `Finding::ask` as the scheme's. `texts` is by that too, and an ask
  /// that it lacks is blank. The findings point into this object.
  check::Findings check(std::size_t version, const std::map<std::size_t, std::string>& texts);

 private:
  /// Asks that are worked together: the problem's own, or those of a part that sets values.
  struct Calculation {
    std::vector<std::size_t> asks;
    std::shared_ptr<const problem::Structure> structure;
    std::unique_ptr<check::Checker> checker;
    solve::Solver solver;
  };
  using Planned = std::vector<Calculation>;

  struct Loaded {
    std::vector<number::Real> numbers;
    std::shared_ptr<Planned> planned;
    RightAnswers right;
  };

  const Loaded& load(std::size_t version);
  std::shared_ptr<Planned> plan(const problem::Problem& problem);

  const generate::Record& record_;
  const Scheme& scheme_;
  const CheckSettings& settings_;
  std::size_t problem_;
  problem::StructureCache<Planned> known_;
  std::vector<std::shared_ptr<Planned>> at_work_;  ///< Those that may hold memory for slips.
  std::vector<Loaded> loaded_;
};

}  // namespace gradstep::marking
