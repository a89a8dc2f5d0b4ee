// Unknowns in a problem whose sizes are letters too: the normal equations, and their like.
//
// The gradient, or the difference of an equation's two sides, is derived as any formula is. If it
// is linear in the unknown q it is A q - b, and then q is A⁻¹ b. The result is held to the numeric
// answer at seeded points before it is given.
#pragma once

#include "problem/problem.hpp"
#include "unknowns/unknowns.hpp"

namespace gradstep::letters {

/// Whether some letter has no fixed list of entries, so that src/unknowns cannot leave it open.
bool has_open_sizes(const problem::Structure& structure);

/// For a question of the problem's stand-in. Throws Error.
unknowns::Finding find_with_open_sizes(const problem::Problem& problem, const problem::Ask& ask,
                                       const plan::Plan& plan, const plan::Question& question,
                                       unknowns::Working& working);

}  // namespace gradstep::letters
