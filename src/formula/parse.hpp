// Text to formula trees. Each function throws an Error that points into the text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formula/expr.hpp"

namespace gradstep::formula {

/// The most bytes in a formula.
constexpr std::size_t max_length = 100'000;
/// The most brackets, signs and powers inside one another.
constexpr int max_nesting = 100;
/// The tallest tree, so that any walk may recurse. A sum of n terms is n tall.
constexpr int max_height = 500;

/// `origin` is where the text starts in its Source, if it has one.
Expr parse(std::string_view text, Span origin = {});

/// "name = formula". The name is empty where the text is a formula alone.
/// "L(w, b) = formula" defines L.
struct Definition {
  Text name;
  Expr formula;
};

Definition parse_definition(std::string_view text, Span origin = {});

/// A name as formulas spell it: "θ" is "theta", "ŷ" is "yhat", "w₁" is "w1".
std::string parse_name(std::string_view text, Span origin = {});

}  // namespace gradstep::formula
