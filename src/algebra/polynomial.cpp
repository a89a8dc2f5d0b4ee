#include "algebra/polynomial.hpp"

#include <algorithm>

namespace gradstep::algebra {
namespace {

constexpr std::size_t most_divisor_terms = 20;

/// The exponent of `base` in a product.
Rational degree_of(Term term, Term base) {
  if (!term.is(Kind::Product)) return base_of(term) == base ? exponent_of(term) : Rational(0);
  for (const Term factor : term->args) {
    if (base_of(factor) == base) return exponent_of(factor);
  }
  return 0;
}

/// The bases of all factors of all terms, each once.
Terms bases_in(const Terms& terms) {
  Terms bases;
  for (const Term term : terms) {
    for (const Term factor : factors_of(term)) {
      if (std::ranges::count(bases, base_of(factor)) == 0) bases.push_back(base_of(factor));
    }
  }
  return bases;
}

Term times_each(Term factor, Terms terms) {
  for (Term& term : terms) term = term * factor;
  return factor->algebra->sum(terms);
}

Term cheaper(Term first, Term second) {
  return second && second->cost < first->cost ? second : first;
}

Term product_multiplied_out(Term product, std::size_t most_terms) {
  Algebra& algebra = *product->algebra;
  Term result = algebra.number(coefficient_of(product));
  for (const Term factor : factors_of(product)) {
    const Rational exponent = exponent_of(factor);
    const bool repeats = is_whole(exponent) && exponent > 0 && !base_of(factor).is(Kind::Symbol) &&
                         !base_of(factor).is(Kind::Call);
    const Term part = repeats ? multiplied_out(base_of(factor), most_terms) : factor;
    if (!part || (repeats && exponent > static_cast<unsigned>(most_terms))) return {};
    for (Rational count = repeats ? exponent : Rational(1); count > 0; --count) {
      if (terms_of(result).size() * terms_of(part).size() > 4 * most_terms ||
          algebra.is_short_of_work())
        return {};
      Terms terms;
      for (const Term left : terms_of(result)) {
        for (const Term right : terms_of(part)) terms.push_back(left * right);
      }
      result = algebra.sum(terms);
    }
  }
  return result;
}

/// The factor that all terms share: each base to its lowest power, and the common part of their
/// coefficients.
Term common_factor(const Terms& terms) {
  Algebra& algebra = *terms[0]->algebra;
  Terms factors;
  for (const Term base : bases_in({terms[0]})) {
    Rational lowest = degree_of(terms[0], base);
    const bool is_shared = std::ranges::all_of(terms, [&](Term term) {
      const Rational degree = degree_of(term, base);
      const bool has_same_side = sgn(degree) == sgn(lowest);
      lowest = std::min(lowest, degree);
      return has_same_side;
    });
    if (is_shared) factors.push_back(power(base, lowest));
  }
  return algebra.product(factors);
}

Rational common_coefficient(const Terms& terms) {
  mpz_class above = 0, below = 1;
  for (const Term term : terms) {
    above = gcd(above, coefficient_of(term).get_num());
    below = lcm(below, coefficient_of(term).get_den());
  }
  Rational common(above, below);
  common.canonicalize();
  return common;
}

/// 2x - 2y as 2(x - y). A longer sum keeps its numbers, as 2Xᵀr + 2λw does in a textbook.
Term with_number_outside(Term sum, bool is_in_brackets) {
  if (!sum.is(Kind::Sum)) return sum;
  const bool is_plain =
      std::ranges::all_of(sum->args, [](Term term) { return factors_of(term).size() < 2; });
  const Rational common = common_coefficient(sum->args);
  if (common == 1 || (!is_plain && !is_in_brackets)) return sum;
  // 0.01 + 0.99x is no clearer as 0.01(1 + 99x).
  const auto has_own_number = [&](Term term) { return abs(coefficient_of(term)) != common; };
  if (common.get_den() % 5 == 0 && std::ranges::any_of(sum->args, has_own_number)) return sum;
  const Term outside = common * times_each(sum->algebra->number(1 / common), sum->args);
  const std::size_t brackets = is_in_brackets ? 2 : 0;
  return outside->cost < sum->cost + brackets ? outside : sum;
}

/// The a + b of which a sum of n + 1 terms would be the n-th power, judged by its first two terms.
Term root_guess(const Terms& given) {
  if (given.size() < 3) return {};
  Terms terms = given;
  const Term base = bases_in(terms)[0];
  std::ranges::stable_sort(terms, {}, [&](Term term) { return degree_of(term, base); });
  const Terms pair = {terms[0], Rational(1, static_cast<unsigned>(terms.size() - 1)) * terms[1]};
  const Term shared = common_coefficient(pair) * common_factor(pair);
  return times_each(power(shared, -1), pair);
}

Term exact_quotient(Term dividend, Term divisor) {
  const Term expanded = multiplied_out(divisor, most_divisor_terms);
  if (!expanded || !expanded.is(Kind::Sum) || !dividend.is(Kind::Sum)) return {};
  const std::optional<Division> division = divided(dividend, expanded);
  return division && division->remainder.is(0) ? division->quotient : Term();
}

Term with_divisor_outside(Term sum, Terms divisors) {
  const Term guess = root_guess(sum->args);
  if (guess && std::ranges::count(divisors, guess) == 0) divisors.push_back(guess);
  for (const Term divisor : divisors) {
    Term rest = sum;
    Rational count = 0;
    for (; const Term quotient = exact_quotient(rest, divisor); ++count) rest = quotient;
    if (count > 0) return power(divisor, count) * factored(rest, divisors);
  }
  return {};
}

/// Σa + Σb as Σ(a + b), for the first two sums over one range that this shortens.
Term with_totals_joined(Term sum) {
  const auto total_in = [](Term term) {
    const Terms factors = factors_of(term);
    return factors.size() == 1 && factors[0].is(Kind::Total) ? factors[0] : Term();
  };
  for (std::size_t i = 0; i < sum->args.size(); ++i) {
    const Term first = total_in(sum[i]);
    for (std::size_t j = i + 1; first && j < sum->args.size(); ++j) {
      const Term second = total_in(sum[j]);
      if (!second || second[0] != first[0] || second->free != first->free) continue;
      Terms terms = sum->args;
      terms[i] = total(first[0], factored(coefficient_of(sum[i]) * first[1] +
                                          coefficient_of(sum[j]) * second[1]));
      terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(j));
      const Term joined = sum->algebra->sum(terms);
      if (joined->cost < sum->cost) return factored(joined);
    }
  }
  return {};
}

/// ax + ay + b as a(x + y) + b, by the factor that saves the most. Powers of one variable are left
/// side by side, and so are terms that share only a denominator.
Term with_terms_grouped(Term sum, const Terms& divisors) {
  Terms best;
  std::size_t best_saving = 0;
  for (const Term base : bases_in(sum->args)) {
    Terms group = sum->args;
    std::erase_if(group, [&](Term term) { return degree_of(term, base) == 0; });
    const Rational degree = degree_of(group[0], base);
    const std::size_t saving = (group.size() - 1) * base->cost;
    if (degree > 0 && saving > best_saving && group.size() < sum->args.size() &&
        std::ranges::all_of(group, [&](Term term) { return degree_of(term, base) == degree; })) {
      best = group;
      best_saving = saving;
    }
  }
  if (best.empty()) return {};
  Algebra& algebra = *sum->algebra;
  Terms others = sum->args;
  std::erase_if(others, [&](Term term) { return std::ranges::count(best, term) > 0; });
  const Term group = factored(algebra.sum(best), divisors);
  const Term rest = factored(algebra.sum(others));
  return best[0] == sum[0] ? group + rest : rest + group;
}

}  // namespace

