// A stand-in's plan as terms of the algebra: a symbol for each equation, and its definition in
// index notation. Each stand-in size turns back into its letter here.
#pragma once

#include <map>
#include <memory>

#include "algebra/names.hpp"
#include "algebra/write.hpp"
#include "explain/notation.hpp"
#include "letters/stand_in.hpp"

namespace gradstep::letters {

/// Anything that has a symbol: a letter, an equation, an inner part of one, or a derivative.
struct Quantity {
  algebra::Tensor name;
  formula::Expr written;  ///< As an ask spells it.
  formula::Expr look;
  plan::EquationId equation = plan::none;
  bool is_letter = false;
  bool is_inner = false;   ///< Named by us for the working, so no ask knows it.
  bool by_sample = false;  ///< Its first axis is the sample.
  bool is_row = false;
  /// Of a derivative ∂p/∂q: how many of its axes are p's.
  std::size_t upper_axes = 0;

  bool is_derivative() const { return look->kind == formula::Kind::Partial; }
};

class NodeReader;

class SymbolicPlan {
 public:
  explicit SymbolicPlan(const StandIn& planned);
  SymbolicPlan(const SymbolicPlan&) = delete;
  SymbolicPlan& operator=(const SymbolicPlan&) = delete;
  ~SymbolicPlan();

  const Quantity& quantity(plan::EquationId id);
  /// The quantity of which a symbol is an entry.
  const Quantity& quantity(algebra::Term entry) const { return quantities_.at(entry->id); }
  /// Gives a quantity its symbol. An axis of size 1 takes no index.
  const Quantity& declare(Quantity quantity, algebra::Terms shape);
  /// A name that nothing has yet: `preferred`, or else another letter.
  std::string free_name(const std::string& preferred = "u");
  /// The letter whose numbers start at this place among the stand-in's, or null.
  const Quantity* letter_at(std::size_t first);
  /// The number of samples that come before the batch of the current step.
  const Quantity& batch_start();

  /// The value of a node, with any sample as its first axis. Throws Error where it has no formula.
  algebra::Tensor read(plan::NodeId node);
  /// A length of the stand-in, as its letter or its number.
  algebra::Term size(std::size_t length);
  /// The equation with this name in a phase, or else among the inputs; none if there is none.
  plan::EquationId find(std::string_view name, plan::Phase phase) const;
  /// Whether the model computes a quantity, so that derivatives pass through it.
  bool is_computed(const Quantity& quantity) const;
  /// What may be taken for granted: that the target of cross-entropy sums to 1.
  algebra::Names facts();

  const StandIn& stand_in;
  const plan::Plan& plan;
  const plan::Graph& graph;
  const problem::Structure& structure;
  const explain::Notation notation;
  algebra::Algebra algebra;
  algebra::Style style;
  bool target_sums_to_one = false;
  algebra::Names inner_names;  ///< Of inner parts, which all backward passes share.

 private:
  formula::Expr look_of(plan::EquationId id) const;
  const Quantity* letter_behind(const plan::Equation& equation);

  std::unique_ptr<NodeReader> reader_;
  std::map<std::size_t, Quantity> quantities_;  ///< By symbol.
  std::map<plan::EquationId, const Quantity*> by_equation_;
  std::map<std::size_t, const Quantity*> letters_;
  const Quantity* batch_start_ = nullptr;
};

}  // namespace gradstep::letters
