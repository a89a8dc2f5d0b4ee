// The derivative of a term by one entry of a symbol, all other symbols being held fixed.
//
// ∂xᵢ/∂xⱼ is δᵢⱼ, so the rules for numbers are all that vectors and matrices need. A function's
// slope comes from its row in the catalog; a function f that has no row gets f′.
#pragma once

#include <set>
#include <string>

#include "algebra/term.hpp"

namespace gradstep::algebra {

/// What a derivative drew on, for the words beside its line.
struct RulesUsed {
  bool sum = false;
  bool product = false;
  bool quotient = false;
  bool power = false;
  std::set<std::string> functions;
};

/// The index variables of `entry` must not be free in `term`, unless they mean the same there.
Term derivative(Term term, Term entry, RulesUsed* rules = nullptr);

/// The derivative of a call of numbers by one of its arguments.
Term slope_of(Term call, std::size_t argument);

}  // namespace gradstep::algebra
