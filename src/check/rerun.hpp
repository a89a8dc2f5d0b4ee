// A problem under some edits, run for its answers' values alone.
#pragma once

#include <memory>
#include <optional>

#include "check/wide_float.hpp"
#include "plan/planner.hpp"
#include "solve/evaluator.hpp"

namespace gradstep::check {

class Rerun {
 public:
  struct Options {
    bool exactly = false;
    /// Hundreds of plans would fill more memory than is quick to get, so one that may never be
    /// needed again is kept only from its second list of jobs on.
    bool is_rare = false;
  };

  /// Nothing is planned until the first run.
  Rerun(std::shared_ptr<const problem::Structure> structure, plan::Edits edits, Options options)
      : stated_(std::move(structure)), edits_(std::move(edits)), options_(options) {}

  /// Each ask's entries. All are empty where the edits make no sense or fail on these numbers,
  /// and where rounding decides the run.
  std::vector<Values> run(std::span<const number::Real> numbers);

  struct Job {
    std::span<const number::Real> numbers;
    std::vector<Values>& answers;
  };
  void run(std::span<const Job> jobs);

 private:
  struct Planned {
    explicit Planned(const Rerun& rerun);

    std::shared_ptr<const problem::Structure> structure;
    plan::Planner planner;
    std::optional<engine::Runner<double>> floating;
    std::optional<engine::Runner<number::Real>> exact;
    solution::Options guarding{.proof_budget = solve::budget_for_slip, .proves_short_runs = false};
    std::optional<solve::Evaluator> guarded;
  };

  std::shared_ptr<const problem::Structure> stated_;
  plan::Edits edits_;
  Options options_;
  std::unique_ptr<Planned> planned_;
  bool makes_sense_ = true;
};

}  // namespace gradstep::check
