#include "formula/precedence.hpp"

#include "formula/search.hpp"

namespace gradstep::formula {

const Operator* operator_of(Kind kind) {
  for (const Operator& candidate : operators) {
    if (candidate.kind == kind) return &candidate;
  }
  return nullptr;
}

Binding binding_of(const Expr& expr) {
  switch (expr->kind) {
    case Kind::Number:
      if (is_fraction(expr)) return Binding::Product;
      return expr->text.starts_with('-') ? Binding::Sign : Binding::Atom;
    case Kind::Name: return Binding::Atom;
    case Kind::Negate: return Binding::Sign;
    case Kind::Power: return Binding::Power;
    case Kind::Partial: return Binding::Product;
    case Kind::Compare:
    case Kind::Keyword: return Binding::Comparison;
    default: {
      const Operator* infix = operator_of(expr->kind);
      return infix ? infix->binding : Binding::Atom;
    }
  }
}

bool starts_with_minus(const Expr& expr) {
  if (expr->kind == Kind::Number) return expr->text.starts_with('-');
  if (expr->kind == Kind::Negate) return true;
  const Operator* infix = operator_of(expr->kind);
  return infix && binding_of(expr[0]) >= infix->binding && starts_with_minus(expr[0]);
}

}  // namespace gradstep::formula
