// The four operations and comparison. Each tries machine fractions, then the identities that keep
// a value as it is, then the form that the operands and the working precision call for.
#include "number/real.hpp"

#include <functional>

#include "number/forms.hpp"

namespace gradstep::number {

using namespace detail;

namespace {

bool both(Form form, const Real& a, const Real& b) {
  return is(form, a) && is(form, b);
}

bool either(Form form, const Real& a, const Real& b) {
  return is(form, a) || is(form, b);
}

Real multiple_of(const Real& base, Fraction factor) {
  if (factor.numerator == factor.denominator) return base;
  if (factor.numerator == 0) return {};
  return Access::make(
      interval_arithmetic(Operation::Multiply, Access::interval(base), to_interval(factor)), base,
      factor);
}

/// A result that is a known multiple of one interval, or the exact ratio of two such multiples.
std::optional<Real> as_multiple(Operation operation, const Real& a, const Real& b) {
  const bool scales = operation == Operation::Multiply || operation == Operation::Divide;
  if (operation == Operation::Multiply && is(Form::Fraction, a) && is(Form::Interval, b)) {
    return as_multiple(operation, b, a);
  }
  if (!is(Form::Interval, a)) return std::nullopt;
  const Fraction own = Access::origin(a).factor;
  std::optional<Fraction> factor;
  if (scales && is(Form::Fraction, b)) {
    factor = (operation == Operation::Multiply ? product : quotient)(own, Access::fraction(b));
  } else if (is(Form::Interval, b) && Access::identical(base_of(a), base_of(b))) {
    const Fraction other = Access::origin(b).factor;
    if (operation == Operation::Divide) return Access::make(own) / Access::make(other);
    if (!scales) factor = sum(own, operation == Operation::Add ? 1 : -1, other);
  }
  return factor ? std::optional(multiple_of(base_of(a), *factor)) : std::nullopt;
}

template <class Arithmetic>
[[gnu::noinline]] Real combine_precisely(Operation operation, const Real& a, const Real& b) {
  if (precision.balls == Balls::TwoDoubles)
    return Access::make(Arithmetic{}(to_wide_ball(a), to_wide_ball(b)));
  if (a.is_exact() && b.is_exact() &&
      bits_of_fraction(a) + bits_of_fraction(b) <= precision.fraction_bits) {
    return Access::make(mpq_class(Arithmetic{}(to_big_fraction(a), to_big_fraction(b))));
  }
  if (auto multiple = as_multiple(operation, a, b)) return *std::move(multiple);
  return Access::make(interval_arithmetic(operation, *Enclosure(a), *Enclosure(b)));
}

template <class Arithmetic>
Real combine(Operation operation, const Real& a, const Real& b) {
  if (either(Form::Uncertified, a, b)) {
    const double x = a.approximate(), y = b.approximate(), result = Arithmetic{}(x, y);
    return finite_double(result, std::abs(Arithmetic{}(x + a.margin(), y) - result) +
                                     std::abs(Arithmetic{}(x, y + b.margin()) - result));
  }
  if (precision.balls == Balls::OneDouble)
    return Access::make(Arithmetic{}(to_ball(a), to_ball(b)));
  return combine_precisely<Arithmetic>(operation, a, b);
}

/// A result that an identity gives, which is no more certain than the operands.
Real constant(int value, const Real& a, const Real& b) {
  return either(Form::Uncertified, a, b) ? Real::uncertified(value) : Real(value);
}

}  // namespace

Real operator+(const Real& a, const Real& b) {
  if (is_exactly_zero(a)) return b;
  if (is_exactly_zero(b)) return a;
  if (both(Form::Fraction, a, b)) {
    if (const auto fits = sum(Access::fraction(a), 1, Access::fraction(b))) {
      return Access::make(*fits);
    }
  }
  return combine<std::plus<>>(Operation::Add, a, b);
}

Real operator-(const Real& a, const Real& b) {
  if (is_exactly_zero(b)) return a;
  if (both(Form::Fraction, a, b)) {
    if (const auto fits = sum(Access::fraction(a), -1, Access::fraction(b))) {
      return Access::make(*fits);
    }
  }
  if (Access::identical(a, b)) return constant(0, a, b);
  return combine<std::minus<>>(Operation::Subtract, a, b);
}

Real operator*(const Real& a, const Real& b) {
  if (is_exactly_zero(a) || is_exactly_zero(b)) return constant(0, a, b);
  if (is_exactly_one(a)) return b;
  if (is_exactly_one(b)) return a;
  if (both(Form::Fraction, a, b)) {
    if (const auto fits = product(Access::fraction(a), Access::fraction(b))) {
      return Access::make(*fits);
    }
  }
  // As a square, an interval round 0 gets no negative part.
  if (is(Form::Interval, a) && Access::identical(a, b)) {
    return Access::make(interval_function(Operation::Square, Access::interval(a)));
  }
  return combine<std::multiplies<>>(Operation::Multiply, a, b);
}

Real operator/(const Real& a, const Real& b) {
  if (sign_where_zero_fails(b) == 0) throw MathError("division by zero");
  if (is_exactly_zero(a)) return constant(0, a, b);
  if (is_exactly_one(b)) return a;
  if (both(Form::Fraction, a, b)) {
    if (const auto fits = quotient(Access::fraction(a), Access::fraction(b))) {
      return Access::make(*fits);
    }
  }
  if (Access::identical(a, b)) return constant(1, a, b);
  return combine<std::divides<>>(Operation::Divide, a, b);
}

Real operator-(const Real& a) {
  switch (Access::form(a)) {
    case Form::Ball: return Access::make(-Access::ball(a));
    case Form::WideBall: return Access::make(-Access::wide_ball(a));
    case Form::Uncertified: return Real::uncertified(-a.approximate(), a.margin());
    case Form::Interval:
      if (auto multiple = as_multiple(Operation::Multiply, a, Real(-1)))
        return *std::move(multiple);
      return Access::make(interval_function(Operation::Negate, Access::interval(a)));
    case Form::Fraction:
      if (const auto fits = opposite(Access::fraction(a))) return Access::make(*fits);
      break;
    case Form::BigFraction: break;
  }
  return Access::make(mpq_class(-to_big_fraction(a)));
}

int compare(const Real& a, const Real& b) {
  if (both(Form::Fraction, a, b)) {
    if (const auto quick = order(Access::fraction(a), Access::fraction(b))) return *quick;
  }
  if (either(Form::Uncertified, a, b)) {
    return (a.approximate() > b.approximate()) - (a.approximate() < b.approximate());
  }
  if (a.is_exact() && b.is_exact()) {
    const int difference = cmp(to_big_fraction(a), to_big_fraction(b));
    return (difference > 0) - (difference < 0);
  }
  return sign_of(a - b);
}

}  // namespace gradstep::number
