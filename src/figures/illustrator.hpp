// Chooses a solution's pictures, and has the run record what they need.
#pragma once

#include <optional>

#include "figures/grids.hpp"
#include "figures/pictures.hpp"

namespace gradstep::figures {

class Illustrator {
 public:
  /// Adds its watches to the outline. It adds none unless the options ask for pictures.
  Illustrator(plan::Planner& planner, const solution::Options& options, explain::Outline& outline);

  /// Once the first step is worked: puts the diagram of the model before that working, and the
  /// pictures of its windows and attention weights after its forward pass.
  void draw_model(const explain::Context& context) const;
  /// Fills `Solution::trail`, and given that draws the pictures of the whole run.
  void read_trail(const explain::Context& context) const;
  void draw_run(const explain::Context& context, const problem::Problem& problem) const;

 private:
  /// The first of three watches on the same nodes: at the start, at regular steps, and at the end.
  std::optional<std::size_t> losses_;
  std::optional<std::size_t> parameters_;
  std::optional<std::size_t> ahead_;  ///< During every step.
  std::optional<std::size_t> first_parameters_;
  std::optional<std::size_t> final_parameters_;
  bool draws_regions_ = false;
  bool draws_function_ = false;
  std::vector<GridCall> grids_;
  std::optional<plan::NodeId> loss_;
};

/// The diagram of the model with only the numbers that the problem states, for its question.
std::optional<document::Figure> draw_stated_model(const explain::Context& context,
                                                  const problem::Problem& problem);

/// The paths of several conventions in one picture. `problem` is under any one of them.
std::optional<document::Figure> draw_conventions(const problem::Problem& problem,
                                                 const std::vector<Route>& routes);

}  // namespace gradstep::figures
