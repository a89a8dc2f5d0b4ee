// The pictures of what asks for unknowns have found: the rates that converge, and joints.
#pragma once

#include "question/unknown_answers.hpp"

namespace gradstep::figures {

/// Adds them at the end of the document so far, if the options ask for pictures.
void draw_findings(const explain::Context& context, const problem::Problem& problem,
                   const question::UnknownAnswers& answers);

}  // namespace gradstep::figures
