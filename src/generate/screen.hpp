// Looks inside a run for what would make a variant an unfair question.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "plan/planner.hpp"
#include "solve/evaluator.hpp"

namespace gradstep::generate {

struct Findings {
  const problem::Ask* unmet = nullptr;  ///< The first requirement that fails.
  bool on_kink = false;          ///< Of a function whose value or slope there is a convention.
  bool has_no_gradient = false;  ///< Every parameter's gradient is 0 in every step.
  bool is_proved = false;        ///< The run is short and certified, so alike on every platform.
};

class Screen {
 public:
  /// Both must outlive this. Throws a located Error if the structure or a requirement is bad.
  Screen(const problem::Structure& structure, std::span<const problem::Ask> requirements);

  /// Throws Error where the mathematics fails.
  Findings examine(const problem::Problem& problem);

 private:
  void watch_gradients(std::vector<engine::Watch>& watches);
  void watch_kinks(std::vector<engine::Watch>& watches, bool differentiates);
  Findings read(const engine::Recording& recording) const;

  std::span<const problem::Ask> requirements_;
  plan::Planner planner_;
  /// The watches read the kinks, then the gradients, then the requirements.
  std::size_t first_gradient_ = 0;
  std::size_t first_requirement_ = 0;
  solution::Options options_;
  std::optional<solve::Evaluator> evaluator_;
};

}  // namespace gradstep::generate
