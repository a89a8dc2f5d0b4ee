// From a problem's structure to its plan, in the order of one step: the inputs, the optimizer's
// look-ahead, the model and its loss, the gradients, the update, and then the asks.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "plan/update/update.hpp"

namespace gradstep::plan {

/// Builds the plan, and stays at hand so that a solution can ask for more than the problem does.
class Planner {
 public:
  /// Throws a located Error for whatever is wrong with the structure, which must outlive this.
  /// With edits, it is the one that `edited` gave.
  explicit Planner(const problem::Structure& structure, Edits edits = {});
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  ~Planner() = default;

  /// Adds what one more ask needs. It changes no equation that is there already.
  Question ask(const problem::Ask& ask);
  /// The same for a value that the program itself wants, if that makes sense for the problem.
  std::optional<Question> query(const formula::Expr& value, const Moment& moment);
  /// The node that holds a named value after the last step, if the problem has it.
  std::optional<NodeId> final_node(const std::string& name);

  Plan plan;
  PlanBuilder builder;

 private:
  friend class AskReader;
  friend class SearchReader;

  Model& model(Phase phase);
  std::vector<problem::Ask> default_asks();
  void guard_loss();
  void refuse_unused();

  Inputs inputs_;
  std::optional<Update> update_;
  std::array<std::unique_ptr<Model>, 4> models_;
};

}  // namespace gradstep::plan
