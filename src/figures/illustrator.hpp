// Chooses a solution's pictures, and has the run record what they need.
#pragma once

#include <optional>

#include "figures/pictures.hpp"

namespace gradstep::figures {

class Illustrator {
 public:
  /// Adds its watches to the outline. It adds none unless the options ask for pictures.
  Illustrator(plan::Planner& planner, const solution::Options& options, explain::Outline& outline);

  /// The diagram of the model, which follows the working of the first step.
  void draw_model(const explain::Context& context) const;
  /// Fills `Solution::trail`, and given that draws the pictures of the whole run.
  void read_trail(const explain::Context& context) const;
  void draw_run(const explain::Context& context, const problem::Problem& problem) const;

 private:
  /// The first of three watches on the same nodes: at the start, at regular steps, and at the end.
  std::optional<std::size_t> losses_;
  std::optional<std::size_t> parameters_;
  std::optional<std::size_t> ahead_;             ///< During every step.
  std::optional<std::size_t> final_parameters_;  ///< Of a classifier.
  std::optional<plan::NodeId> loss_;
};

/// The paths of several conventions in one picture. `problem` is under any one of them.
std::optional<document::Figure> draw_conventions(const problem::Problem& problem,
                                                 const std::vector<Route>& routes);

}  // namespace gradstep::figures
