// Identities that the normal form does not apply by itself, since they shorten only some terms.
// Each function gives an equal term, or an empty one where it has nothing to offer.
#pragma once

#include "algebra/term.hpp"

namespace gradstep::algebra {

/// eᵃeᵇ as eᵃ⁺ᵇ, and x·xⁿ⁻¹ as xⁿ.
Term with_powers_joined(Term product);

/// δᵢⱼxᵢ as δᵢⱼxⱼ, so that it may cancel against another xⱼ.
Term with_delta_applied(Term product);

/// M⁻¹(Mv + r) as v + M⁻¹r.
Term with_inverse_cancelled(Term sum);

}  // namespace gradstep::algebra
