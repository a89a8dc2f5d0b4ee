// Named values, and bringing their names back into a term: σ(z) becomes a where a = σ(z).
#pragma once

#include <map>
#include <vector>

#include "algebra/term.hpp"

namespace gradstep::algebra {

/// pattern^exponent = value, at any indices in place of the pattern's free ones.
struct Identity {
  Term pattern;
  Term value;
  Rational exponent = 1;
};

/// `term` by the identity, if its top is the pattern or a fitting power of it; else empty.
Term applied(const Identity& identity, Term term);

class Names {
 public:
  /// `name` is a symbol's general entry, and `definition` has the same indices. If it
  /// `is_rearranged`, it is also solved for its parts.
  void define(const Tensor& name, Term definition, bool is_rearranged);
  bool empty() const { return definitions_.empty(); }
  /// A fact that is always worth using, such as Σy = 1.
  void assume(const Identity& identity);

  /// The name of a term, or the term itself if it has none.
  Term named(Term term) const;
  /// With each named value replaced by its definition, once.
  Term unfolded(Term term) const;

  /// Definitions solved for a part: p = eᶻ/S gives eᶻ = pS. These shorten some terms only.
  const std::vector<Identity>& rearrangements() const { return rearrangements_; }

 private:
  void rearrange(Term name, Term definition);

  std::multimap<std::uint64_t, Identity> by_outline_;
  std::vector<Identity> rearrangements_;
  std::map<std::size_t, Tensor> definitions_;  ///< By symbol.
};

}  // namespace gradstep::algebra
