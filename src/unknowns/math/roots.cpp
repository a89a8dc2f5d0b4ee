#include "unknowns/math/roots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "number/certify.hpp"
#include "number/enclosure.hpp"

namespace gradstep::unknowns {
namespace {

using number::Operation;
using number::sign_if_proved;

constexpr int most_halvings = 2000;

void drop_leading_zeros(Coefficients& p) {
  while (!p.empty() && sign_of(p.back()) == 0) p.pop_back();
}

/// Takes multiples of b from a until only its last terms are left, and returns those multiples.
Coefficients take_multiples(Coefficients& a, const Coefficients& b) {
  Coefficients quotient(std::max(a.size() + 1, b.size()) - b.size());
  for (std::size_t power = quotient.size(); power-- > 0; a.pop_back()) {
    quotient[power] = a.back() / b.back();
    for (std::size_t i = 0; i + 1 < b.size(); ++i) {
      a[power + i] = a[power + i] - quotient[power] * b[i];
    }
  }
  return quotient;
}

/// Scaled to lead with 1 or -1, which keeps its signs and keeps its fractions short.
Coefficients normalized(Coefficients p, int factor = 1) {
  if (p.empty()) return p;
  const Real size = Real(factor) * apply(Operation::Abs, p.back());
  const Real leading(factor * sign_of(p.back()));
  for (Real& coefficient : p) coefficient = coefficient / size;
  p.back() = leading;
  return p;
}

/// a, b, and then minus the remainder of each two. The last is their greatest common divisor.
std::vector<Coefficients> remainder_chain(const Coefficients& a, Coefficients b) {
  std::vector<Coefficients> chain = {a};
  while (!b.empty()) {
    Coefficients next = normalized(divide(chain.back(), b).remainder, -1);
    chain.push_back(std::exchange(b, std::move(next)));
  }
  return chain;
}

/// By Sturm's theorem this count falls by 1 at each root of the chain's first polynomial.
int sign_changes(const std::vector<Coefficients>& chain, const Real& x) {
  int changes = 0;
  int last = 0;
  for (const Coefficients& p : chain) {
    const int sign = sign_of(value_at(p, x));
    if (sign * last < 0) ++changes;
    if (sign != 0) last = sign;
  }
  return changes;
}

/// The fraction with the smallest denominator from low to high, by continued fractions.
Real simplest_between(const Real& low, const Real& high) {
  if (sign_of(high) < 0) return -simplest_between(-high, -low);
  if (sign_of(low) <= 0) return {};
  Real floor = apply(Operation::Floor, low);
  if (compare(floor, low) == 0) return floor;
  if (compare(floor + Real(1), high) <= 0) return floor + Real(1);
  return floor + Real(1) / simplest_between(Real(1) / (high - floor), Real(1) / (low - floor));
}

std::vector<Root> linear_root(const Coefficients& p) {
  const Real root = -p[0] / p[1];
  return {{root, p, root - Real(1), root + Real(1)}};
}

std::vector<Root> quadratic_roots(const Coefficients& p) {
  const Real vertex = -p[1] / (Real(2) * p[2]);
  const Real square = vertex * vertex - p[0] / p[2];
  const int sign = sign_of(square);
  if (sign < 0) return {};
  if (sign == 0) return linear_root({-vertex, Real(1)});
  const Real reach = apply(Operation::Sqrt, square);
  const Real beyond = square + Real(1);
  return {{vertex - reach, p, vertex - beyond, vertex},
          {vertex + reach, p, vertex, vertex + beyond}};
}

/// Cauchy: every root is smaller in size than 1 plus the largest coefficient over the leading one.
Real bound_on_roots(const Coefficients& p) {
  Real largest;
  for (const Real& coefficient : p) {
    largest = apply(Operation::Max, largest, apply(Operation::Abs, coefficient / p.back()));
  }
  Real bound(2);
  while (sign_if_proved(bound - largest - Real(1)) != 1) bound = bound * bound;
  return bound;
}

/// p has no root twice, and `chain` is that of p and p′.
std::vector<Root> isolated_roots(const Coefficients& p, const std::vector<Coefficients>& chain) {
  struct Bracket {
    Real low, high;
    int changes_at_low, changes_at_high, halvings;
  };
  const auto function = [&](const Real& x) { return value_at(p, x); };
  const auto slope = [&](const Real& x) { return value_at(chain[1], x); };
  const Real bound = bound_on_roots(p);
  std::vector<Bracket> pending = {
      {-bound, bound, sign_changes(chain, -bound), sign_changes(chain, bound), 0}};
  std::vector<Root> roots;
  while (!pending.empty()) {
    const auto [low, high, at_low, at_high, halvings] = pending.back();
    pending.pop_back();
    if (at_low - at_high == 1)
      roots.push_back({root_between(function, slope, low, high), p, low, high});
    if (at_low - at_high <= 1) continue;
    if (halvings == most_halvings) throw Error("the solutions are too close to be told apart");
    Real middle = (low + high) / Real(2);
    // An end must not be a root itself.
    for (std::size_t tries = 0; sign_if_proved(function(middle)).value_or(0) == 0; ++tries) {
      if (tries == p.size()) throw number::Undecided();
      middle = (middle + high) / Real(2);
    }
    const int at_middle = sign_changes(chain, middle);
    pending.push_back({middle, high, at_middle, at_high, halvings + 1});
    pending.push_back({low, middle, at_low, at_middle, halvings + 1});
  }
  return roots;
}

}  // namespace

Coefficients coefficients_of(const Polynomial& p, VariableId x) {
  Coefficients coefficients;
  for (const Polynomial& power : p.in_powers_of(x)) coefficients.push_back(power.coefficient());
  drop_leading_zeros(coefficients);
  return coefficients;
}

Polynomial polynomial_of(const Coefficients& p, VariableId x) {
  Polynomial sum;
  for (std::size_t power = 0; power < p.size(); ++power) sum.add(Monomial(power, x), p[power]);
  return sum;
}

Real value_at(const Coefficients& p, const Real& x) {
  Real value;
  for (std::size_t power = p.size(); power-- > 0;) value = value * x + p[power];
  return value;
}

Coefficients derivative_of(const Coefficients& p) {
  Coefficients slope;
  for (std::size_t power = 1; power < p.size(); ++power) slope.push_back(whole(power) * p[power]);
  return slope;
}

Division divide(Coefficients a, const Coefficients& b) {
  Coefficients quotient = take_multiples(a, b);
  drop_leading_zeros(a);
  return {std::move(quotient), std::move(a)};
}

Coefficients exact_quotient(Coefficients a, const Coefficients& b) {
  return take_multiples(a, b);
}

std::vector<Root> real_roots(const Coefficients& p) {
  if (p.size() <= 1) return {};
  if (p.size() == 2) return linear_root(p);
  if (p.size() == 3) return quadratic_roots(p);
  const std::vector<Coefficients> chain = remainder_chain(p, derivative_of(p));
  if (chain.back().size() > 1) return real_roots(exact_quotient(p, chain.back()));
  return isolated_roots(p, chain);
}

int sign_at(const Coefficients& p, const Root& root) {
  const Real value = value_at(p, root.value);
  if (const std::optional<int> sign = sign_if_proved(value)) return *sign;
  // p is 0 at the root just if the root is one of their common divisor.
  const Coefficients common = remainder_chain(root.polynomial, p).back();
  if (sign_of(value_at(common, root.low)) != sign_of(value_at(common, root.high))) return 0;
  return sign_of(value);
}

Real value_at(const Coefficients& p, const Root& root) {
  Real value = value_at(p, root.value);
  if (value.is_exact() || !std::ranges::all_of(p, &Real::is_exact)) return value;
  const Real unit = Real::parse("1e-12");
  if (std::abs(value.approximate()) > 1e15) return value;
  const Real near = Real::parse(fmt::format("{:.14f}", value.approximate()));
  Real guess = simplest_between(near - unit, near + unit);
  Coefficients difference = p;
  difference[0] = difference[0] - guess;
  return sign_at(difference, root) == 0 ? guess : value;
}

std::size_t multiplicity(Coefficients p, const Root& root) {
  std::size_t count = 1;
  while (p = derivative_of(p), sign_at(p, root) == 0) ++count;
  return count;
}

Real root_between(const RealFunction& function, const RealFunction& slope, Real low, Real high) {
  constexpr int least_halvings = 64;
  const int sign_at_low = sign_of(function(low));
  const auto is_narrow = [&] {
    return (high - low).approximate() < 0x1p-64 * std::abs(low.approximate());
  };
  for (int halvings = 0; halvings < most_halvings; ++halvings) {
    const bool is_last = halvings >= least_halvings && is_narrow();
    if ((halvings % 16 == 0 || is_last) && low.is_exact() && high.is_exact()) {
      Real fraction = simplest_between(low, high);
      if (sign_if_proved(function(fraction)) == 0) return fraction;
    }
    Real middle = (low + high) / Real(2);
    const std::optional<int> sign = sign_if_proved(function(middle));
    if (sign == 0) return middle;
    if (!sign || is_last) break;
    (sign == sign_at_low ? low : high) = std::move(middle);
  }
  // By the mean value theorem the root is m - f(m)/f′(x) for some x in its enclosure. Each round
  // doubles the bits that are known.
  Real root = number::between(low, high);
  for (int bits = 1; bits < number::interval_bits(); bits *= 2) {
    const Real middle = number::middle_point(root);
    root = middle - function(middle) / slope(root);
  }
  return root;
}

}  // namespace gradstep::unknowns
