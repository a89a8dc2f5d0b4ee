// A problem under some edits, run for its answers' values alone.
#pragma once

#include <memory>
#include <optional>

#include "check/response.hpp"
#include "engine/runner.hpp"
#include "plan/planner.hpp"

namespace gradstep::check {

/// About how many operations on single numbers one run takes.
double work_of_run(const plan::Plan& plan);

class Rerun {
 public:
  /// Nothing is planned until the first run.
  Rerun(std::shared_ptr<const problem::Structure> structure, plan::Edits edits)
      : structure_(std::move(structure)), edits_(std::move(edits)) {}

  /// Each ask's entries. All are empty where the edits make no sense, or fail on these numbers.
  std::vector<Figures> run(std::span<const number::Real> numbers);

 private:
  void prepare();

  std::shared_ptr<const problem::Structure> structure_;
  plan::Edits edits_;
  bool is_prepared_ = false;
  std::optional<plan::Planner> planner_;
  std::optional<engine::Runner<double>> floating_;
  std::optional<engine::Runner<number::Real>> exact_;
};

}  // namespace gradstep::check
