// Putting numbers into a formula, with enough digits for it to give the printed result.
#pragma once

#include "explain/entry_formula.hpp"
#include "number/digits.hpp"

namespace gradstep::explain {

struct Substitution {
  formula::Expr expr;  ///< Empty if no sensible number of digits gives the result.
  bool exact = true;   ///< No operand is rounded.
  int extra_digits = 0;
  /// It gives exactly 0, as the true operands do, so that "=" holds however they are rounded.
  bool is_exactly_zero = false;
};

/// Typed into a calculator, the substitution gives `result` to within a unit of its last place.
Substitution substitute(const formula::Expr& pattern, const EntryFormula& formula,
                        const Frame& frame, const number::Printed& result,
                        const number::Rounding& rounding);

}  // namespace gradstep::explain
