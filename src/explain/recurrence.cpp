// A cell is known by the shape of its state's equation: a sum of two products, in each of which one
// factor is a sigmoid, and in one of which the other is a tanh.
#include "explain/recurrence.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "plan/graph/algebra.hpp"

namespace gradstep::explain {
namespace {

using number::Operation;
using plan::EquationId;
using plan::Graph;
using plan::NodeId;
using plan::none;
using plan::Role;

/// The argument of a call of this function, or of a named value that is one; otherwise none.
NodeId argument_of(const Graph& graph, NodeId id, std::string_view function) {
  if (const EquationId named = graph.equation_of(id); named != none) {
    id = graph.equations[named].definition;
  }
  const bool is_it =
      graph.is_written(id, formula::Kind::Call) && graph.call_of(id).look->text == function;
  return is_it ? graph.call_of(id).args[0] : none;
}

/// gate·value or (1 - gate)·value, where the gate is a named sigmoid.
struct Gated {
  EquationId gate;
  bool is_complement;
  NodeId value;
};

std::optional<Gated> as_gated(const Graph& graph, NodeId id) {
  if (!graph[id].is(Operation::Multiply)) return std::nullopt;
  for (const std::size_t side : {0U, 1U}) {
    NodeId factor = graph[id].inputs[side];
    const bool is_complement = graph[factor].is(Operation::Subtract) &&
                               plan::is_literal(graph, graph[factor].inputs[0], 1);
    if (is_complement) factor = graph[factor].inputs[1];
    if (graph.equation_of(factor) != none && argument_of(graph, factor, "sigmoid") != none) {
      return Gated{graph.equation_of(factor), is_complement, graph[id].inputs[1 - side]};
    }
  }
  return std::nullopt;
}

/// The equations that `id` is worked out from, as far back as those that follow `after`.
std::set<EquationId> sources_of(const Graph& graph, EquationId id, EquationId after) {
  std::set<EquationId> found;
  for (std::vector<EquationId> pending = {id}; !pending.empty();) {
    const plan::Equation& user = graph.equations[pending.back()];
    pending.pop_back();
    for (const EquationId used : user.uses) {
      if (found.insert(used).second && used > after) pending.push_back(used);
    }
  }
  return found;
}

/// Looks for hidden = output·tanh(state) among the next few equations.
bool find_lstm_output(const Graph& graph, Cell& cell) {
  constexpr EquationId farthest = 8;
  const auto end = std::min(cell.state + farthest, static_cast<EquationId>(graph.equations.size()));
  for (EquationId id = cell.state + 1; id < end; ++id) {
    const std::optional<Gated> product = as_gated(graph, graph.equations[id].definition);
    const NodeId squashed = product ? argument_of(graph, product->value, "tanh") : none;
    if (squashed == none || product->is_complement || graph.equation_of(squashed) != cell.state)
      continue;
    cell.output = product->gate;
    cell.hidden = id;
    cell.hidden_before = predecessor_of(graph, id);
    return true;
  }
  return false;
}

/// The cell whose state `id` is, if it is one.
std::optional<Cell> cell_at(const Graph& graph, EquationId id) {
  const plan::Node& sum = graph[graph.equations[id].definition];
  if (graph.equations[id].role != Role::Forward || !sum.is(Operation::Add)) return std::nullopt;
  std::optional<Gated> kept = as_gated(graph, sum.inputs[0]);
  std::optional<Gated> added = as_gated(graph, sum.inputs[1]);
  if (!kept || !added) return std::nullopt;
  // The candidate is worked out later than the state before it.
  if (graph.equation_of(kept->value) > graph.equation_of(added->value)) std::swap(kept, added);
  const EquationId before = graph.equation_of(kept->value);
  Cell cell{.candidate = graph.equation_of(added->value)};
  if (before == none || argument_of(graph, added->value, "tanh") == none) return std::nullopt;

  if (kept->gate != added->gate) {
    cell.forget = kept->gate;
    cell.input = added->gate;
    cell.state = id;
    cell.state_before = before;
    const bool is_lstm =
        !kept->is_complement && !added->is_complement && find_lstm_output(graph, cell);
    return is_lstm ? std::optional(cell) : std::nullopt;
  }
  cell.update = kept->gate;
  cell.update_keeps = added->is_complement;
  cell.hidden = id;
  cell.hidden_before = before;
  for (const EquationId used : sources_of(graph, cell.candidate, before)) {
    const bool is_gate = argument_of(graph, graph.equations[used].reference, "sigmoid") != none;
    if (is_gate && used > before && used != cell.update) cell.reset = used;
  }
  const bool is_gru = cell.reset != none && kept->is_complement != added->is_complement;
  return is_gru ? std::optional(cell) : std::nullopt;
}

}  // namespace

std::string_view Cell::role_of(EquationId id) const {
  const std::array<std::pair<EquationId, std::string_view>, 8> roles = {{{forget, "forget gate"},
                                                                         {input, "input gate"},
                                                                         {output, "output gate"},
                                                                         {reset, "reset gate"},
                                                                         {update, "update gate"},
                                                                         {candidate, "candidate"},
                                                                         {state, "cell state"},
                                                                         {hidden, "hidden state"}}};
  for (const auto& [equation, role] : roles) {
    if (equation == id) return role;
  }
  return {};
}

std::vector<Cell> cells_of(const Graph& graph) {
  std::vector<Cell> cells;
  for (EquationId id = 0; id < std::ssize(graph.equations); ++id) {
    if (const std::optional<Cell> cell = cell_at(graph, id)) cells.push_back(*cell);
  }
  return cells;
}

EquationId predecessor_of(const Graph& graph, EquationId id) {
  const std::string& name = graph.equations[id].name;
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  const std::optional<std::int64_t> number = as_whole(std::string_view(name).substr(digits));
  if (!number) return none;
  const std::string wanted = name.substr(0, digits) + std::to_string(*number - 1);
  while (--id != none && graph.equations[id].name != wanted) {
  }
  return id;
}

NodeId input_behind(const Graph& graph, EquationId id, EquationId after) {
  const auto is_input = [&](NodeId node) {
    const EquationId named = graph.equation_of(node);
    if (named == none) return false;
    const std::string& name = graph.equations[named].name;
    return to_lower(name[0]) == 'x' &&
           name.find_first_not_of("_0123456789", 1) == std::string::npos;
  };
  for (std::set<NodeId> pending = {graph.equations[id].definition}; !pending.empty();) {
    const NodeId node = pending.extract(std::prev(pending.end())).value();
    const bool is_entry = graph.is_written(node, formula::Kind::Index);
    if (is_input(is_entry ? graph.call_of(node).args[0] : node)) return node;
    const EquationId named = graph.equation_of(node);
    if (named > after && graph.equations[named].role == Role::Forward) {
      pending.insert(graph.equations[named].definition);
    }
    pending.insert(graph.operands(node).begin(), graph.operands(node).end());
  }
  return none;
}

std::vector<EquationId> recurrent_states(const Graph& graph) {
  const auto is_computed = [&](EquationId id) {
    return id != none && graph.equations[id].role == Role::Forward &&
           graph.equations[id].phase == plan::Phase::Step;
  };
  // Of the chains h, c and z of one network, the state is the one that ends last.
  for (auto last = static_cast<EquationId>(graph.equations.size()); last-- > 0;) {
    if (!is_computed(last)) continue;
    std::vector<EquationId> states;
    EquationId state = last;
    for (EquationId before = predecessor_of(graph, state);
         is_computed(before) && sources_of(graph, state, before).contains(before) &&
         input_behind(graph, state, before) != none;
         before = predecessor_of(graph, state)) {
      states.push_back(std::exchange(state, before));
    }
    if (states.empty() || input_behind(graph, state, none) == none) continue;
    states.push_back(state);
    std::ranges::reverse(states);
    return states;
  }
  return {};
}

}  // namespace gradstep::explain
