// A problem's structure as equations. Planning never reads the problem's numbers, so one plan
// serves every problem that differs only in them.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "catalog/losses.hpp"
#include "catalog/optimizers.hpp"
#include "plan/graph/graph.hpp"
#include "plan/update/schedule.hpp"

namespace gradstep::plan {

/// A parameter, a piece of optimizer state, or the count of steps.
struct Variable {
  EquationId equation = none;
  EquationId successor = none;  ///< The equation of its next value, if that has one.
  NodeId current = none;
  NodeId start = none;
  NodeId next = none;
};

struct Searches;

/// An ask, ready to be read off a run.
struct Question {
  Text typed;
  formula::Expr formula;
  Moment moment;
  /// Its value, with any samples as the first axis.
  EquationId equation = none;
  /// The same on an epoch's short last batch, where that has another shape.
  EquationId on_short_batch = none;
  bool is_label = false;  ///< Its entries are places in `classes`, from 1.
  /// Set if it asks for an unknown. `equation` is then only a placeholder; see asks/searches.hpp.
  std::shared_ptr<const Searches> searches;
};

/// The equations that every solution may want to mention. Any may be none.
struct Landmarks {
  EquationId output = none;
  EquationId target = none;
  EquationId sample_loss = none;  ///< Also the loss itself, where that needs no reducing.
  EquationId loss = none;
  const catalog::Loss* named_loss = nullptr;
  std::string loss_name = "L";
};

struct Plan {
  Graph graph;
  Schedule schedule;
  std::vector<Variable> variables;
  std::vector<EquationId> parameters;
  /// Nodes that are computed only because their failure would show a fault: once, and each step.
  std::vector<NodeId> setup_checks;
  std::vector<NodeId> step_checks;
  std::optional<Question> until;
  std::vector<Question> questions;

  std::optional<catalog::Rule> rule;
  Landmarks landmarks;  ///< In the Step phase.

  /// How many samples these are at most; 1 for what all share.
  std::size_t count(Samples samples) const;
  /// What a step computes for its variables.
  std::vector<NodeId> next_values() const;
  /// The variables that the nodes depend on, at once or through earlier steps.
  std::vector<const Variable*> variables_behind(std::vector<NodeId> nodes) const;
  /// How many numbers the parameters are.
  std::size_t parameter_entries() const;
  /// How many numbers the answer to a question holds at most.
  std::size_t answer_entries(const Question& question) const;
};

}  // namespace gradstep::plan
