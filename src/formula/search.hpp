// What a formula contains, at any depth.
#pragma once

#include <algorithm>
#include <string_view>

#include "formula/expr.hpp"

namespace gradstep::formula {

inline bool mentions(const Expr& expr, std::string_view name) {
  if (expr->kind == Kind::Name) return expr->text == name;
  return std::ranges::any_of(expr->args, [name](const Expr& arg) { return mentions(arg, name); });
}

inline bool holds(const Expr& expr, Kind kind) {
  return expr->kind == kind ||
         std::ranges::any_of(expr->args, [kind](const Expr& arg) { return holds(arg, kind); });
}

}  // namespace gradstep::formula
