#include "unknowns/math/polynomial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "number/enclosure.hpp"
#include "unknowns/limits.hpp"

namespace gradstep::unknowns {

Polynomial Polynomial::variable(VariableId id) {
  Polynomial single;
  single.add({id}, Real(1));
  return single;
}

Real Polynomial::coefficient(const Monomial& monomial) const {
  const auto found = terms_.find(monomial);
  return found == terms_.end() ? Real() : found->second;
}

std::vector<VariableId> Polynomial::variables() const {
  std::set<VariableId> found;
  for (const auto& term : terms_) found.insert(term.first.begin(), term.first.end());
  return {found.begin(), found.end()};
}

std::vector<Polynomial> Polynomial::in_powers_of(VariableId id) const {
  std::vector<Polynomial> powers;
  for (const auto& [monomial, factor] : terms_) {
    Monomial rest = monomial;
    const std::size_t power = std::erase(rest, id);
    powers.resize(std::max(powers.size(), power + 1));
    powers[power].add(rest, factor);
  }
  return powers;
}

Polynomial Polynomial::trimmed() const {
  Polynomial kept = *this;
  std::erase_if(kept.terms_, [](const auto& term) { return sign_of(term.second) == 0; });
  return kept;
}

bool Polynomial::is_same(const Polynomial& other) const {
  return std::ranges::equal(terms_, other.terms_, [](const auto& a, const auto& b) {
    return a.first == b.first && number::sign_if_proved(a.second - b.second) == 0;
  });
}

void Polynomial::add(const Monomial& monomial, const Real& coefficient) {
  const auto term = terms_.try_emplace(monomial).first;
  term->second = term->second + coefficient;
  if (number::sign_if_proved(term->second) == 0) terms_.erase(term);
  if (degree() > max_degree || terms_.size() > max_terms) {
    throw Error(
        fmt::format("multiplied out, this is too large: the limits are degree {} and {} terms",
                    max_degree, max_terms));
  }
}

Polynomial& Polynomial::operator+=(const Polynomial& other) {
  for (const auto& [monomial, factor] : other.terms_) add(monomial, factor);
  return *this;
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
  a += b;
  return a;
}

Polynomial operator-(const Polynomial& a) {
  return Polynomial() - a;
}

Polynomial operator-(const Polynomial& a, const Polynomial& b) {
  Polynomial difference;
  // A coefficient minus its own copy is exactly 0, but not a coefficient plus its opposite.
  for (const auto& [monomial, factor] : a.terms()) {
    difference.add(monomial, factor - b.coefficient(monomial));
  }
  for (const auto& [monomial, factor] : b.terms()) {
    if (!a.terms().contains(monomial)) difference.add(monomial, -factor);
  }
  return difference;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  Polynomial product;
  Monomial both;
  for (const auto& [left, left_factor] : a.terms()) {
    for (const auto& [right, right_factor] : b.terms()) {
      both.clear();
      std::ranges::merge(left, right, std::back_inserter(both));
      product.add(both, left_factor * right_factor);
    }
  }
  return product;
}

Polynomial raised(const Polynomial& base, std::size_t exponent) {
  Polynomial power = Real(1);
  for (std::size_t i = 0; i < exponent; ++i) power = power * base;
  return power;
}

}  // namespace gradstep::unknowns
