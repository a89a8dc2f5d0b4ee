// The several ways to write one ask, brought to one.
#pragma once

#include "plan/asks/printed_names.hpp"

namespace gradstep::plan {

/// Writes dy/da as derivative(y, a), dL/dw as grad(w), grad(W[2,1]) as grad(W)[2,1], and
/// Shape(1) as shape(1). Throws Error for an index that would land on another axis.
/// `printed` is null where only the problem's own names count.
formula::Expr in_standard_notation(const formula::Expr& ask, const AskNames& names,
                                   PrintedNames* printed);

}  // namespace gradstep::plan
