// exp and ln with derived error bounds, since the C library promises none. u is 2^-53.
//
// Horner's rule puts at most 2i + 2 roundings on the term of degree i, that of its coefficient
// included.
#include "number/ball.hpp"

#include <array>
#include <numbers>

#include "number/ln2.hpp"

namespace gradstep::number::detail {
namespace {

constexpr Ball one = exactly(1);
constexpr Ball two = exactly(2);

/// 1/(i + 1)!. The factorials are exact in a double.
constexpr auto exp_coefficients = [] {
  std::array<double, 14> coefficients{};
  double factorial = 1;
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    factorial *= static_cast<double>(i + 1);
    coefficients[i] = 1 / factorial;
  }
  return coefficients;
}();

/// 1/(2i + 1).
constexpr auto ln_coefficients = [] {
  std::array<double, 11> coefficients{};
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    coefficients[i] = 1 / static_cast<double>(2 * i + 1);
  }
  return coefficients;
}();

template <std::size_t Terms>
double horner(const std::array<double, Terms>& coefficients, double x) {
  double total = coefficients.back();
  for (std::size_t i = Terms - 1; i-- > 0;) total = total * x + coefficients[i];
  return total;
}

/// e^r - 1 for |r| <= 0.35, to within 5u of its size.
///
/// The sum of r^i/(i + 1)! is at least 0.84, and is off by at most u times the sum of
/// (2i + 2)|r|^i/(i + 1)! = 2e^|r| < 2.84. The dropped terms are below 0.01u, and the product adds
/// u: 4.4u in all.
double exp_minus_one(double r) {
  return r * horner(exp_coefficients, r);
}

/// ln(1 + f) for -0.3 <= f <= 0.42, to within 5u of its size.
///
/// It is 2s times the sum of s^2i/(2i + 1), where s = f/(2 + f) is off by 2u and s^2 < 0.031. The
/// sum is off by 1.2u, as its first coefficient is exact and its dropped terms are below 0.01u.
/// The product adds u: 4.3u in all.
double ln_one_plus(double f) {
  const double s = f / (2 + f);
  return 2 * s * horner(ln_coefficients, s * s);
}

/// e^x = 2^k e^r with r = x - k ln 2.
///
/// The first subtraction is exact, so r is off by 0.36u, which moves e^r by 0.36u of its size.
/// |e^r - 1| is at most 0.42 of e^r, so the series adds 2.1u. The last sum is `rounded`'s.
/// A radius d <= 1 moves the result by e^d - 1 <= d(1 + d) of its size.
Ball exp(Ball a) {
  if (std::abs(a.middle) > 340 || a.radius > 1) undecided();
  const double k = std::floor(a.middle * std::numbers::log2e + 0.5);
  const double r = (a.middle - k * ln2_high) - k * ln2_low;
  const double middle = std::ldexp(1 + exp_minus_one(r), static_cast<int>(k));
  return rounded(middle, middle * (3 * unit_roundoff + a.radius * (1 + a.radius)));
}

/// ln x = k ln 2 + ln m with m between 0.707 and 1.415, so that m - 1 is exact.
///
/// The inner sum adds u to the series' 5u, and k ln 2 is off by less than 2^-80 k.
/// The slope of ln is largest at the ball's lower end.
Ball ln(Ball a) {
  if (a.middle <= 2 * a.radius) undecided();
  int exponent = 0;
  double m = std::frexp(a.middle, &exponent);
  if (m < std::numbers::sqrt2 / 2) {
    m *= 2;
    --exponent;
  }
  const double k = exponent;
  const double series = ln_one_plus(m - 1);
  const double error = 6 * unit_roundoff * std::abs(series) + 0x1p-80 * std::abs(k);
  return rounded(k * ln2_high + (series + k * ln2_low), error + a.radius / (a.middle - a.radius));
}

Ball ln1p(Ball a) {
  if (std::abs(a.middle) + a.radius > 0.25) return ln(one + a);
  const double middle = ln_one_plus(a.middle);
  return rounded(middle,
                 5 * unit_roundoff * std::abs(middle) + a.radius / (1 + a.middle - a.radius));
}

/// tanh x = t/(t + 2) with t = e^2x - 1, which does not cancel near 0. Its slope is at most 1.
Ball tanh(Ball a) {
  if (std::abs(a.middle) > 0.17) return one - two / (exp({2 * a.middle, 2 * a.radius}) + one);
  const double series = exp_minus_one(2 * a.middle);
  const Ball t = rounded(series, 5 * unit_roundoff * std::abs(series));
  const Ball at_middle = t / (t + two);
  return rounded(at_middle.middle, at_middle.radius + a.radius);
}

/// IEEE rounds a square root correctly, and |sqrt x - sqrt m| <= |x - m|/sqrt m.
Ball sqrt(Ball a) {
  if (a.middle <= a.radius) undecided();
  const double middle = std::sqrt(a.middle);
  return rounded(middle, a.radius / middle);
}

}  // namespace

std::optional<Ball> ball_function(Operation operation, Ball a) {
  switch (operation) {
    case Operation::Exp: return exp(a);
    case Operation::Ln: return ln(a);
    case Operation::Ln1p: return ln1p(a);
    case Operation::Log2: return ln(a) / rounded(std::numbers::ln2, 0);
    case Operation::Log10: return ln(a) / rounded(std::numbers::ln10, 0);
    case Operation::Sqrt: return sqrt(a);
    case Operation::Tanh: return tanh(a);
    case Operation::Logistic: return one / (one + exp(-a));
    default: return std::nullopt;
  }
}

}  // namespace gradstep::number::detail
