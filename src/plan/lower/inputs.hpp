// What a problem starts from: givens, parameters, samples, and the count of steps.
#pragma once

#include <string>

#include "plan/lower/lower.hpp"

namespace gradstep::plan {

class Inputs {
 public:
  explicit Inputs(PlanBuilder& builder);
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;
  ~Inputs() = default;

  /// A tensor from the file; a formula in it is read in `scope`.
  NodeId value(const problem::Value& value, const Scope& scope);
  /// The row of `rows` that belongs to the step being made, the first row to the first step run.
  NodeId this_step_of(NodeId rows, NodeId step_number);
  /// The number of samples over which a phase takes its mean.
  NodeId sample_count(Samples samples);

  /// Labels are left out of both scopes, since their meaning depends on the model's output.
  Scope givens;
  Scope parameters;  ///< Inside `givens`.
  /// Each column of samples as one tensor, with the sample as its first axis.
  Scope train;
  Scope test;
  NodeId given_label = none;

  NodeId steps_done = none;
  NodeId step_number = none;  ///< t, during a step.
  NodeId epoch = none;

 private:
  void count_steps();
  void load(const problem::Samples& samples, Scope& columns);
  void standardize();

  PlanBuilder& builder_;
  Graph& graph_;
  Scope letters_;  ///< The only names that the formula of a given or a starting value may use.
};

/// The equation of the parameter with this name. Throws an Error that suggests one.
EquationId parameter_named(const Plan& plan, const Text& name);

}  // namespace gradstep::plan
