// The chain rule in letters, from the top down, with a line for each named value on the way:
//
//   ∂L/∂qⱼ = Σᵤ Σᵢ ∂L/∂uᵢ · ∂uᵢ/∂qⱼ, over the values u whose formulas use q.
//
// The top may be a vector, whose indices then come first in every line; that gives Jacobians and
// Hessians. A formula with a long inner part gets a name u for it, as a teacher would give it one.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <optional>

#include "algebra/derivative.hpp"
#include "algebra/simplify.hpp"
#include "letters/symbolic_plan.hpp"

namespace gradstep::letters {

class BackwardPass {
 public:
  struct Setup {
    /// What is differentiated; with supplied gradients the penalty, or null.
    const Quantity* top = nullptr;
    std::optional<algebra::Tensor> definition;  ///< Of the top, if that is no equation.
    formula::Expr top_look;
    formula::Expr top_written;             ///< Empty for the loss.
    const Quantity* stands_for = nullptr;  ///< For a Hessian: the gradient that the top is.
    std::vector<std::pair<const Quantity*, algebra::Tensor>> supplied;
    std::vector<const Quantity*> targets;  ///< By what it is likely to be differentiated.
    bool in_letters_only = false;          ///< The names will be unfolded afterwards.
  };

  /// The derivative of the top by one quantity. Its terms have the indices of `derivative`.
  struct Line {
    const Quantity* by = nullptr;
    const Quantity* derivative = nullptr;
    /// The values that use `by`, each with its own line; null where that is the top itself.
    std::vector<const Line*> through;
    /// ∂u/∂q for each of those, where that is one number; else empty.
    algebra::Terms links;
    algebra::RulesUsed rules;
    bool is_supplied = false;
    bool has_vanishing_path = false;  ///< The share of some path adds up to 0.
    algebra::Term unsimplified;       ///< As the rules give it.
    algebra::Term staged;             ///< In the derivatives of the lines above.
    algebra::Term full;               ///< Without them, unless that would be too long.

    /// Whether it uses no line above it.
    bool is_first() const { return std::ranges::count(through, nullptr) == std::ssize(through); }
  };

  BackwardPass(SymbolicPlan& symbols, Setup chosen);
  BackwardPass(const BackwardPass&) = delete;
  BackwardPass& operator=(const BackwardPass&) = delete;
  ~BackwardPass() = default;

  const Line& line_for(const Quantity& by);
  /// The derivative in the problem's own names.
  algebra::Tensor result(const Quantity& by);
  /// With each inner part's formula in place of its name.
  algebra::Term without_inner_names(algebra::Term term);

  const Setup setup;
  std::deque<Line> lines;  ///< Those made so far, each after those that it uses.
  /// What the top depends on, from the inputs up, with inner parts by name.
  std::vector<std::pair<const Quantity*, algebra::Term>> forward;

 private:
  void visit(const Quantity& quantity);
  algebra::Term definition_of(const Quantity& quantity);
  bool varies(algebra::Term term) const;
  algebra::Term with_inner_names(algebra::Term term);
  algebra::Term inner_name(algebra::Term part);
  void add_forward(const Quantity& quantity, algebra::Term definition);
  void refuse_hidden_use(const Quantity& by);
  algebra::Terms indices_for(const Quantity& quantity, std::size_t first) const;
  algebra::Terms with_upper(const Quantity& quantity, const algebra::Terms& own) const;
  const Quantity& declare_derivative(const Quantity& by, const algebra::Terms& indices);
  algebra::Term identity(const algebra::Terms& indices) const;

  SymbolicPlan& symbols_;
  algebra::Terms upper_;  ///< The top's indices.
  std::map<const Quantity*, algebra::Term> definitions_;
  std::map<const Quantity*, std::vector<const Quantity*>> users_;
  std::set<const Quantity*> visited_, varying_;
  std::map<const Quantity*, const Line*> by_quantity_;
  std::map<std::size_t, const Line*> by_derivative_;
  algebra::Names own_names_, all_names_;
  algebra::Simplifier in_own_names_{own_names_}, in_all_names_{all_names_};
};

}  // namespace gradstep::letters