Term multiplied_out(Term term, std::size_t most_terms) {
  if (term.is(Kind::Product) || term.is(Kind::Power)) {
    return product_multiplied_out(term, most_terms);
  }
  if (!term.is(Kind::Sum) && !term.is(Kind::Total)) return term;
  Terms terms;
  for (const Term part : term.is(Kind::Sum) ? term->args : Terms{term[1]}) {
    const Term expanded = multiplied_out(part, most_terms);
    if (!expanded) return {};
    for (const Term each : terms_of(expanded)) {
      terms.push_back(term.is(Kind::Total) ? total(term[0], each) : each);
    }
  }
  const Term result = term->algebra->sum(terms);
  return terms_of(result).size() > most_terms ? Term() : result;
}

std::optional<Division> divided(Term dividend, Term divisor) {
  const Terms bases = bases_in(divisor->args), present = bases_in(terms_of(dividend));
  const auto is_absent = [&](Term base) {
    return !base.is(Kind::Number) && std::ranges::count(present, base) == 0;
  };
  if (std::ranges::any_of(bases, is_absent)) return std::nullopt;
  for (const Term base : bases) {
    // A power of a root, such as √2, may turn into a number, and so has no degree to go by.
    if (base.is(Kind::Number) || base.is(Kind::Delta) || base.is(Kind::Sum) ||
        base.is(Kind::Product) || base.is(Kind::Power)) {
      continue;
    }
    const auto degree = [&](Term term) { return degree_of(term, base); };
    const Term leading = std::ranges::max(divisor->args, {}, degree);
    if (degree(leading) <= 0 || std::ranges::count(divisor->args, degree(leading), degree) > 1) {
      continue;
    }
    Division division{dividend->algebra->number(0), dividend};
    while (!division.remainder.is(0)) {
      const Term highest = std::ranges::max(terms_of(division.remainder), {}, degree);
      if (degree(highest) < degree(leading)) break;
      const Term step = highest / leading;
      if (step.is(Kind::Sum) || step->algebra->is_short_of_work()) return std::nullopt;
      division.quotient = division.quotient + step;
      division.remainder = division.remainder + times_each(-step, divisor->args);
    }
    return division;
  }
  return std::nullopt;
}

