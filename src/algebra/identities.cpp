#include "algebra/identities.hpp"

#include <algorithm>
#include <numeric>

#include "algebra/polynomial.hpp"

namespace gradstep::algebra {

Term with_powers_joined(Term product) {
  Algebra& algebra = *product->algebra;
  const Terms factors = factors_of(product);
  const auto first = std::ranges::find_if(factors, [](Term factor) {
    return base_of(factor).calls("exp") || base_of(factor).calls("^");
  });
  if (first == factors.end()) return {};
  const Term call = base_of(*first);
  Terms exponents, others;
  for (const Term factor : factors) {
    const Term base = base_of(factor);
    if (base.calls(call->name) && (call.calls("exp") || base[0] == call[0])) {
      exponents.push_back(exponent_of(factor) * base->args.back());
    } else if (call.calls("^") && base == call[0]) {
      exponents.push_back(algebra.number(exponent_of(factor)));
    } else {
      others.push_back(factor);
    }
  }
  if (exponents.size() < 2) return {};
  Terms args = call->args;
  args.back() = algebra.sum(exponents);
  // Only if something in the exponents adds up.
  if (terms_of(args.back()).size() >=
      std::accumulate(exponents.begin(), exponents.end(), std::size_t{0},
                      [](std::size_t count, Term each) { return count + terms_of(each).size(); }))
    return {};
  others.push_back(algebra.call(call->name, args));
  return algebra.product(others, coefficient_of(product));
}

Term with_delta_applied(Term product) {
  for (const Term factor : factors_of(product)) {
    if (!factor.is(Kind::Delta)) continue;
    const std::size_t variable = factor[0].is(Kind::Index) ? 0 : 1;
    if (!factor[variable].is(Kind::Index)) continue;
    Terms others = factors_of(product);
    std::erase(others, factor);
    const Term rest = product->algebra->product(others, coefficient_of(product));
    return reindexed(rest, {factor[variable]}, {factor[1 - variable]}) * factor;
  }
  return {};
}

Term with_inverse_cancelled(Term sum) {
  constexpr std::size_t most_terms = 16;
  if (!sum.is(Kind::Total)) return {};
  const Term k = sum[0];
  const Terms factors = factors_of(sum[1]);
  const auto inverse = std::ranges::find_if(factors, [&](Term factor) {
    return factor.calls("inverse") && factor[2] == k && factor[1] != k && !factor[0].has(k);
  });
  const Term right =
      inverse == factors.end() ? Term() : multiplied_out(sum[1] / *inverse, most_terms);
  if (!right) return {};
  const auto [row, rest] = opened((*inverse)[0], sum[1]->free);
  const auto [column, entry] = opened(rest, sum[1]->free | row->free);
  const Term matrix = reindexed(entry, {row}, {k});
  Term result;
  any_part(right, [&, &l = column](Term part) {
    if (!part.is(Kind::Symbol) || part->args.size() != 1 || !part[0].is(Kind::Index) ||
        part[0][0] != l[0])
      return false;
    const Tensor vector{part, part->args};
    const Term image = multiplied_out(total(l, matrix * vector.at({l})), most_terms);
    if (!image || image.is(0)) return false;
    for (const Term term : terms_of(right)) {
      const Term scale = term / terms_of(image)[0];
      const Term left =
          scale->free == 0 ? multiplied_out(right - scale * image, most_terms) : Term();
      if (!left || terms_of(left).size() + terms_of(image).size() != terms_of(right).size())
        continue;
      result = scale * vector.at({(*inverse)[1]}) + total(k, *inverse * factored(left));
      return true;
    }
    return false;
  });
  return result;
}

}  // namespace gradstep::algebra
