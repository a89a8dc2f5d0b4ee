// Text to formula trees. Each function throws an Error that points into the text.
#pragma once

#include <string_view>

#include "formula/expr.hpp"

namespace gradstep::formula {

/// `origin` is where the text starts in its Source, if it has one.
Expr parse(std::string_view text, Span origin = {});

/// "name = formula". The name is empty where the text is a formula alone.
struct Definition {
  Text name;
  Expr formula;
};

Definition parse_definition(std::string_view text, Span origin = {});

/// A name as formulas spell it: "θ" is "theta", "ŷ" is "yhat", "w₁" is "w1".
std::string parse_name(std::string_view text, Span origin = {});

}  // namespace gradstep::formula
