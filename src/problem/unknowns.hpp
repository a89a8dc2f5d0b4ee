// Letters that are only there to be solved for, as the x of solve(yhat == 0.5, x) is.
#pragma once

#include "problem/problem.hpp"

namespace gradstep::problem {

/// If no answer can hold a letter, makes the problem a numeric one: its letters become
/// `Structure::unknowns`. Also stands in for a learning rate that is asked for and not given.
void settle_unknowns(Structure& structure);

}  // namespace gradstep::problem
