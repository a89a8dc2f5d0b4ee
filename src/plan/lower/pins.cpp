// Finding the named value behind an ask, and the nodes that replace its entries.
#include "plan/lower/pins.hpp"

#include <algorithm>
#include <numeric>

#include "plan/builder.hpp"

namespace gradstep::plan {
namespace {

/// Follows indices and the stacking of samples down to a named value.
EquationId named_behind(const Graph& graph, NodeId id, std::vector<std::size_t>& entries) {
  for (; graph[id].op != Op::Reference; id = graph[id].inputs[0]) {
    const Node& node = graph[id];
    if (node.is(Primitive::Gather)) {
      if (std::ranges::count(node.task.table, none) > 0) return none;
      for (std::size_t& entry : entries) entry = static_cast<std::size_t>(node.task.table[entry]);
    } else if (node.op != Op::View && node.op != Op::Call && !node.is(Primitive::StoreSamples)) {
      return none;
    }
  }
  return graph.equation_of(id);
}

}  // namespace

std::optional<Origin> origin_of(const Plan& plan, const Question& question) {
  const Graph& graph = plan.graph;
  const Moment& moment = question.moment;
  const std::optional<std::int64_t> step = moment.known_step(plan.schedule);
  if (!step) return std::nullopt;
  const NodeId asked = graph.equations[question.equation].definition;
  Origin origin{none, moment.after ? *step : *step - 1,
                std::vector<std::size_t>(graph.size(asked))};
  std::iota(origin.entries.begin(), origin.entries.end(), 0);
  origin.equation = named_behind(graph, asked, origin.entries);
  if (origin.equation == none) return std::nullopt;

  const Node& value = graph[graph.equations[origin.equation].definition];
  if (value.op == Op::Variable) {
    // A parameter or a piece of state was worked out by the step before.
    origin.equation = plan.variables[value.index].successor;
    if (origin.equation == none || --origin.steps_done < plan.schedule.start) return std::nullopt;
  } else if (value.samples == Samples::Batch) {
    for (std::size_t& entry : origin.entries) {
      entry += plan.schedule.first_sample(*step) * value.size();
    }
  }
  if (graph.equations[origin.equation].role < Role::Lookahead) return std::nullopt;
  return origin;
}

Pin::Pin(const Plan& plan, Origin origin, std::size_t first)
    : origin_(std::move(origin)), first_(first) {
  const Equation& equation = plan.graph.equations[origin_.equation];
  name_ = equation.name;
  phase_ = equation.phase;
  samples_ = plan.graph[equation.definition].samples;
  rows_ = plan.count(samples_ == Samples::Batch ? Samples::Train : samples_);
  entries_ = rows_ * plan.graph.size(equation.definition);
}

Edit Pin::edit() const {
  return {.value = [pin = *this](PlanBuilder& builder, const Equation& equation, NodeId value) {
    return pin.pinned(builder, equation, value);
  }};
}

void Pin::hold(std::span<const number::Real> answer, std::vector<number::Real>& numbers) const {
  for (std::size_t i = 0; i < answer.size(); ++i) {
    numbers[first_ + origin_.entries[i]] = number::Real(1);
    numbers[first_ + entries_ + origin_.entries[i]] = answer[i];
  }
}

/// The pin's numbers are a 1 for each entry that it holds, and then the entries.
NodeId Pin::pinned(PlanBuilder& builder, const Equation& equation, NodeId value) const {
  Graph& graph = builder.graph;
  if (equation.phase != phase_ || equation.role == Role::Ask || equation.name != name_ ||
      graph[value].samples != samples_ || rows_ * graph.size(value) != entries_) {
    return value;
  }
  const auto numbers = [&](std::size_t first) {
    if (samples_ == Samples::None) return graph.input(Op::Numbers, graph[value].shape, first);
    const NodeId table = graph.input(Op::Numbers, {rows_, graph.size(value)}, first);
    return graph.view(graph.load_samples(table, samples_), graph[value].shape);
  };
  NodeId holds = numbers(first_);
  if (phase_ != Phase::Setup) {
    const NodeId is_now =
        graph.elementwise(Operation::Equal, builder.steps_done, graph.literal(origin_.steps_done));
    holds = graph.elementwise(Operation::Multiply, holds, is_now);
  }
  return builder.choose(holds, numbers(first_ + entries_), value);
}

}  // namespace gradstep::plan
