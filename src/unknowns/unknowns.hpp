// The answers to asks for an unknown: solve(...), minimizer(...), largest_rate() and the like.
//
// expansion.hpp turns the plan's values into formulas in the unknowns, math/ has the algebra, and
// kinds/ has one file for each kind of ask, with its working. Every list of solutions is complete:
// where that cannot be proved, the ask is refused.
#pragma once

#include "unknowns/limits.hpp"
#include "unknowns/task.hpp"

namespace gradstep::unknowns {

/// For a question that has `searches`. Call it under number::certify. Throws Error.
/// For `wants_formula`, see Task.
Finding find(const plan::Plan& plan, const plan::Question& question, std::span<const Real> numbers,
             Working& working, bool wants_formula);

struct Values {
  number::Shape shape;
  std::vector<Real> entries;
};

/// The same as numbers alone. It need not be called under number::certify.
Values values_of(const plan::Plan& plan, const plan::Question& question,
                 std::span<const Real> numbers);

/// wording.cpp: what to find, as an exam would put it: "the value of w at which L is least".
document::Prose thing_asked(const plan::Question& question, const Style& style);

}  // namespace gradstep::unknowns
