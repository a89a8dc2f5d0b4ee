#include "unknowns/math/plane.hpp"

#include <algorithm>
#include "unknowns/math/matrices.hpp"

namespace gradstep::unknowns {
namespace {

/// The coefficients of 1, y, y², ..., each a polynomial in x.
using PowersOfY = std::vector<Polynomial>;

/// The determinant of Sylvester's matrix.
Coefficients resultant(const PowersOfY& f, const PowersOfY& g, VariableId x) {
  const std::size_t size = f.size() + g.size() - 2;
  PolynomialMatrix sylvester;
  for (const PowersOfY* powers : {&f, &g}) {
    for (std::size_t shift = 0; shift + powers->size() <= size; ++shift) {
      std::vector<Polynomial>& row = sylvester.emplace_back(shift);
      row.insert(row.end(), powers->begin(), powers->end());
      row.resize(size);
    }
  }
  return determinant_in(std::move(sylvester), x);
}

PowersOfY slope_in_y(const PowersOfY& p) {
  PowersOfY slope;
  for (std::size_t power = 1; power < p.size(); ++power) slope.push_back(whole(power) * p[power]);
  return slope;
}

/// A polynomial in the variables 0 and 1, with one of them held at a value.
Coefficients along_line(const Polynomial& p, VariableId held, const Real& value) {
  Coefficients found;
  for (const Polynomial& power : p.in_powers_of(1 - held)) {
    found.push_back(value_at(coefficients_of(power, held), value));
  }
  return coefficients_of(polynomial_of(found, 0), 0);
}

/// A distance from 0 within which p has no other root: there its lowest term outweighs the rest.
Real root_free_radius(const Coefficients& p) {
  const auto lowest = std::ranges::find_if(p, [](const Real& c) { return sign_of(c) != 0; });
  Real total;
  for (auto each = lowest; each != p.end(); ++each)
    total = total + apply(number::Operation::Abs, *each / *lowest);
  Real radius(1);
  while (compare(radius * total, Real(1) / Real(3)) > 0) radius = radius / Real(2);
  return radius;
}

/// Polynomials in y, with x held at one root.
class AtRoot {
 public:
  AtRoot(VariableId x, const Root& root) : x_(x), root_(root) {}

  /// With coefficients of low degree, and exactly 0 where they vanish at the root.
  PowersOfY reduced(PowersOfY p) const {
    for (Polynomial& power : p) {
      const Coefficients rest = divide(coefficients_of(power, x_), root_.polynomial).remainder;
      power = root_.value.is_exact()      ? Polynomial(value_at(rest, root_.value))
              : sign_at(rest, root_) == 0 ? Polynomial()
                                          : polynomial_of(rest, x_);
    }
    while (!p.empty() && p.back().is_zero()) p.pop_back();
    return p;
  }

  /// Divides a by b, scaling it by b's leading coefficient so that no fractions in x arise. Leaves
  /// the remainder in `a`, and returns the quotient.
  PowersOfY divide_by(PowersOfY& a, const PowersOfY& b) const {
    PowersOfY quotient(a.size());
    while (a.size() >= b.size()) {
      const std::size_t shift = a.size() - b.size();
      const Polynomial leading = a.back();
      a.pop_back();
      for (Polynomial& power : a) power = power * b.back();
      for (Polynomial& power : quotient) power = power * b.back();
      for (std::size_t i = 0; i + 1 < b.size(); ++i) a[shift + i] = a[shift + i] - leading * b[i];
      quotient.resize(std::max(quotient.size(), shift + 1));
      quotient[shift] = leading;
      a = reduced(std::move(a));
      quotient = reduced(std::move(quotient));
    }
    return quotient;
  }

  PowersOfY common_divisor(PowersOfY a, PowersOfY b) const {
    while (!b.empty()) {
      divide_by(a, b);
      std::swap(a, b);
    }
    return a;
  }

  std::vector<Root> roots(PowersOfY p) const {
    const PowersOfY repeated = common_divisor(p, slope_in_y(p));
    Coefficients each_once;
    for (const Polynomial& power : divide_by(p, repeated)) {
      each_once.push_back(value_at(coefficients_of(power, x_), root_.value));
    }
    return real_roots(each_once);
  }

 private:
  VariableId x_;
  const Root& root_;
};

}  // namespace

std::optional<std::vector<std::vector<Real>>> common_zeros(const Polynomial& f, const Polynomial& g,
                                                           VariableId x, VariableId y) {
  std::vector<std::vector<Real>> points;
  const auto is_never_zero = [](const Polynomial& p) { return p.is_constant() && !p.is_zero(); };
  if (is_never_zero(f) || is_never_zero(g)) return points;
  if (f.is_zero() || g.is_zero()) return std::nullopt;
  const PowersOfY first = f.in_powers_of(y);
  const PowersOfY second = g.in_powers_of(y);
  // Sylvester's matrix is empty if neither holds y, and then the x's are among those of either.
  const Coefficients in_x =
      first.size() + second.size() == 2 ? coefficients_of(f, x) : resultant(first, second, x);
  if (in_x.empty()) return std::nullopt;
  for (const Root& root : real_roots(in_x)) {
    const AtRoot here(x, root);
    const PowersOfY common = here.common_divisor(here.reduced(first), here.reduced(second));
    if (common.empty()) return std::nullopt;
    for (const Root& other : here.roots(common)) points.push_back({root.value, other.value});
  }
  return points;
}

std::optional<int> sign_of_form(const Polynomial& p, std::size_t degree) {
  if (degree % 2 == 1) return 0;
  // Along the direction (t, 1) the terms are a polynomial in t.
  Polynomial form;
  for (const auto& [monomial, factor] : p.terms()) {
    if (monomial.size() == degree) form.add(monomial, factor);
  }
  const Coefficients in_t = along_line(form, 1, Real(1));
  const std::vector<Root> roots = real_roots(in_t);
  const auto crosses = [&](const Root& root) { return multiplicity(in_t, root) % 2 == 1; };
  if (std::ranges::any_of(roots, crosses)) return 0;
  if (roots.empty() && in_t.size() == degree + 1) return sign_of(in_t.back());
  return std::nullopt;
}

/// The lowest terms mostly decide. Otherwise take a box round the origin so small that no curve on
/// which p is 0 turns back inside it, or leaves it at the top or the bottom. Any such curve through
/// the origin then crosses a side of the box, and p changes its sign across the curve.
int sign_near_origin(const Polynomial& p) {
  if (const auto sign = sign_of_form(p, p.terms().rbegin()->first.size())) return *sign;
  const Coefficients on_axis = along_line(p, 0, Real());
  if (on_axis.empty()) return 0;
  const Real height = root_free_radius(on_axis);
  const PowersOfY powers = p.in_powers_of(1);
  Real width = root_free_radius(resultant(powers, slope_in_y(powers), 0));
  for (const Real& y : {height, -height}) {
    width = apply(number::Operation::Min, width, root_free_radius(along_line(p, 1, y)));
  }
  for (const Real& x : {width, -width}) {
    for (const Root& root : real_roots(along_line(p, 0, x))) {
      if (compare(apply(number::Operation::Abs, root.value), height) < 0) return 0;
    }
  }
  return sign_of(value_at(on_axis, height));
}

}  // namespace gradstep::unknowns
