// Defining a named value: its definition, then carried rounding, `assume` and the edits, in that
// order.
#include "plan/builder.hpp"

#include "plan/graph/tensors.hpp"

namespace gradstep::plan {

bool is_carried(const Equation& equation) {
  const bool is_working = equation.role >= Role::Lookahead && equation.role <= Role::Update &&
                          equation.role != Role::Rate;
  return is_working && !equation.is_part && !equation.is_supplied;
}

const catalog::Function& PlanBuilder::row_of(const catalog::Function& function) {
  if (edits.empty()) return function;
  const auto [row, is_new] = edited_rows_.try_emplace(&function, function);
  for (const Edit& edit : edits) {
    if (is_new && edit.function) edit.function(row->second);
  }
  return row->second;
}

NodeId PlanBuilder::variable(Equation equation, NodeId start) {
  const ScopedValue setup(phase, Phase::Setup);
  const NodeId current = graph.input(Op::Variable, graph[start].shape, plan.variables.size());
  equation.definition = current;
  const NodeId reference = define(std::move(equation));
  plan.variables.push_back({graph.equation_of(reference), none, current, start, none});
  return reference;
}

void PlanBuilder::advance(NodeId variable, NodeId next) {
  Variable& advanced = plan.variables[graph[graph.holder_of(variable)].index];
  advanced.successor = graph.equation_of(next);
  // All variables move at once, so one that takes another's old value needs a copy of it.
  const bool is_old_value = graph[graph.holder_of(next)].op == Op::Variable;
  advanced.next = is_old_value ? graph.elementwise(Operation::Identity, next) : next;
}

NodeId PlanBuilder::choose(NodeId condition, NodeId value, NodeId otherwise) {
  const NodeId opposite = graph.elementwise(Operation::Subtract, graph.literal(1), condition);
  return graph.elementwise(Operation::Add, graph.elementwise(Operation::Multiply, condition, value),
                           graph.elementwise(Operation::Multiply, opposite, otherwise));
}

NodeId PlanBuilder::define(Equation equation) {
  equation.phase = phase;
  for (const Edit& edit : edits) {
    if (edit.definition) equation.definition = edit.definition(*this, equation);
  }
  const Node& definition = graph[equation.definition];
  NodeId value = equation.definition;
  if (structure.carry && is_carried(equation)) {
    const bool significant = structure.rounding.kind == number::Rounding::Kind::Significant;
    const bool automatic = structure.rounding.kind == number::Rounding::Kind::Automatic;
    value = graph.elementwise(
        significant ? Operation::RoundSignificant : Operation::RoundDecimals, value,
        graph.literal(automatic ? number::automatic_digits : structure.rounding.digits));
  }
  if (equation.assumed != none) {
    const NodeId assumed = expanded(graph, equation.assumed, definition.shape);
    value = graph.literal_of(is_first_step) != nullptr ? graph.spread(assumed, definition.samples)
                                                       : choose(is_first_step, assumed, value);
  }
  for (const Edit& edit : edits) {
    if (edit.value) value = edit.value(*this, equation, value);
  }
  return graph.define(std::move(equation), value);
}

}  // namespace gradstep::plan
