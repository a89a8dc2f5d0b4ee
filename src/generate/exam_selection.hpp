// Choosing the versions of an exam file. So that rewording or dropping a part changes no version,
// a variant is judged without the parts, by all the values that a part could ask for. It should
// have few flaws, and then few values in common with the versions before it.
#pragma once

#include "generate/exam.hpp"

namespace gradstep::generate {

/// Variants come again if there are fewer than `count`. Throws an Error if none is fair.
Selection select_for_exam(Family& family, std::size_t count, std::uint64_t seed,
                          const Allowances& allowed);

/// Only here are the parts consulted: a version that they make unfair, or that has all the answers
/// of an earlier one, is drawn again. That changes no other. Throws an Error if it cannot be.
void mend_versions(Exam& exam);

}  // namespace gradstep::generate
