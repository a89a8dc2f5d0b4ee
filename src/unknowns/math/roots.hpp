// All real roots of a polynomial in one variable.
//
// Dividing p by gcd(p, p′) leaves each root once. Sturm's theorem then counts the roots in any
// interval, so halving finds an interval for each, and none is missed. A root that is a fraction is
// recognised and kept exact. Any other is enclosed by Newton's method on intervals.
#pragma once

#include <functional>

#include "unknowns/math/polynomial.hpp"

namespace gradstep::unknowns {

/// Of 1, x, x², ... The last is not 0, so the zero polynomial has none.
using Coefficients = std::vector<Real>;

/// `p` holds no other variable.
Coefficients coefficients_of(const Polynomial& p, VariableId x);
Polynomial polynomial_of(const Coefficients& p, VariableId x);
Real value_at(const Coefficients& p, const Real& x);
Coefficients derivative_of(const Coefficients& p);

struct Division {
  Coefficients quotient;
  Coefficients remainder;
};
Division divide(Coefficients a, const Coefficients& b);
/// a/b where that is known to leave no remainder.
Coefficients exact_quotient(Coefficients a, const Coefficients& b);

struct Root {
  Real value;
  /// It is the only root of this polynomial from `low` to `high`, and the sign changes there.
  Coefficients polynomial;
  Real low;
  Real high;
};

/// Each once, in increasing order. `p` is not the zero polynomial.
std::vector<Root> real_roots(const Coefficients& p);

/// The sign of another polynomial at a root. With exact coefficients even a 0 is proved.
int sign_at(const Coefficients& p, const Root& root);

/// The value of another polynomial at a root: exact if it is a simple fraction.
Real value_at(const Coefficients& p, const Root& root);

/// How many times this is a root of p.
std::size_t multiplicity(Coefficients p, const Root& root);

/// The root of a function that has just one, with a slope that is not 0, between two fractions at
/// which its signs differ.
using RealFunction = std::function<Real(const Real&)>;
Real root_between(const RealFunction& function, const RealFunction& slope, Real low, Real high);

}  // namespace gradstep::unknowns
