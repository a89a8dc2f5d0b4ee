// The normaliser for formulas in single numbers, for callers that need no terms.
//
// A name keeps its look, and whatever is not scalar arithmetic, such as A @ x or x[1], is taken as
// one more name. A formula that is too long, or that divides by 0, comes back as it is.
#pragma once

#include "formula/expr.hpp"

namespace gradstep::algebra {

/// The shortest equal formula that is found, in the order in which it was written:
/// w*w + 3*w*w - w is 4*w^2 - w.
formula::Expr simplified(const formula::Expr& formula);

/// Multiplied out, with like terms gathered.
formula::Expr expanded(const formula::Expr& formula);

}  // namespace gradstep::algebra
