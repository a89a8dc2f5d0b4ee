// Limits, by leading terms. Any end of a piece is first moved to t → +∞. There each part of a
// formula behaves like c·exp(p t² + q t)·t^r·ln(t)^s: a product adds the orders (p, q, r, s), and a
// sum keeps the highest. Where the highest terms cancel, only a bound on the order is left; if that
// does not settle the limit, it is refused.
#include <array>

#include "base/error.hpp"
#include "unknowns/math/curve.hpp"

namespace gradstep::unknowns {
namespace {

using Order = std::array<Real, 4>;

/// With a factor of 0, it stands for something of a lower order than this.
struct Asymptote {
  Real factor;
  Order order;
};

int compare_orders(const Order& a, const Order& b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (const int sign = compare(a[i], b[i]); sign != 0) return sign;
  }
  return 0;
}

[[noreturn]] void refuse_limit() {
  throw Error("this limit cannot be settled from the leading terms of the formula");
}

Asymptote product_of(Asymptote a, const Asymptote& b) {
  a.factor = a.factor * b.factor;
  for (std::size_t i = 0; i < a.order.size(); ++i) a.order[i] = a.order[i] + b.order[i];
  return a;
}

Asymptote power_of(Asymptote a, const Real& exponent) {
  if (sign_of(a.factor) == 0 && sign_of(exponent) < 0) refuse_limit();
  a.factor = apply(Operation::Power, a.factor, exponent);
  for (Real& part : a.order) part = part * exponent;
  return a;
}

Limit limit_of(const Asymptote& a) {
  const int growth = compare_orders(a.order, {});
  if (growth <= 0) return {0, growth == 0 ? a.factor : Real()};
  if (sign_of(a.factor) == 0) refuse_limit();
  return {sign_of(a.factor), {}};
}

class Asymptotes {
 public:
  Asymptotes(Variables& variables, VariableId t) : variables_(variables), t_(t) {}

  Asymptote of(const Polynomial& p) {
    std::optional<Asymptote> highest;
    for (const auto& [monomial, factor] : p.terms()) {
      if (sign_of(factor) == 0) continue;
      Asymptote term{factor, {}};
      for (const VariableId id : monomial) {
        if (!known_.contains(id)) known_.emplace(id, of_variable(id));
        term = product_of(term, known_.at(id));
      }
      const int above = highest ? compare_orders(term.order, highest->order) : 1;
      if (above == 0) term.factor = term.factor + highest->factor;
      if (above >= 0) highest = term;
    }
    return highest.value_or(Asymptote{});
  }

 private:
  Asymptote exponential(const Polynomial& exponent) {
    if (!variables_.has_calls(exponent) && exponent.degree() <= 2) {
      return {apply(Operation::Exp, exponent.coefficient()),
              {exponent.coefficient({t_, t_}), exponent.coefficient({t_})}};
    }
    const Limit limit = limit_of(of(exponent));
    if (limit.infinite > 0) refuse_limit();
    return {limit.infinite < 0 ? Real() : apply(Operation::Exp, limit.value), {}};
  }

  Asymptote logarithm(const Polynomial& operand) {
    const Asymptote inner = of(operand);
    const Order& order = inner.order;
    if (sign_of(inner.factor) <= 0) refuse_limit();
    if (sign_of(order[0]) != 0) return {order[0], {Real(), Real(), Real(2)}};
    if (sign_of(order[1]) != 0) return {order[1], {Real(), Real(), Real(1)}};
    if (sign_of(order[2]) != 0) return {order[2], {Real(), Real(), Real(), Real(1)}};
    if (sign_of(order[3]) != 0) refuse_limit();
    // ln(1 + u) behaves like u as u goes to 0.
    if (compare(inner.factor, Real(1)) == 0) return of(operand - Real(1));
    return {apply(Operation::Ln, inner.factor), {}};
  }

  /// A function that is bounded, of an operand that grows without bound.
  Asymptote at_infinity(Operation operation, const Polynomial& a, int sign) {
    if (operation == Operation::Tanh) return {Real(sign), {}};
    if (operation == Operation::Logistic) return sign > 0 ? Asymptote{Real(1), {}} : exponential(a);
    if (operation != Operation::Erfc) refuse_limit();
    if (sign < 0) return {Real(2), {}};
    // erfc(u) behaves like exp(-u²)/(u√π).
    return product_of(exponential(-(a * a)),
                      power_of(of(a * apply(Operation::Sqrt, Real::pi())), Real(-1)));
  }

  Asymptote of_variable(VariableId id) {
    using enum Operation;
    if (id == t_) return {Real(1), {Real(), Real(), Real(1)}};
    const auto& [letter, operation, a, b] = variables_[id];
    switch (operation) {
      case Divide: return power_of(of(a), Real(-1));
      case Sqrt: return power_of(of(a), Real(1) / Real(2));
      case Power:
        return b.is_constant() ? power_of(of(a), b.coefficient())
                               : exponential(b * variables_.apply(Ln, a));
      case Exp: return exponential(a);
      case Ln: return logarithm(a);
      case Log2:
      case Log10:
        return product_of(logarithm(a),
                          {Real(1) / apply(Ln, Real(operation == Log2 ? 2 : 10)), {}});
      default: break;
    }
    Asymptote inner = of(a);
    const Limit limit = limit_of(inner);
    if (limit.infinite != 0) return at_infinity(operation, a, limit.infinite);
    if ((operation == Sin || operation == Tanh) && sign_of(limit.value) == 0) return inner;
    return {apply(operation, limit.value), {}};
  }

  Variables& variables_;
  VariableId t_;
  std::map<VariableId, Asymptote> known_;
};

}  // namespace

Limit Curve::limit(const Piece& piece, int side) const {
  const std::optional<Real>& end = side > 0 ? piece.range.high : piece.range.low;
  const Polynomial formula = piece.formula.value_or(Polynomial());
  const Polynomial t = Polynomial::variable(x_);
  if (end) {
    // A smooth formula is continuous wherever it is defined.
    try {
      return {0, variables_.value(formula, x_, *end)};
    } catch (const number::MathError&) {
      const Polynomial near = *end - variables_.apply(Operation::Divide, Real(side), t);
      return limit_of(Asymptotes(variables_, x_).of(variables_.replaced(formula, {{x_, near}})));
    }
  }
  return limit_of(
      Asymptotes(variables_, x_).of(variables_.replaced(formula, {{x_, Real(side) * t}})));
}

}  // namespace gradstep::unknowns
