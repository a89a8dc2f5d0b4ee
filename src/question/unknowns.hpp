// Asks for unknowns, in the symbols and words of the rest of a question or a solution.
#pragma once

#include "explain/context.hpp"
#include "unknowns/unknowns.hpp"

namespace gradstep::question {

/// The context must outlive it.
unknowns::Style style_of(const explain::Context& context);

/// "after step 2", or "" where the moment makes no difference to an ask for an unknown.
std::string moment_of_search(const explain::Context& context, const plan::Question& question);

}  // namespace gradstep::question
