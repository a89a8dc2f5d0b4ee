// The catalog keeps its mathematics as text, so that nothing is parsed until it is used.
#pragma once

#include <string_view>
#include <vector>

#include "formula/parse.hpp"

namespace gradstep::catalog {

/// The tree of a catalog formula.
const formula::Expr& formula_of(std::string_view text);

/// The definitions in "a = ...; b = ...".
const std::vector<formula::Definition>& definitions_of(std::string_view text);

}  // namespace gradstep::catalog
