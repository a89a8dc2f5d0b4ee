// Gathering the like terms that the product rule leaves: w·w + w·w + w·w is 3w².
#pragma once

#include "explain/entry_formula.hpp"

namespace gradstep::explain {

/// An equal formula that names its values fewer times, or an empty one. Any other formula is best
/// left as the chain rule made it, since a reader can see where each factor comes from.
formula::Expr with_terms_gathered(const formula::Expr& formula);

/// The same for an entry, in its symbols and in its substitution alike.
void gather_terms(EntryFormula& entry);

}  // namespace gradstep::explain
