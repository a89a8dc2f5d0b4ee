// `apply`: each function checks its domain, looks for an exact result, and else encloses one.
#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "number/decimal.hpp"
#include "number/digits.hpp"
#include "number/forms.hpp"

namespace gradstep::number {

using namespace detail;

namespace {

constexpr std::int64_t most_rounding_digits = 1000;

std::string text_of(const Real& a) {
  return print(a, {}).text;
}

Real half() {
  return Access::make(Fraction{1, 2});
}

double double_function(Operation operation, double a) {
  switch (operation) {
    case Operation::Exp: return std::exp(a);
    case Operation::Ln: return std::log(a);
    case Operation::Ln1p: return std::log1p(a);
    case Operation::Log2: return std::log2(a);
    case Operation::Log10: return std::log10(a);
    case Operation::Sqrt: return std::sqrt(a);
    case Operation::Sin: return std::sin(a);
    case Operation::Cos: return std::cos(a);
    case Operation::Tan: return std::tan(a);
    case Operation::Erfc: return std::erfc(a);
    case Operation::Tanh: return std::tanh(a);
    case Operation::Logistic: return 1 / (1 + std::exp(-a));
    default: throw std::logic_error("not a function of one double");
  }
}

/// A function at a point of its domain where it has no exact value.
Real inexact(Operation operation, const Real& a) {
  if (is(Form::Uncertified, a)) return finite_double(double_function(operation, a.approximate()));
  if (precision.balls == Balls::OneDouble) {
    if (const auto ball = ball_function(operation, to_ball(a))) return Access::make(*ball);
  } else if (precision.balls == Balls::TwoDoubles) {
    if (const auto ball = ball_function(operation, to_wide_ball(a))) return Access::make(*ball);
  }
  return enclosing(interval_function(operation, *Enclosure(a)));
}

/// A function whose only rational value at a rational point is the one at 0.
Real transcendental(Operation operation, const Real& a, const Real& at_zero) {
  return is_exactly_zero(a) ? at_zero : inexact(operation, a);
}

/// The sine or the cosine. At multiples of π/6 those that are fractions are exact.
Real wave_at(Operation operation, const Real& a) {
  constexpr int irrational = 3, halves[] = {0, 1, irrational, 2, irrational, 1};
  const bool is_cosine = operation == Operation::Cos;
  if (is(Form::Interval, a) && Access::origin(base_of(a)).is_pi) {
    if (const auto sixths = (Access::make(Access::origin(a).factor) * Real(6)).whole()) {
      const std::int64_t place = (*sixths % 12 + (is_cosine ? 15 : 12)) % 12;
      const int size = halves[place % 6];
      if (size != irrational) return Real(place < 6 ? size : -size) * half();
    }
  }
  return transcendental(operation, a, Real(is_cosine ? 1 : 0));
}

/// An exact result of rounding or comparing `source`, which is no more certain than that is.
Real as_certain_as(const Real& source, Real result) {
  return is(Form::Uncertified, source) ? finite_double(result.approximate()) : std::move(result);
}

void require_positive(std::string_view function, const Real& a) {
  const int sign = sign_where_zero_fails(a);
  if (sign == 0) throw MathError(fmt::format("{}(0) is not defined", function));
  if (sign < 0) {
    throw MathError(
        fmt::format("{0}({1}) is not defined: {0} needs a number above 0", function, text_of(a)));
  }
}

Real ln(const Real& a) {
  require_positive("ln", a);
  return is_exactly_one(a) ? Real() : inexact(Operation::Ln, a);
}

Real ln1p(const Real& a) {
  require_positive("ln", Real(1) + a);
  return transcendental(Operation::Ln1p, a, Real());
}

/// The k with base^k = a, if a is exact and there is one.
std::optional<std::int64_t> whole_logarithm(const Real& a, int base) {
  if (!a.is_exact()) return std::nullopt;
  mpq_class rest = to_big_fraction(a);
  const mpz_class factor = base;
  const auto remove = [&](mpz_ptr part) {
    return static_cast<std::int64_t>(mpz_remove(part, part, factor.get_mpz_t()));
  };
  const std::int64_t exponent = remove(rest.get_num_mpz_t()) - remove(rest.get_den_mpz_t());
  return rest == 1 ? std::optional(exponent) : std::nullopt;
}

Real logarithm(Operation operation, std::string_view name, int base, const Real& a) {
  require_positive(name, a);
  const auto exponent = whole_logarithm(a, base);
  return exponent ? Real(*exponent) : inexact(operation, a);
}

/// The root of an exact a > 0, if it is a fraction.
std::optional<Real> exact_root(const Real& a, std::int64_t degree) {
  if (degree == 2 && is(Form::Fraction, a)) {
    const auto root = square_root(Access::fraction(a));
    return root ? std::optional(Access::make(*root)) : std::nullopt;
  }
  // A power of that degree would have more bits than a has. What passes also fits GMP's `long`.
  if (std::cmp_greater(degree, bits_of_fraction(a))) return std::nullopt;
  mpq_class root = to_big_fraction(a);
  const auto extract = [&](mpz_ptr part) {
    return mpz_root(part, part, static_cast<unsigned long>(degree)) != 0;
  };
  if (!extract(root.get_num_mpz_t()) || !extract(root.get_den_mpz_t())) return std::nullopt;
  return Access::make(std::move(root));
}

Real sqrt(const Real& a) {
  // A square or an absolute value may reach down to 0, and needs no decision.
  const bool never_negative = is(Form::Interval, a) && mpfr_sgn(Access::interval(a).low()) >= 0;
  const int sign = never_negative ? 1 : sign_of(a);
  if (sign < 0) throw MathError(fmt::format("sqrt({}) is not a real number", text_of(a)));
  if (sign == 0) return as_certain_as(a, Real());
  if (a.is_exact()) {
    if (auto root = exact_root(a, 2)) return *root;
  }
  return inexact(Operation::Sqrt, a);
}

Real tan(const Real& a) {
  if (sign_where_zero_fails(apply(Operation::Cos, a)) == 0) {
    throw MathError(fmt::format("tan({}) is not defined: the cosine is 0 there", text_of(a)));
  }
  return is_exactly_zero(apply(Operation::Sin, a)) ? Real() : inexact(Operation::Tan, a);
}

Real abs(const Real& a) {
  const auto sign = proved_sign(a);
  if (!sign) return inexact(Operation::Abs, a);
  return *sign < 0 ? -a : a;
}

/// Max or Min. Values too close to tell apart need no decision: the result holds both.
Real extreme(Operation operation, const Real& a, const Real& b) {
  const bool plain = is(Form::Uncertified, a) || is(Form::Uncertified, b);
  const auto order = plain || (a.is_exact() && b.is_exact()) ? compare(a, b) : proved_sign(a - b);
  if (!order) return enclosing(interval_arithmetic(operation, *Enclosure(a), *Enclosure(b)));
  const Real& chosen = (*order >= 0) == (operation == Operation::Max) ? a : b;
  return plain ? finite_double(chosen.approximate()) : chosen;
}

Real floor(const Real& a) {
  if (is(Form::Uncertified, a)) return Real::uncertified(std::floor(a.approximate()));
  if (is(Form::Fraction, a)) {
    const auto [numerator, denominator] = Access::fraction(a);
    return Real(numerator / denominator - (numerator % denominator < 0 ? 1 : 0));
  }
  if (is(Form::BigFraction, a)) {
    const mpq_class& big = Access::big_fraction(a);
    mpq_class whole;
    mpz_fdiv_q(whole.get_num_mpz_t(), big.get_num_mpz_t(), big.get_den_mpz_t());
    return Access::make(std::move(whole));
  }
  const Enclosure enclosure(a);
  const WholeEnds ends = whole_ends(*enclosure, mpfr_floor);
  if (ends.low != ends.high) assume_on_tie(*enclosure);
  return Access::make(mpq_class(ends.high));
}

int rounding_digits(const Real& digits, std::int64_t least) {
  const auto count = digits.whole();
  if (!count || *count < least || *count > most_rounding_digits) {
    throw MathError(fmt::format("cannot round to {} digits: give a whole number from {} to {}",
                                text_of(digits), least, most_rounding_digits));
  }
  return static_cast<int>(*count);
}

Real round_to_decimals(const Real& a, int decimals) {
  return as_certain_as(a, to_real(round_at(as_decimal(a), -decimals)));
}

Real round_to_significant(const Real& a, int digits) {
  return as_certain_as(a, to_real(round_significant(as_decimal(a), digits)));
}

/// By repeated squaring. A negative power inverts first, so that a tiny result is no overflow.
Real whole_power(const Real& base, std::int64_t exponent) {
  Real square = exponent < 0 ? Real(1) / base : base;
  Real result(1);
  for (std::uint64_t rest = magnitude(exponent); rest != 0; rest /= 2) {
    if (rest % 2 == 1) result = result * square;
    if (rest > 1) square = square * square;
  }
  return result;
}

Real positive_power(const Real& base, const Real& exponent) {
  if (is(Form::Uncertified, base) || is(Form::Uncertified, exponent)) {
    return finite_double(std::pow(base.approximate(), exponent.approximate()));
  }
  if (is(Form::Fraction, exponent)) {
    const auto [power, degree] = reduced(Access::fraction(exponent));
    if (degree == 2) return whole_power(sqrt(base), power);
    if (base.is_exact()) {
      if (const auto root = exact_root(base, degree)) return whole_power(*root, power);
    }
  }
  return apply(Operation::Exp, exponent * ln(base));
}

Real power_of_zero(const Real& exponent) {
  const int sign = sign_of(exponent);
  if (sign < 0) throw MathError(fmt::format("0^({}) is a division by zero", text_of(exponent)));
  return Real(sign == 0 ? 1 : 0);
}

Real negative_power(const Real& base, const Real& exponent) {
  const Real whole = floor(exponent);
  if (compare(whole, exponent) != 0) {
    throw MathError(
        fmt::format("({})^({}) is not a real number: a negative base needs a whole exponent",
                    text_of(base), text_of(exponent)));
  }
  const Real halved = whole * half();
  const Real size = positive_power(-base, whole);
  return compare(floor(halved), halved) == 0 ? size : -size;
}

Real power(const Real& base, const Real& exponent) {
  const auto whole = exponent.is_exact() ? exponent.whole() : std::nullopt;
  if (whole && *whole >= 0) return whole_power(base, *whole);
  const int sign = whole ? sign_where_zero_fails(base) : sign_of(base);
  if (sign == 0) return as_certain_as(base, power_of_zero(exponent));
  if (whole) return whole_power(base, *whole);
  return sign > 0 ? positive_power(base, exponent) : negative_power(base, exponent);
}

/// Where the quotient exists anyway, whether a is 0 need not be decided.
Real ratio(const Real& a, const Real& b) {
  if (proved_sign(b).value_or(0) == 0 && sign_of(a) == 0) return as_certain_as(a, Real());
  return a / b;
}

Real times_ln(const Real& a, const Real& b) {
  if (is_exactly_zero(a)) return a;
  if (proved_sign(b).value_or(0) <= 0 && sign_of(a) == 0) return as_certain_as(a, Real());
  return a * ln(b);
}

Real truth(bool holds, const Real& a, const Real& b) {
  return as_certain_as(is(Form::Uncertified, a) ? a : b, Real(holds ? 1 : 0));
}

}  // namespace

Real apply(Operation operation, const Real& a, const Real& b) {
  switch (operation) {
    case Operation::Identity: return a;
    case Operation::Negate: return -a;
    case Operation::Square: return a * a;
    case Operation::Exp:
    case Operation::Erfc: return transcendental(operation, a, Real(1));
    case Operation::Sin:
    case Operation::Cos: return wave_at(operation, a);
    case Operation::Tanh: return transcendental(operation, a, Real());
    case Operation::Logistic: return transcendental(operation, a, half());
    case Operation::Ln: return ln(a);
    case Operation::Ln1p: return ln1p(a);
    case Operation::Log2: return logarithm(operation, "log2", 2, a);
    case Operation::Log10: return logarithm(operation, "log10", 10, a);
    case Operation::Sqrt: return sqrt(a);
    case Operation::Tan: return tan(a);
    case Operation::Abs: return abs(a);
    case Operation::Sign: return as_certain_as(a, Real(sign_of(a)));
    case Operation::Floor: return floor(a);
    case Operation::Round: return round_to_decimals(a, 0);
    case Operation::Add: return a + b;
    case Operation::Subtract: return a - b;
    case Operation::Multiply: return a * b;
    case Operation::Divide: return a / b;
    case Operation::Ratio: return ratio(a, b);
    case Operation::TimesLn: return times_ln(a, b);
    case Operation::Power: return power(a, b);
    case Operation::Max:
    case Operation::Min: return extreme(operation, a, b);
    case Operation::Less: return truth(compare(a, b) < 0, a, b);
    case Operation::LessEqual: return truth(compare(a, b) <= 0, a, b);
    case Operation::Equal: return truth(compare(a, b) == 0, a, b);
    case Operation::NotEqual: return truth(compare(a, b) != 0, a, b);
    case Operation::RoundDecimals:
      return round_to_decimals(a, rounding_digits(b, -most_rounding_digits));
    case Operation::RoundSignificant: return round_to_significant(a, rounding_digits(b, 1));
  }
  throw std::logic_error("unknown operation");
}

}  // namespace gradstep::number
