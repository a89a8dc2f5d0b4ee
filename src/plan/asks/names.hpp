// What the names in an ask stand for, as far as that does not depend on the moment.
#pragma once

#include <algorithm>
#include <string>

#include "plan/update/update.hpp"

namespace gradstep::plan {

struct AskNames {
  const problem::Structure& structure;
  const Graph& graph;
  Model& step;
  const Update* update;  ///< Null without an optimizer.

  /// The reduced loss, by its own name or by the course's.
  bool is_loss(const std::string& name) const {
    return step.has_loss() && (name == "loss" || name == step.landmarks().loss_name) &&
           (step.find(name) == none ||
            graph.equation_of(step.find(name)) == step.landmarks().sample_loss);
  }

  /// A name of the problem's own, which hides any built-in meaning.
  bool is_defined(const std::string& name) const {
    return step.find(name) != none || is_loss(name);
  }

  /// A line of the working that belongs to no parameter and that the problem need not have named,
  /// such as the penalty, or the mean inside normalize.
  static bool is_line(const Equation& equation) {
    return equation.subject == none && equation.role >= Role::Scaling && equation.role != Role::Ask;
  }

  /// The "velocity" of velocity(w).
  bool is_optimizer_value(const std::string& function) const {
    return update != nullptr && std::ranges::count(update->value_names(), function) > 0;
  }

  static bool differentiates(const std::string& function) {
    return function == "grad" || function == "derivative" || function == "hessian" ||
           function == "delta";
  }
};

}  // namespace gradstep::plan
