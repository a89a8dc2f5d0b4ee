// Polynomials in numbered variables, with certified reals as their coefficients.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "number/real.hpp"

namespace gradstep::unknowns {

using number::Real;
using VariableId = std::size_t;

/// The variables of a product in rising order, each as often as it occurs: x²y is {0, 0, 1}.
using Monomial = std::vector<VariableId>;

/// As a textbook orders terms: x², xy, y², x, y, 1.
struct HighestFirst {
  bool operator()(const Monomial& a, const Monomial& b) const {
    return a.size() != b.size() ? a.size() > b.size() : a < b;
  }
};

/// A term is dropped only when its coefficient is known to be exactly 0, so arithmetic here makes
/// no decision. It throws Error past the limits on the degree and on the number of terms.
class Polynomial {
 public:
  using Terms = std::map<Monomial, Real, HighestFirst>;

  Polynomial() = default;
  Polynomial(const Real& constant) { add({}, constant); }
  static Polynomial variable(VariableId id);

  const Terms& terms() const { return terms_; }
  bool is_zero() const { return terms_.empty(); }
  std::size_t degree() const { return is_zero() ? 0 : terms_.begin()->first.size(); }
  bool is_constant() const { return degree() == 0; }
  Real coefficient(const Monomial& monomial = {}) const;
  /// Those that occur, in rising order.
  std::vector<VariableId> variables() const;
  /// The coefficients of 1, v, v², ... for one variable v.
  std::vector<Polynomial> in_powers_of(VariableId id) const;
  /// Without the terms whose coefficient is 0 though it was not known to be. This decides.
  Polynomial trimmed() const;
  /// Whether the two are known to be equal without any decision.
  bool is_same(const Polynomial& other) const;

  void add(const Monomial& monomial, const Real& coefficient);
  Polynomial& operator+=(const Polynomial& other);

 private:
  Terms terms_;
};

Polynomial operator+(Polynomial a, const Polynomial& b);
Polynomial operator-(const Polynomial& a);
Polynomial operator-(const Polynomial& a, const Polynomial& b);
Polynomial operator*(const Polynomial& a, const Polynomial& b);
Polynomial raised(const Polynomial& base, std::size_t exponent);

inline int sign_of(const Real& value) {
  return compare(value, Real());
}

inline Real whole(std::size_t count) {
  return Real(static_cast<std::int64_t>(count));
}

}  // namespace gradstep::unknowns
