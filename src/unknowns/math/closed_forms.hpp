// Solutions as a textbook writes them: 1/3, (1 + √5)/2, ln(9). A form is noted when its value is
// found, and later looked up by that very value, never by its digits.
#pragma once

#include "formula/expr.hpp"
#include "unknowns/math/roots.hpp"

namespace gradstep::unknowns {

/// An exact number in the formula language: 0.25, or 1/3. Throws Error for any other.
formula::Expr exact_number(const Real& value);
/// The same without decimals: 1/4.
formula::Expr exact_fraction(const Real& value);

class ClosedForms {
 public:
  void note(const Real& value, formula::Expr form) { known_.emplace_back(value, std::move(form)); }
  /// Of all the real roots of one polynomial, notes those that a quadratic factor gives.
  void note_surds(const std::vector<Root>& roots);

  /// Empty if none is known.
  formula::Expr of(const Real& value) const;

 private:
  std::vector<std::pair<Real, formula::Expr>> known_;
};

}  // namespace gradstep::unknowns
