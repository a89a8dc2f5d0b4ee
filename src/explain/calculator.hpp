// What a reader gets by typing a substitution into a calculator.
#pragma once

#include "formula/expr.hpp"
#include "number/real.hpp"

namespace gradstep::explain {

/// The value of a scalar formula without names. Throws MathError where it has none.
number::Real calculate(const formula::Expr& expr);

}  // namespace gradstep::explain
