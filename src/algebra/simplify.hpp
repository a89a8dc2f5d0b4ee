// The search for the shortest of a term's equal forms.
//
// From the leaves upwards, each part is tried as it is, with common factors taken out, multiplied
// out and factored again, and over one denominator. The cheapest form stays, and of equally cheap
// ones the first, so what is already short keeps the form in which it was written.
#pragma once

#include "algebra/names.hpp"

namespace gradstep::algebra {

class Simplifier {
 public:
  /// The names must outlive this, and not change.
  explicit Simplifier(const Names& names) : names_(names) {}

  Term operator()(Term term);

 private:
  Term shortest(Term term);
  Term shortest_at_top(Term term);
  Term with_names(Term term);
  Term constant_total(Term total) const;

  const Names& names_;
  TermMap<Term> shortest_;
  TermMap<Term> with_names_;
};

}  // namespace gradstep::algebra
