// The catalog's functions that mix a tensor's entries, in terms of the primitives.
#pragma once

#include "plan/lower/lower.hpp"

namespace gradstep::plan {

NodeId builtin(Lowering& lower, const formula::Expr& call, const catalog::Function& function);

}  // namespace gradstep::plan
