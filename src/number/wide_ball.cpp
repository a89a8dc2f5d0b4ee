// exp, ln and sqrt on wide balls. Each is a short series in ball arithmetic, which accounts for
// every rounding, and then widened by a bound on the terms that are left out.
#include "number/wide_ball.hpp"

#include <array>
#include <numbers>

#include "number/fraction.hpp"

namespace gradstep::number::detail {
namespace {

constexpr WideBall wide_one = widely(1);
constexpr WideBall wide_two = widely(2);
constexpr WideBall ln2 = {0x1.62e42fefa39efp-1, {0x1.abc9e3b39803fp-56, 0x1p-109}};

/// At least the size of every value in the ball.
double reach_of(const WideBall& a) {
  const Ball ball = to_ball(a);
  return 1.001 * (std::abs(ball.middle) + ball.radius);
}

WideBall give_or_take(const WideBall& a, double error) {
  return {a.high, rounded(a.low.middle, a.low.radius + error)};
}

/// e^x = 2^k (e^s)^16 with s = (x - k ln 2)/16. For |s| <= 1/32, Taylor's terms past s^14/14! add
/// up to less than 2^-115.
WideBall exp(const WideBall& a) {
  static const auto coefficients = [] {
    std::array<WideBall, 15> inverse_factorials{wide_one};
    for (std::size_t i = 1; i < inverse_factorials.size(); ++i) {
      inverse_factorials[i] = inverse_factorials[i - 1] / widely(static_cast<double>(i));
    }
    return inverse_factorials;
  }();
  if (std::abs(a.high) > 340) undecided();
  const double k = std::round(a.high * std::numbers::log2e);
  const WideBall s = (a - widely(k) * ln2) * widely(1.0 / 16);
  if (reach_of(s) > 1.0 / 32) undecided();
  WideBall power = coefficients.back();
  for (std::size_t i = coefficients.size() - 1; i-- > 0;) power = power * s + coefficients[i];
  power = give_or_take(power, 0x1p-115);
  for (int squarings = 0; squarings < 4; ++squarings) power = power * power;
  return power * widely(std::ldexp(1, static_cast<int>(k)));
}

/// The reach of a t that is small enough for the two series below.
double small_reach_of(const WideBall& t) {
  const double reach = reach_of(t);
  if (reach > 0.5) undecided();
  return reach;
}

/// ln x = y + ln(1 + t) with t = x e^-y - 1, for any y. The second term is t - t²/2 to within |t|³.
WideBall ln(const WideBall& a) {
  if (a.high <= 0) undecided();
  const WideBall close = widely(std::log(a.high));
  const WideBall t = a * exp(-close) - wide_one;
  const double reach = small_reach_of(t);
  return give_or_take(close + t - t * t * widely(0.5), reach * reach * reach);
}

/// sqrt x = y sqrt(1 + t) with t = x/y² - 1, for any y > 0. The root is 1 + t/2 - t²/8 to within
/// |t|³.
WideBall sqrt(const WideBall& a) {
  if (a.high <= 0) undecided();
  const WideBall close = widely(std::sqrt(a.high));
  const WideBall t = a / close / close - wide_one;
  const double reach = small_reach_of(t);
  return close *
         give_or_take(wide_one + t * (widely(0.5) - t * widely(0.125)), reach * reach * reach);
}

/// Each half of the 64 bits is a double without rounding.
WideBall to_wide_ball(std::int64_t whole) {
  const std::int64_t lower_half = whole & 0xFFFF'FFFF;
  return split_sum(static_cast<double>(whole - lower_half), static_cast<double>(lower_half));
}

}  // namespace

WideBall to_wide_ball(Fraction a) {
  if (!fits_doubles(a)) return to_wide_ball(a.numerator) / to_wide_ball(a.denominator);
  // What a rounded quotient leaves over is itself a double.
  const auto top = static_cast<double>(a.numerator), bottom = static_cast<double>(a.denominator);
  const double close = top / bottom;
  const double back = close * bottom;
  return {close, rounded(((top - back) - product_remainder(close, bottom, back)) / bottom, 0)};
}

std::optional<WideBall> ball_function(Operation operation, const WideBall& a) {
  switch (operation) {
    case Operation::Exp: return exp(a);
    case Operation::Ln: return ln(a);
    case Operation::Ln1p: return ln(wide_one + a);
    case Operation::Sqrt: return sqrt(a);
    case Operation::Tanh: return wide_one - wide_two / (exp(a + a) + wide_one);
    case Operation::Logistic: return wide_one / (wide_one + exp(-a));
    default: return std::nullopt;
  }
}

}  // namespace gradstep::number::detail
