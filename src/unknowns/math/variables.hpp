// Formulas as polynomials. Whatever is not a sum or a product, such as sigmoid(2x + 1) or 1/x,
// becomes one more variable, and this table remembers what it stands for. So σ(z)(1 - σ(z)) is a
// quadratic in one variable, and like terms gather by themselves.
#pragma once

#include <deque>
#include <functional>

#include "formula/expr.hpp"
#include "unknowns/math/closed_forms.hpp"
#include "unknowns/math/polynomial.hpp"

namespace gradstep::unknowns {

using number::Operation;

/// What some variables are to be replaced by.
using Replacements = std::map<VariableId, Polynomial>;

class Variables {
 public:
  /// A letter, or an operation on earlier variables. Divide stands for the reciprocal of `a`.
  struct Meaning {
    formula::Expr letter;
    Operation operation = Operation::Identity;
    Polynomial a;
    Polynomial b;
  };

  /// With `keeps_calls`, a value such as ln(2) stays a call. Otherwise it becomes a number.
  explicit Variables(bool keeps_calls = false) : keeps_calls_(keeps_calls) {}

  ClosedForms closed_forms;  ///< Of the solutions that have been found.

  /// The first so many letters are written after their coefficients: ax, not xa.
  std::size_t unknowns = 0;

  std::size_t size() const { return meanings_.size(); }
  const Meaning& operator[](VariableId id) const { return meanings_[id]; }
  bool is_call(VariableId id) const { return !meanings_[id].letter; }

  Polynomial add_letter(formula::Expr letter);
  Polynomial pi();
  /// As number::apply.
  Polynomial apply(Operation operation, const Polynomial& a, const Polynomial& b = {});

  /// Also inside calls. Throws MathError where that leaves a call's domain.
  Polynomial replaced(const Polynomial& p, Replacements replacements);
  /// Where p depends on x alone.
  Real value(const Polynomial& p, VariableId x, const Real& at);
  Polynomial derivative(const Polynomial& p, VariableId x);
  /// Whether x occurs, perhaps inside a call.
  bool depends(const Polynomial& p, VariableId x) const;
  bool has_calls(const Polynomial& p) const;

  /// `number` writes a coefficient that is not negative.
  using NumberWriter = std::function<formula::Expr(const Real&)>;
  formula::Expr written(const Polynomial& p, const NumberWriter& number) const;

 private:
  Polynomial call(Operation operation, const Polynomial& a, const Polynomial& b = {});
  Polynomial power(const Polynomial& base, const Polynomial& exponent);
  Polynomial replace_in(const Polynomial& p, Replacements& known);
  Polynomial derivative_of_call(VariableId id, VariableId x);
  formula::Expr written_call(VariableId id, const NumberWriter& number) const;

  bool keeps_calls_;
  std::deque<Meaning> meanings_;
  std::vector<std::vector<VariableId>> letters_inside_;  ///< For each variable, in rising order.
  std::optional<VariableId> pi_;
};

/// Whether the operation takes one formula or another by the sign of a - b: max, abs, sign, <.
bool is_switch(Operation operation);

}  // namespace gradstep::unknowns
