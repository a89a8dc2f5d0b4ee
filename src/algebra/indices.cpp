// Index variables, and sums over them.
//
// A sum always takes the first index variable that is not free in it, so Σᵢxᵢ and Σⱼxⱼ are one
// term. It keeps only the factors that depend on its index, and Σₖδₖⱼxₖ becomes xⱼ. Nested sums are
// ordered so that the inner one has the fewest free indices: Aᵀ(Bᵀg), and never (BA)ᵀg.
#include <algorithm>
#include <bit>

#include "algebra/term.hpp"

namespace gradstep::algebra {
namespace {

Term bound(Kind kind, Term index, Term body) {
  Algebra& algebra = *index->algebra;
  const Term first = algebra.fresh_index(body->free & ~index->free, index[0]);
  return algebra.intern({.kind = kind, .args = {first, reindexed(body, {index}, {first})}});
}

bool is_tied(Term term, Term index) {
  return (term->tied & index->free) != 0;
}

/// Σ rest·(a + b), split so that each delta on the index becomes a factor.
Term split_total(Term index, Term rest, Term sum) {
  Terms totals, untied;
  for (const Term term : sum->args) {
    if (is_tied(term, index)) {
      totals.push_back(total(index, rest * term));
    } else {
      untied.push_back(term);
    }
  }
  totals.push_back(total(index, rest * index->algebra->sum(untied)));
  return index->algebra->sum(totals);
}

/// Σᵢ rest·Σₖ b as Σₖ Σᵢ rest·b, if that removes a delta or leaves a smaller inner sum.
Term swapped_total(Term index, Term rest, Term inner) {
  const auto [other, body] = opened(inner, rest->free | inner->free);
  IndexSet after = rest->free;
  for (const Term factor : factors_of(body)) {
    if (factor.has(index)) after |= factor->free;
  }
  if (!is_tied(inner, index) && std::popcount(after) - 1 >= rank_of(inner)) return {};
  return total(other, total(index, rest * body));
}

/// The sum of a product in which every factor depends on the index.
Term total_of_factors(Term index, const Terms& factors) {
  Algebra& algebra = *index->algebra;
  const auto without = [&](Term factor) {
    Terms others = factors;
    std::erase(others, factor);
    return algebra.product(others);
  };
  for (const Term factor : factors) {
    if (!factor.is(Kind::Delta)) continue;
    const Term other = factor[0] == index ? factor[1] : factor[0];
    if (std::ranges::count(factor->args, index) > 0 && !other.has(index)) {
      return reindexed(without(factor), {index}, {other});
    }
  }
  for (const Term factor : factors) {
    if (factor.is(Kind::Sum) && is_tied(factor, index)) {
      return split_total(index, without(factor), factor);
    }
    if (!factor.is(Kind::Total)) continue;
    if (const Term swapped = swapped_total(index, without(factor), factor)) return swapped;
  }
  const Term body = algebra.product(factors);
  if (body.calls("softmax") && !body[0].has(index)) return algebra.number(1);
  return bound(Kind::Total, index, body);
}

void collect_indices(Term term, IndexSet& wanted, Terms& found) {
  if ((term->free & wanted) == 0) return;
  if (term.is(Kind::Index)) {
    found.push_back(term);
    wanted &= ~term->free;
    return;
  }
  const IndexSet hidden = wanted & ~term->free;
  wanted &= term->free;
  for (const Term arg : term->args) collect_indices(arg, wanted, found);
  wanted |= hidden;
}

}  // namespace

IndexSet set_of(const Terms& indices) {
  IndexSet set = 0;
  for (const Term index : indices) set |= index->free;
  return set;
}

int rank_of(Term term) {
  return std::popcount(term->free);
}

Terms free_indices(Term term) {
  Terms found;
  IndexSet wanted = term->free;
  collect_indices(term, wanted, found);
  return found;
}

Term delta(Term i, Term j) {
  Algebra& algebra = *i->algebra;
  if (i == j || (i.is(Kind::Number) && j.is(Kind::Number))) return algebra.number(i == j ? 1 : 0);
  return algebra.intern({.kind = Kind::Delta, .args = {i, j}});
}

Term total(Term index, Term body) {
  Algebra& algebra = *index->algebra;
  if (!body.has(index)) return index[0] * body;
  Terms parts;
  if ((body->listed & index->free) != 0 && index[0].is(Kind::Number)) {
    for (Rational place = 1; place <= index[0]->number; ++place) {
      parts.push_back(reindexed(body, {index}, {algebra.number(place)}));
    }
    return algebra.sum(parts);
  }
  Terms inside;
  for (const Term factor : factors_of(body)) (factor.has(index) ? inside : parts).push_back(factor);
  const Term summed = total_of_factors(index, inside);
  // What was written before the sum stays before it.
  const Terms factors = factors_of(body);
  parts.insert(parts.begin() + (std::ranges::find(factors, inside[0]) - factors.begin()), summed);
  return algebra.product(parts, coefficient_of(body));
}

Term total(const Terms& indices, Term body) {
  for (std::size_t i = indices.size(); i-- > 0;) body = total(indices[i], body);
  return body;
}

Term whole(Term index, Term body) {
  return bound(Kind::Whole, index, body);
}

Term list(Term index, Terms items) {
  if (index.is(Kind::Number)) {
    const auto count = static_cast<unsigned>(items.size());
    if (!is_whole(index->number) || index->number < 1 || index->number > count) {
      throw std::domain_error("an index is out of range");
    }
    return items[index->number.get_num().get_ui() - 1];
  }
  if (std::ranges::all_of(items, [&](Term item) { return item == items[0]; }) &&
      !items[0].has(index)) {
    return items[0];
  }
  items.insert(items.begin(), index);
  return index->algebra->intern({.kind = Kind::List, .args = std::move(items)});
}

Term reindexed(Term term, const Terms& from, const Terms& to) {
  Terms old, fresh;
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (from[i] == to[i] || !term.has(from[i])) continue;
    if (term.is(Kind::Index)) return to[i];
    old.push_back(from[i]);
    fresh.push_back(to[i]);
  }
  if (old.empty()) return term;
  if (term.is(Kind::Total) || term.is(Kind::Whole)) {
    const IndexSet free_after = (term->free & ~set_of(old)) | set_of(fresh);
    old.push_back(term[0]);
    fresh.push_back(term->algebra->fresh_index(free_after, term[0][0]));
  }
  Terms args = term->args;
  for (Term& arg : args) arg = reindexed(arg, old, fresh);
  return rebuilt(term, std::move(args));
}

std::pair<Term, Term> opened(Term binder, IndexSet taken) {
  const Term index = binder->algebra->fresh_index(taken | binder->free, binder[0][0]);
  return {index, reindexed(binder[1], {binder[0]}, {index})};
}

Term substituted(Term term, const std::function<Term(Term entry)>& value) {
  TermMap<Term> done;
  const std::function<Term(Term)> visit = [&](Term part) {
    if (part->symbols == 0) return part;
    if (const auto known = done.find(part); known != done.end()) return known->second;
    Term result = mapped(part, visit);
    if (part.is(Kind::Symbol)) {
      if (const Term replacement = value(result)) result = replacement;
    }
    return done[part] = result;
  };
  return visit(term);
}

}  // namespace gradstep::algebra
