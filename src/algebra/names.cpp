#include "algebra/names.hpp"

#include <algorithm>

namespace gradstep::algebra {
namespace {

/// Whatever stands as an index in a term and is not bound in it: variables, letters and numbers.
Terms indices_in(Term term) {
  Terms found = free_indices(term);
  any_part(term, [&](Term part) {
    const bool takes_whole = part.is(Kind::Call) && !part->args.empty() && part[0].is(Kind::Whole);
    if (!part.is(Kind::Symbol) && !takes_whole) return false;
    for (std::size_t i = takes_whole ? 1 : 0; i < part->args.size(); ++i) {
      if (part[i]->free == 0 && std::ranges::count(found, part[i]) == 0) found.push_back(part[i]);
    }
    return false;
  });
  return found;
}

/// The value at the indices that turn the pattern into `term`, found by trying them all.
Term matched(const Identity& identity, Term term, const Terms& from, const Terms& choices,
             Terms& to) {
  if (to.size() == from.size()) {
    return reindexed(identity.pattern, from, to) == term ? reindexed(identity.value, from, to)
                                                         : Term();
  }
  for (const Term choice : choices) {
    if (choice.is(Kind::Index) && choice[0] != from[to.size()][0]) continue;
    to.push_back(choice);
    const Term value = matched(identity, term, from, choices, to);
    to.pop_back();
    if (value) return value;
  }
  return {};
}

}  // namespace

Term applied(const Identity& identity, Term term) {
  const Term base = base_of(term);
  if (base->outline != identity.pattern->outline) return {};
  const Rational count = exponent_of(term) / identity.exponent;
  if (!is_whole(count)) return {};
  Terms to;
  const Term value = matched(identity, base, free_indices(identity.pattern), indices_in(base), to);
  return value ? power(value, count) : value;
}

void Names::assume(const Identity& identity) {
  by_outline_.emplace(identity.pattern->outline, identity);
}

void Names::define(const Tensor& name, Term definition, bool is_rearranged) {
  definitions_[name.entry->id] = {definition, name.axes};
  if (definition->free != name.entry->free || definition->symbols == 0 || definition->listed != 0) {
    return;
  }
  const Term base = base_of(definition);
  const bool is_root = definition.is(Kind::Power) && !is_whole(definition->number);
  // With u = 1/x, x itself must not become 1/u.
  const bool is_divisor = exponent_of(definition) < 0 && !base.is(Kind::Sum);
  if (!base.is(Kind::Symbol) && !is_divisor) assume({base, name.entry, exponent_of(definition)});
  if (!is_rearranged) return;
  if (base.is(Kind::Symbol) && is_root)
    rearrangements_.push_back({base, name.entry, definition->number});
  rearrange(name.entry, definition);
}

void Names::rearrange(Term name, Term definition) {
  Algebra& algebra = *name->algebra;
  Terms above, below;
  for (const Term factor : factors_of(definition)) {
    (exponent_of(factor) > 0 ? above : below).push_back(factor);
  }
  if (above.size() == 1 && !below.empty() && above[0]->free == name->free) {
    const Term value = name / algebra.product(below, coefficient_of(definition));
    rearrangements_.push_back({base_of(above[0]), value, exponent_of(above[0])});
  }
  // a = 1/(1 + E) gives E = 1/a - 1.
  if (!above.empty() || below.size() != 1 || !below[0][0].is(Kind::Sum) || below[0]->number != -1) {
    return;
  }
  const Term sum = below[0][0];
  const Term longest = std::ranges::max(sum->args, {}, [](Term term) { return term->cost; });
  if (!longest.is(Kind::Call) || longest->free != name->free) return;
  const Term value = coefficient_of(definition) * power(name, -1) - (sum - longest);
  rearrangements_.push_back({longest, value});
}

Term Names::named(Term term) const {
  for (auto [at, end] = by_outline_.equal_range(base_of(term)->outline); at != end; ++at) {
    if (const Term name = applied(at->second, term)) return name;
  }
  return term;
}

Term Names::unfolded(Term term) const {
  return substituted(term, [&](Term entry) {
    const auto found = definitions_.find(entry->id);
    return found == definitions_.end() ? Term() : found->second.at(entry->args);
  });
}

}  // namespace gradstep::algebra
