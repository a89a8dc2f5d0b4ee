// A run of plain text and inline mathematics.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "formula/expr.hpp"

namespace gradstep::document {

/// Words that an instructor stresses. Only paragraphs and list items hold any.
struct Emphasis {
  std::string words;
  bool is_strong = false;
};

using Prose = std::vector<std::variant<std::string, formula::Expr, Emphasis>>;

}  // namespace gradstep::document
