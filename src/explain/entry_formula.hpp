// The scalar formula for one entry of an equation, as it is written and with room for its numbers.
#pragma once

#include <vector>

#include "explain/frame.hpp"
#include "explain/notation.hpp"

namespace gradstep::explain {

/// One number of a frame.
struct Operand {
  plan::NodeId node;
  std::size_t entry;
  std::size_t sample;
  formula::Expr symbol;
};

struct EntryFormula {
  formula::Expr written;  ///< In symbols. Empty where no readable formula exists.
  formula::Expr pattern;  ///< The substitution, with plan::placeholder(i) for operands[i].
  /// For f(a long argument): f at the argument's value. Otherwise empty.
  formula::Expr reduced;
  std::vector<Operand> operands;
  bool is_abridged = false;  ///< Terms of a long sum are left out.
  /// It was chosen by the frame's values, as a pooling window's winner is, so it fits no other.
  bool is_particular = false;
  bool has_long_sum = false;  ///< Of three terms or more.
  bool has_padding = false;
  bool lacks_zeros = false;  ///< Terms that are 0 are left out.
};

/// Whether differentiation made an equation's formula, which is then ours to tidy.
inline bool is_derived(const plan::Equation& equation) {
  return equation.role == plan::Role::Gradient || equation.role == plan::Role::Curvature;
}

/// How long sums are written.
struct SumStyle {
  std::size_t most_terms;  ///< A longer one ends in "...".
  /// Leave out the terms that are 0 in this frame, where they are at least half of a long sum.
  bool drops_zeros = false;
};

EntryFormula entry_formula(const plan::Plan& plan, const Notation& notation, const Frame& frame,
                           plan::EquationId equation, Part part, SumStyle style);

/// A quick test that is false if `drops_zeros` could not change the formula.
bool may_sum_zeros(const EntryFormula& formula, const Frame& frame);

/// The nodes whose values an equation's entry formulas may read.
std::vector<plan::NodeId> operands_shown(const plan::Graph& graph, plan::EquationId equation);

}  // namespace gradstep::explain
