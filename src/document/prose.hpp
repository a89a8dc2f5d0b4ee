// A run of plain text and inline mathematics.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "formula/expr.hpp"

namespace gradstep::document {

using Prose = std::vector<std::variant<std::string, formula::Expr>>;

}  // namespace gradstep::document
