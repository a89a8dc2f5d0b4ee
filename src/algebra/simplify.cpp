#include "algebra/simplify.hpp"

#include <algorithm>

#include "algebra/identities.hpp"
#include "algebra/polynomial.hpp"

namespace gradstep::algebra {
namespace {

constexpr std::size_t most_scalar_terms = 64, most_tensor_terms = 16, most_divisors = 6;
/// Longer terms are only factored.
constexpr std::size_t longest_scalar = 1200, longest_tensor = 250;
constexpr std::size_t least_matrix_saving = 8;

/// The sums that stand as factors in a term, outside any call. They are the likely factors of the
/// term once it is multiplied out.
void collect_divisors(Term term, Terms& divisors) {
  if (!term.is(Kind::Sum) && !term.is(Kind::Product) && !term.is(Kind::Power)) return;
  for (const Term part : term->args) {
    collect_divisors(part, divisors);
    if (part.is(Kind::Sum) && part->symbols != 0 && divisors.size() < most_divisors &&
        std::ranges::count(divisors, part) == 0) {
      divisors.push_back(part);
    }
  }
}

/// A product of sums only grows by being multiplied out, unless something in it can cancel.
bool may_shrink(Term term) {
  if (term.is(Kind::Sum)) return true;
  if (term.is(Kind::Total)) return term[1].is(Kind::Sum);
  const Terms factors = factors_of(term);
  return std::ranges::any_of(factors, [&](Term factor) {
    if (!base_of(factor).is(Kind::Sum) || exponent_of(factor) < 0) return false;
    if (factor->tied != 0 || factor->symbols == 0) return true;
    const bool holds_fraction = std::ranges::any_of(base_of(factor)->args, [](Term part) {
      return std::ranges::any_of(factors_of(part), [](Term each) { return exponent_of(each) < 0; });
    });
    return holds_fraction || std::ranges::any_of(factors, [&](Term other) {
             return exponent_of(other) < 0 && other[0].is(Kind::Sum) &&
                    (other->symbols & factor->symbols) != 0;
           });
  });
}

/// Multiplying out (1 - 2η)⁹ is much work, and never makes it shorter.
bool has_high_power(Term term) {
  constexpr int highest = 8;
  if (term.is(Kind::Power)) return term[0].is(Kind::Sum) && term->number > highest;
  return (term.is(Kind::Sum) || term.is(Kind::Product)) &&
         std::ranges::any_of(term->args, has_high_power);
}

Term everywhere(const Identity& identity, Term term) {
  if ((identity.pattern->symbols & ~term->symbols) != 0) return term;
  if (const Term value = applied(identity, term)) return value;
  return mapped(term, [&](Term part) { return everywhere(identity, part); });
}

}  // namespace

Term Simplifier::operator()(Term term) {
  Term best = shortest(term);
  for (const Identity& identity : names_.rearrangements()) {
    if (term->algebra->is_short_of_work()) break;
    const Term other = everywhere(identity, best);
    if (other != best && shortest(other)->cost < best->cost) best = shortest(other);
  }
  return best;
}

Term Simplifier::with_names(Term term) {
  if (const auto known = with_names_.find(term); known != with_names_.end()) return known->second;
  Term result = names_.named(term);
  if (result == term)
    result = names_.named(mapped(term, [&](Term part) { return with_names(part); }));
  if (result.is(Kind::Total)) result = constant_total(result);
  return with_names_[term] = result;
}

/// Σ(xᵢ - μ) is 0 and Σpᵢ is 1, which shows once the names in them are unfolded.
Term Simplifier::constant_total(Term total) const {
  constexpr int deepest = 3;
  constexpr std::size_t longest = 200;
  const auto is_plain = [](Term term) { return term.is(Kind::Symbol) || (-term).is(Kind::Symbol); };
  if (!std::ranges::all_of(terms_of(total[1]), is_plain)) return total;
  Term term = total;
  for (int depth = 0; depth < deepest && term && term->cost < longest; ++depth) {
    const Term unfolded = names_.unfolded(term);
    if (unfolded == term) break;
    term = multiplied_out(unfolded, most_tensor_terms);
    if (term && term.is(Kind::Number)) return term;
  }
  return total;
}

Term Simplifier::shortest(Term term) {
  if (term->args.empty() || term.is(Kind::Symbol)) return term;
  if (const auto known = shortest_.find(term); known != shortest_.end()) return known->second;
  Term result;
  if (term->listed != 0 && !term.is(Kind::Whole)) {
    // Entries that are listed are simplified one by one.
    const Terms indices = free_indices(term);
    const Term index = std::ranges::min(
        indices, {}, [&](Term i) { return std::pair((i->free & term->listed) == 0, i->id); });
    Terms items;
    for (Rational place = 1; place <= index[0]->number; ++place) {
      items.push_back(shortest(reindexed(term, {index}, {term->algebra->number(place)})));
    }
    result = list(index, items);
  } else {
    result = shortest_at_top(
        with_names(mapped(with_names(term), [&](Term part) { return shortest(part); })));
  }
  shortest_[result] = result;
  return shortest_[term] = result;
}

Term Simplifier::shortest_at_top(Term term) {
  if (term->algebra->is_short_of_work()) return term;
  Term best = term;
  std::size_t margin = 0;
  const auto consider = [&](Term other) {
    if (other && with_names(other)->cost + (best == term ? margin : 0) < best->cost)
      best = with_names(other);
  };
  if (term.is(Kind::Product)) consider(with_powers_joined(term));
  if (const Term cancelled = with_inverse_cancelled(term)) return cancelled;
  if (term.is(Kind::Sum)) consider(factored(term));
  if (!may_shrink(term) || has_high_power(term)) return best;

  const bool is_scalar = !any_part(term, [](Term part) { return part.is(Kind::Index); });
  if (term->cost > (is_scalar ? longest_scalar : longest_tensor)) return best;
  const std::size_t most_terms = is_scalar ? most_scalar_terms : most_tensor_terms;
  Term expanded = multiplied_out(term, most_terms);
  if (!expanded) return best;
  if (expanded->tied != 0) {
    Terms terms = terms_of(expanded);
    for (Term& each : terms) {
      const Term applied = with_delta_applied(each);
      if (applied && applied->cost < each->cost) each = applied;
    }
    expanded = term->algebra->sum(terms);
  }
  expanded = with_names(expanded);
  // Regrouping matrix products hides where they came from, so it has to save more than a little.
  if (!is_scalar && term->tied == 0 &&
      any_part(term, [](Term part) { return part.is(Kind::Total) && part->free != 0; }))
    margin = least_matrix_saving;
  Terms divisors;
  collect_divisors(term, divisors);
  if (expanded != term) consider(factored(expanded, divisors));
  consider(over_one_denominator(expanded, divisors, most_terms));
  if (!is_scalar || !expanded.is(Kind::Sum)) return best;
  // Steps towards a fixed point leave a number over: 3 + (1 - 2η)ᵏ(w₀ - 3).
  for (const Term divisor : divisors) {
    const bool is_plain = multiplied_out(divisor, most_terms) == divisor;
    const std::optional<Division> division = is_plain ? divided(expanded, divisor) : std::nullopt;
    if (division && !division->remainder.is(Kind::Sum)) {
      consider(division->remainder + factored(division->quotient, divisors) * divisor);
    }
  }
  return best;
}

}  // namespace gradstep::algebra
