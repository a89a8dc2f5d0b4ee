// A question in its author's words must show every number that varies and that an answer needs.
#pragma once

#include "generate/family.hpp"

namespace gradstep::generate {

/// Throws an Error at the name in `vary` if it does not. `fair` is a variant that can be solved.
void refuse_hidden_numbers(Family& family, const Draw& fair);

}  // namespace gradstep::generate
