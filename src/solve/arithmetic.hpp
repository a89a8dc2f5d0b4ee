// Whether a problem is run on certified reals or on doubles. That depends on the problem alone.
#pragma once

#include "plan/plan.hpp"

namespace gradstep::solve {

enum class Arithmetic {
  /// Hand size, or --certify: digits that cannot be settled are an error.
  Certified,
  /// Longer, but cheap or at the mercy of exact ties: certified if a few thousand bits suffice.
  CertifiedIfEasy,
  /// Doubles, run twice to see whether rounding reaches the printed digits; if so, certified reals.
  FloatingChecked,
  /// Doubles; if they overflow or underflow, certified reals get a try.
  FloatingFirst,
  Floating,
};

/// Throws Error for a run past the limit on work.
Arithmetic arithmetic_for(const plan::Plan& plan, const problem::Structure& structure, bool insist);

}  // namespace gradstep::solve
