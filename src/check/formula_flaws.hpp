// Whether a formula answers its question, or only asks it again in other words.
#pragma once

#include "check/formula_reading.hpp"

namespace gradstep::check {

/// `given` is planned in the same plan as the ask that it answers.
FormulaAsk::Flaw flaw_of(const problem::Structure& structure, const plan::Plan& plan,
                         AskId answered, const plan::Question& given);

}  // namespace gradstep::check
