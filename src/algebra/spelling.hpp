// The choices of order and sign that make a formula read as a textbook's. They change no value.
#pragma once

#include <vector>

#include "algebra/term.hpp"

namespace gradstep::algebra {

/// A number that is 0 or more, as a decimal if `decimals` is set and it has one; else empty,
/// unless it is whole.
formula::Expr numeral_of(const Rational& value, bool decimals);

/// A sum's terms in the order to write them: ŷ - y rather than -y + ŷ, and a polynomial in one
/// variable by degree.
Terms in_reading_order(Term sum);

/// -2(y - f) as 2(f - y). Empty where no factor can take the sign.
Term with_sign_inside(Term product);

/// a·b·c from the left, where the sign `kind` is associative; `left` may be empty.
formula::Expr chained(formula::Kind kind, const formula::Expr& left, const formula::Expr& right);

/// A formula with `change` applied to its first factor, so that 2·(A @ x) needs no brackets.
formula::Expr with_first_factor(const formula::Expr& expr,
                                const std::function<formula::Expr(const formula::Expr&)>& change);

/// With a minus sign in front, and no brackets that it does not need.
formula::Expr negated(const formula::Expr& expr);

/// (top/bottom)·totals·rest, any of which may be empty. The fraction goes before a sum or a matrix
/// product, as in (2/N)Xᵀr, and round anything shorter.
formula::Expr assembled(formula::Expr top, const formula::Expr& bottom, const formula::Expr& totals,
                        formula::Expr rest);

}  // namespace gradstep::algebra
