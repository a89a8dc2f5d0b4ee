// What every part of planning works on: the problem's structure, and the graph as it grows.
#pragma once

#include <utility>

#include "plan/edits.hpp"
#include "plan/plan.hpp"
#include "problem/problem.hpp"

namespace gradstep::plan {

class Sweep;

class PlanBuilder {
 public:
  PlanBuilder(const problem::Structure& planned, Plan& growing, Edits departures)
      : structure(planned), plan(growing), graph(growing.graph), edits(std::move(departures)) {}

  /// Adds an equation to the current phase and returns its reference. Every named value passes
  /// through here, so this is where `assume` pins it, `carry` rounds it and edits change it.
  NodeId define(Equation equation);

  /// A catalog function as the edits leave it.
  const catalog::Function& row_of(const catalog::Function& function);

  /// A named value that is carried from step to step. `advance` gives its next value.
  NodeId variable(Equation equation, NodeId start);
  void advance(NodeId variable, NodeId next);

  /// `value` where the condition is 1, and `otherwise` where it is 0.
  NodeId choose(NodeId condition, NodeId value, NodeId otherwise);

  const problem::Structure& structure;
  Plan& plan;
  Graph& graph;
  const Edits edits;
  Phase phase = Phase::Setup;
  /// The backward pass that is adding equations, if any.
  Sweep* sweep = nullptr;
  NodeId steps_done = none;
  /// 1 during the first step that is run, else 0.
  NodeId is_first_step = none;

 private:
  std::map<const catalog::Function*, catalog::Function> edited_rows_;
};

/// Whether carrying rounds this value: only one that a student would write down and use again.
bool is_carried(const Equation& equation);

/// Sets a variable for as long as it lives.
template <class Value>
class ScopedValue {
 public:
  ScopedValue(Value& variable, Value value)
      : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = std::move(before_); }

 private:
  Value& variable_;
  Value before_;
};

}  // namespace gradstep::plan
