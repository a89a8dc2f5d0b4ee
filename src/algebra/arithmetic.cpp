// Sums, products and powers in normal form: like terms gathered, equal bases merged, and numbers
// worked out. Nothing is multiplied out here, so 2(w - 3) stays as it is.
#include <algorithm>

#include "algebra/term.hpp"

namespace gradstep::algebra {
namespace {

/// Amounts by term, in order of first appearance.
class Tally {
 public:
  void add(Term term, const Rational& amount) {
    const auto same = std::ranges::find(items, term, &std::pair<Term, Rational>::first);
    if (same == items.end()) {
      items.emplace_back(term, amount);
    } else {
      same->second += amount;
    }
  }

  std::vector<std::pair<Term, Rational>> items;
};

Term plain_product(Algebra& algebra, Terms factors, const Rational& coefficient) {
  if (factors.empty() || coefficient == 0) return algebra.number(coefficient);
  if (factors.size() == 1 && coefficient == 1) return factors[0];
  return algebra.intern({.kind = Kind::Product, .args = std::move(factors), .number = coefficient});
}

Term plain_power(Term base, const Rational& exponent) {
  if (exponent == 1) return base;
  return base->algebra->intern({.kind = Kind::Power, .args = {base}, .number = exponent});
}

/// Every term of a sum with the other sign.
Term opposite(Term sum) {
  Terms terms = sum->args;
  for (Term& term : terms) term = -term;
  return sum->algebra->sum(terms);
}

bool are_opposite(Term a, Term b) {
  return a.is(Kind::Sum) && b.is(Kind::Sum) && a != b && a->cost == b->cost &&
         a->symbols == b->symbols && a->free == b->free && opposite(a) == b;
}

bool is_odd(const Rational& whole) {
  return mpz_odd_p(whole.get_num_mpz_t()) != 0;
}

/// The exponent is not 0.
Rational whole_power(const Rational& base, const Rational& exponent) {
  constexpr int most_bits = 20'000;
  if (base == 0 && exponent < 0) throw std::domain_error("division by zero");
  if (base == 0 || abs(base) == 1) return is_odd(exponent) ? base : Rational(abs(base));
  const auto bits = static_cast<int>(mpz_sizeinbase(base.get_num_mpz_t(), 2) +
                                     mpz_sizeinbase(base.get_den_mpz_t(), 2));
  if (abs(exponent) * bits > most_bits) throw TooLarge();
  const auto times = mpz_class(abs(exponent.get_num())).get_ui();
  Rational result;
  mpz_pow_ui(result.get_num_mpz_t(), base.get_num_mpz_t(), times);
  mpz_pow_ui(result.get_den_mpz_t(), base.get_den_mpz_t(), times);
  return exponent < 0 ? Rational(1 / result) : result;
}

/// A positive number to a fractional power p/q, as a number times the q-th root of a whole number
/// without small q-th powers in it: 8^(-1/2) is √2/4.
Term root_of(Algebra& algebra, const Rational& base, const Rational& exponent) {
  constexpr unsigned largest_degree = 12, largest_trial = 200;
  if (base < 0 || exponent.get_den() > largest_degree) {
    return plain_power(algebra.number(base), exponent);
  }
  const auto degree = exponent.get_den().get_ui();
  const Rational raised = whole_power(base, exponent.get_num());
  Rational outside(1, raised.get_den());
  mpz_class inside = Rational(raised * whole_power(raised.get_den(), exponent.get_den())).get_num();
  mpz_class factor;
  if (mpz_root(factor.get_mpz_t(), inside.get_mpz_t(), degree) != 0) {
    return algebra.number(outside * factor);
  }
  for (unsigned trial = 2; trial < largest_trial; ++trial) {
    mpz_ui_pow_ui(factor.get_mpz_t(), trial, degree);
    for (; inside % factor == 0; inside /= factor) outside *= trial;
  }
  return plain_product(
      algebra, {plain_power(algebra.number(inside), Rational(1, exponent.get_den()))}, outside);
}

/// Adds a factor to the powers of a product. (b - a) joins an (a - b) that is there already.
void add_factor(Tally& powers, Term factor, Rational& coefficient) {
  Term base = base_of(factor);
  const Rational exponent = exponent_of(factor);
  if (base.is(Kind::Sum) && is_whole(exponent)) {
    const bool turns =
        std::ranges::all_of(base->args, [](Term term) { return coefficient_of(term) < 0; }) ||
        std::ranges::any_of(powers.items,
                            [&](auto& item) { return are_opposite(item.first, base); });
    if (turns) base = opposite(base);
    if (turns && is_odd(exponent)) coefficient = -coefficient;
  }
  powers.add(base, exponent);
}

void add_term(Tally& amounts, Term term, const Rational& scale) {
  const Rational amount = scale * coefficient_of(term);
  const Term rest = plain_product(*term->algebra, factors_of(term), 1);
  if (!rest.is(Kind::Sum) || abs(amount) != 1) return amounts.add(rest, amount);
  for (const Term inner : rest->args) add_term(amounts, inner, amount);
}

}  // namespace

Terms terms_of(Term term) {
  return term.is(Kind::Sum) ? term->args : term.is(0) ? Terms{} : Terms{term};
}

Terms factors_of(Term term) {
  return term.is(Kind::Product) ? term->args : term.is(Kind::Number) ? Terms{} : Terms{term};
}

Rational coefficient_of(Term term) {
  return term.is(Kind::Product) || term.is(Kind::Number) ? term->number : Rational(1);
}

Term Algebra::sum(const Terms& terms) {
  if (terms.size() == 1) return terms[0];
  Tally amounts;
  for (const Term term : terms) {
    if (!term.is(0)) add_term(amounts, term, 1);
  }
  Terms gathered;
  bool holds_sum = false;
  for (const auto& [term, amount] : amounts.items) {
    if (amount == 0) continue;
    gathered.push_back(plain_product(*this, factors_of(term), amount));
    holds_sum = holds_sum || (term.is(Kind::Sum) && abs(amount) == 1);
  }
  if (gathered.size() < 2) return gathered.empty() ? number(0) : gathered[0];
  return holds_sum ? sum(gathered) : intern({.kind = Kind::Sum, .args = std::move(gathered)});
}

Term Algebra::product(const Terms& factors, Rational coefficient) {
  Tally powers;
  for (const Term given : factors) {
    coefficient *= coefficient_of(given);
    for (const Term factor : factors_of(given)) add_factor(powers, factor, coefficient);
  }
  Terms merged;
  bool is_settled = true;
  for (const auto& [base, exponent] : powers.items) {
    if (exponent == 0) continue;
    // Merging may have made a root whole again, as in √(2x)·√(2x).
    const bool is_composite = base.is(Kind::Number) || base.is(Kind::Product) ||
                              base.is(Kind::Power) || base.is(Kind::Delta);
    const Term factor = is_composite ? power(base, exponent) : plain_power(base, exponent);
    is_settled = is_settled && base_of(factor) == base && !factor.is(Kind::Number) &&
                 !factor.is(Kind::Product) && exponent_of(factor) == exponent;
    merged.push_back(factor);
  }
  return is_settled ? plain_product(*this, std::move(merged), coefficient)
                    : product(merged, coefficient);
}

Term power(Term base, const Rational& exponent) {
  Algebra& algebra = *base->algebra;
  if (exponent == 0) return algebra.number(1);
  if (exponent == 1 || (base.is(Kind::Delta) && exponent > 0)) return base;
  if (base.is(Kind::Number)) {
    return is_whole(exponent) ? algebra.number(whole_power(base->number, exponent))
                              : root_of(algebra, base->number, exponent);
  }
  // (x²)^(1/2) is not x, but under a root x is positive already.
  if (base.is(Kind::Power) && (is_whole(exponent) || !is_whole(base->number))) {
    return power(base[0], base->number * exponent);
  }
  if (!base.is(Kind::Product) || !is_whole(exponent)) return plain_power(base, exponent);
  Terms factors = base->args;
  for (Term& factor : factors) factor = power(factor, exponent);
  return algebra.product(factors, whole_power(base->number, exponent));
}

Term operator+(Term a, Term b) {
  return a->algebra->sum({a, b});
}

Term operator-(Term a, Term b) {
  return a + -b;
}

Term operator-(Term a) {
  return Rational(-1) * a;
}

Term operator*(Term a, Term b) {
  return a->algebra->product({a, b});
}

Term operator*(const Rational& a, Term b) {
  return b->algebra->product({b}, a);
}

Term operator/(Term a, Term b) {
  return a * power(b, -1);
}

}  // namespace gradstep::algebra
