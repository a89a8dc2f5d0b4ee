// Finding the recurrent structure in a model's equations, whatever names the user gave them.
#pragma once

#include <string_view>
#include <vector>

#include "plan/plan.hpp"

namespace gradstep::explain {

/// One time step of an LSTM or a GRU. What the other kind has is none.
struct Cell {
  plan::EquationId candidate = plan::none;
  plan::EquationId hidden = plan::none;
  plan::EquationId hidden_before = plan::none;  ///< May be none for an LSTM.

  // An LSTM: state = forget·state_before + input·candidate, hidden = output·tanh(state).
  plan::EquationId forget = plan::none;
  plan::EquationId input = plan::none;
  plan::EquationId output = plan::none;
  plan::EquationId state = plan::none;
  plan::EquationId state_before = plan::none;

  // A GRU: hidden = (1 - update)·hidden_before + update·candidate.
  plan::EquationId reset = plan::none;
  plan::EquationId update = plan::none;
  bool update_keeps = false;  ///< The course swaps update and 1 - update.

  bool is_lstm() const { return state != plan::none; }
  /// "forget gate", "candidate" and so on; empty for an equation that is not this cell's.
  std::string_view role_of(plan::EquationId id) const;
};

/// Of every phase, in order.
std::vector<Cell> cells_of(const plan::Graph& graph);

/// The states h1, h2, ... of a step's forward pass, each of which follows from the one before and
/// from an input of its own. Empty if there are not two.
std::vector<plan::EquationId> recurrent_states(const plan::Graph& graph);

/// The value with the same name but for a number that is one less, as h0 is for h1; or none.
plan::EquationId predecessor_of(const plan::Graph& graph, plan::EquationId id);

/// The node of the input x2 or x[2] from which `id` is worked out, looking no farther back than
/// the equations that follow `after`; or none.
plan::NodeId input_behind(const plan::Graph& graph, plan::EquationId id, plan::EquationId after);

}  // namespace gradstep::explain