Term factored(Term sum, const Terms& divisors) {
  if (!sum.is(Kind::Sum) || sum->algebra->is_short_of_work()) return sum;
  if (const Term common = common_factor(sum->args); !common.is(1)) {
    const Term rest = factored(times_each(power(common, -1), sum->args), divisors);
    return cheaper(sum, common * with_number_outside(rest, true));
  }
  Term best = cheaper(sum, with_divisor_outside(sum, divisors));
  best = cheaper(best, with_totals_joined(sum));
  return with_number_outside(cheaper(best, with_terms_grouped(sum, divisors)), false);
}

Term over_one_denominator(Term sum, const Terms& divisors, std::size_t most_terms) {
  Algebra& algebra = *sum->algebra;
  const Terms terms = terms_of(sum);
  Terms below;
  for (const Term base : bases_in(terms)) {
    const auto degree = [&](Term term) { return degree_of(term, base); };
    const Rational lowest = degree(std::ranges::min(terms, {}, degree));
    if (lowest < 0) below.push_back(power(base, -lowest));
  }
  if (below.empty()) return {};
  Term above = multiplied_out(times_each(algebra.product(below), terms), most_terms);
  if (!above) return {};
  for (Term& factor : below) {
    const Term base = base_of(factor);
    while (base.is(Kind::Sum) && base_of(factor) == base && exponent_of(factor) >= 1) {
      const Term quotient = exact_quotient(above, base);
      if (!quotient) break;
      above = quotient;
      factor = factor / base;
    }
  }
  return with_number_outside(factored(above, divisors), true) / algebra.product(below);
}

}  // namespace gradstep::algebra
