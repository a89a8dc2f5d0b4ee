// The digits of the working: one entry's substitution and result, and the two ways to report them.
#pragma once

#include "explain/substitution.hpp"
#include "explain/wording.hpp"
#include "solution/solution.hpp"

namespace gradstep::explain {

struct WorkedEntry {
  /// Stands in for the wording's formula where terms that are 0 are left out.
  std::optional<EntryFormula> shortened;
  const Wording& wording;
  number::Printed result;
  Substitution numbers;
  Substitution reduced;  ///< Of f(a long argument), with the argument worked out.

  const EntryFormula& formula() const { return shortened ? *shortened : wording.entry; }
};

/// An entry of an equation's value, as a result is printed.
number::Printed printed_result(const plan::Equation& equation, const Frame& frame, Part part,
                               const number::Rounding& rounding);

/// Appends the substitution, the reduced one and the result, leaving out any that repeats the next.
void append_numbers(std::vector<document::Term>& terms, const WorkedEntry& entry);

/// Whether this is a number alone, with or without its sign.
bool is_bare(const formula::Expr& expr);

}  // namespace gradstep::explain
