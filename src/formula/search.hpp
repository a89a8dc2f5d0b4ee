// What a formula is, and what it contains at any depth.
#pragma once

#include <algorithm>
#include <string_view>

#include "formula/expr.hpp"

namespace gradstep::formula {

/// Whether `is_it` holds for the formula or any part of it.
inline bool any_part(const Expr& expr, const auto& is_it) {
  return is_it(expr) ||
         std::ranges::any_of(expr->args, [&](const Expr& arg) { return any_part(arg, is_it); });
}

/// The look that a name carries is not searched.
inline bool mentions(const Expr& expr, std::string_view name) {
  if (expr->kind == Kind::Name) return expr->text == name;
  return std::ranges::any_of(expr->args, [name](const Expr& arg) { return mentions(arg, name); });
}

inline bool holds(const Expr& expr, Kind kind) {
  return any_part(expr, [kind](const Expr& part) { return part->kind == kind; });
}

inline bool calls(const Expr& expr, std::string_view function) {
  return any_part(expr, [function](const Expr& part) {
    return part->kind == Kind::Call && part->text == function;
  });
}

/// The W of W[1][2]; any other formula itself.
inline const Expr& unindexed(const Expr& expr) {
  return expr->kind == Kind::Index ? unindexed(expr[0]) : expr;
}

/// Whether this is a product with no sign between its factors, such as A x.
inline bool is_side_by_side(const Expr& expr) {
  return expr->kind == Kind::Multiply && expr->text == " ";
}

/// Whether this is a printed value such as -2/3.
inline bool is_fraction(const Expr& expr) {
  return expr->kind == Kind::Number && expr->text.find('/') != std::string::npos;
}

/// Whether this makes a tensor from its sizes alone, as zeros(2, 3) does.
inline bool is_filler(const Expr& expr) {
  return expr->kind == Kind::Call &&
         (expr->text == "zeros" || expr->text == "ones" || expr->text == "eye");
}

}  // namespace gradstep::formula
