// A formula tree as one line of the formula language.
#pragma once

#include <string>

#include "formula/expr.hpp"

namespace gradstep::formula {

/// ASCII with the fewest brackets, such as "w - beta*u". A parsed tree parses back to itself.
std::string print(const Expr& expr);

}  // namespace gradstep::formula
