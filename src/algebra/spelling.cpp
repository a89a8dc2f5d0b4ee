#include "algebra/spelling.hpp"

#include <algorithm>

#include "base/spelling.hpp"
#include "formula/search.hpp"

namespace gradstep::algebra {

using formula::combine;
using formula::Expr;
using Op = formula::Kind;

namespace {

/// The opposite of a factor with no minus sign in front, if it has one. 1 - a stays as it is.
Term turned_round(Term factor) {
  Algebra& algebra = *factor->algebra;
  if (factor.is(Kind::Total)) {
    const Term body = with_sign_inside(-factor[1]);
    return body ? total(factor[0], body) : body;
  }
  const Term sum = base_of(factor);
  const Rational exponent = exponent_of(factor);
  if (!sum.is(Kind::Sum) || exponent != 1) return {};
  const auto is_negative = [](Term term) { return coefficient_of(term) < 0; };
  const auto is_plus_number = [](Term term) { return term.is(Kind::Number) && term->number > 0; };
  if (std::ranges::none_of(sum->args, is_negative) ||
      std::ranges::any_of(sum->args, is_plus_number)) {
    return {};
  }
  Terms terms = sum->args;
  for (Term& term : terms) term = -term;
  return algebra.sum(terms);
}

}  // namespace

formula::Expr numeral_of(const Rational& value, bool decimals) {
  constexpr std::size_t most_places = 24;
  if (is_whole(value)) return formula::numeral(value.get_num().get_str());
  Rational scaled = value;
  for (std::size_t places = 1; decimals && places <= most_places; ++places) {
    scaled *= 10;
    if (!is_whole(scaled)) continue;
    std::string digits = scaled.get_num().get_str();
    if (places > digits.size() + 4) return formula::numeral(digits + "e-" + std::to_string(places));
    if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
    return formula::numeral(digits.insert(digits.size() - places, "."));
  }
  return {};
}

Terms in_reading_order(Term sum) {
  Terms terms = sum->args;
  Term variable;
  const bool is_polynomial = std::ranges::all_of(terms, [&](Term term) {
    const Terms factors = factors_of(term);
    if (!variable && !factors.empty()) variable = base_of(factors[0]);
    return factors.empty() || (factors.size() == 1 && base_of(factors[0]) == variable);
  });
  const auto degree = [](Term term) {
    return term.is(Kind::Number) ? Rational(0) : exponent_of(factors_of(term)[0]);
  };
  if (is_polynomial && !std::ranges::is_sorted(terms, {}, degree)) {
    std::ranges::stable_sort(terms, std::greater<>(), degree);
  }
  constexpr std::size_t longest_moved = 40;
  if (coefficient_of(terms[0]) > 0 || terms[0]->cost > longest_moved) return terms;
  if (is_polynomial && coefficient_of(terms.back()) > 0) {
    std::ranges::reverse(terms);
    return terms;
  }
  const auto positive =
      std::ranges::find_if(terms, [](Term term) { return coefficient_of(term) > 0; });
  if (positive != terms.end() && (!is_polynomial || terms.size() == 2)) {
    std::rotate(terms.begin(), positive, positive + 1);
  }
  return terms;
}

Term with_sign_inside(Term product) {
  if (!product.is(Kind::Product) || product->number > 0) return {};
  Terms factors = product->args;
  for (Term& factor : factors) {
    const Term turned = turned_round(factor);
    if (!turned) continue;
    factor = turned;
    const Term result = product->algebra->product(factors, -product->number);
    return coefficient_of(result) > 0 ? result : Term();
  }
  return {};
}

formula::Expr chained(formula::Kind kind, const formula::Expr& left, const formula::Expr& right) {
  if (!left || !right) return left ? left : right;
  if (right->kind == kind) return formula::combine(kind, {chained(kind, left, right[0]), right[1]});
  return formula::combine(kind, {left, right});
}

formula::Expr with_first_factor(const formula::Expr& expr,
                                const std::function<formula::Expr(const formula::Expr&)>& change) {
  using enum formula::Kind;
  const formula::Kind kind = expr->kind;
  const bool is_product = kind == Multiply || kind == MatMul || kind == Hadamard;
  // Readers know no order between ⊙ and a matrix product, so one inside the other has brackets.
  const bool is_mixed =
      is_product && (expr[0]->kind == MatMul || expr[0]->kind == Hadamard) && expr[0]->kind != kind;
  if (!is_product) return change(expr);
  return formula::combine(
      kind, {is_mixed ? change(expr[0]) : with_first_factor(expr[0], change), expr[1]});
}

Expr negated(const Expr& expr) {
  if (expr->kind == Op::Divide) return combine(Op::Divide, {negated(expr[0]), expr[1]});
  bool starts_with_fraction = false;
  const Expr result = with_first_factor(expr, [&](const Expr& first) {
    starts_with_fraction = first->kind == Op::Divide;
    return combine(Op::Negate, {first});
  });
  return starts_with_fraction ? combine(Op::Negate, {expr}) : result;
}

Expr assembled(Expr top, const Expr& bottom, const Expr& totals, Expr rest) {
  const auto times = [](const Expr& left, const Expr& right) {
    if (!left || !right) return left ? left : right;
    return with_first_factor(right, [&](const Expr& first) {
      return combine(Op::Multiply, {left, first});
    });
  };
  const bool has_mean = totals && totals->text == "mean";
  const bool is_function =
      rest && rest->kind == Op::Call && !lists("outer sum diag eye ones", rest->text);
  const bool is_short = !rest || rest->kind == Op::Name || rest->kind == Op::Transpose ||
                        is_function ||
                        (!top && (rest->kind == Op::Add || rest->kind == Op::Subtract));
  rest = has_mean && rest ? combine(Op::Multiply, {rest, totals}) : times(totals, rest);
  // A fraction, or a derivative, does not go on top of another fraction.
  const auto is_tall = [](const Expr& expr) {
    return expr && (holds(expr, Op::Partial) || holds(expr, Op::Divide));
  };
  if (bottom && top && holds(top, Op::Partial)) rest = times(std::exchange(top, {}), rest);
  if (bottom && is_short && !is_tall(rest) && (!totals || has_mean))
    top = times(top, std::exchange(rest, {}));
  if (!top && (bottom || !rest)) top = formula::numeral(1);
  return times(bottom ? combine(Op::Divide, {top, bottom}) : top, rest);
}

}  // namespace gradstep::algebra
