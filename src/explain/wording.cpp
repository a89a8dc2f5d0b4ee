// Putting together an equation's symbol and formulas, and keeping them.
#include "explain/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "explain/like_terms.hpp"
#include "explain/tensor_formula.hpp"

namespace gradstep::explain {

using formula::Expr;
using formula::Kind;
using plan::EquationId;

bool look_alike(const Expr& a, const Expr& b) {
  if (!a || !b || a->kind != b->kind) return false;
  const bool is_drawn = a->kind == Kind::Subscript || (a->kind == Kind::Name && !a->args.empty());
  return (is_drawn || a->text == b->text) && std::ranges::equal(a->args, b->args, look_alike);
}

Expr Wordings::formula_of(EquationId id, const Frame& frame, std::optional<Time> time,
                          bool* is_particular) const {
  const auto symbol = [&](EquationId named, Part part) {
    return notation_.symbol(named, time, part);
  };
  const auto is_one = [&](plan::NodeId factor) {
    if (is_particular != nullptr) *is_particular = true;
    for (std::size_t sample = 0; sample < frame.recorded(plan_.graph[factor].samples); ++sample) {
      for (const number::Real& value : frame.values(factor, sample)) {
        if (value.whole() != 1) return false;
      }
    }
    return true;
  };
  return TensorWriter{plan_, symbol, is_one}(plan_.graph.equations[id].definition);
}

Wording Wordings::of_entry(EquationId id, const Frame& frame, Part part) {
  Wording wording{.symbol = notation_.symbol(id, frame.time, part),
                  .entry = entry_formula(plan_, notation_, frame, id, part, {most_terms_}),
                  .name = notation_.name(id, part)};
  if (frame.time.after) wording.name += fmt::format(" after {}", frame.time.step);
  if (is_derived(plan_.graph.equations[id])) {
    // An entry follows the whole formula that stands above it.
    const Wording& whole = of(id, frame, {.sample = Part::any_sample});
    if (!whole.formula || whole.is_gathered) gather_terms(wording.entry);
  }
  wording.is_particular = wording.entry.is_particular;
  return wording;
}

Wording Wordings::of_whole(EquationId id, const Frame& frame, Part part) const {
  const plan::Equation& equation = plan_.graph.equations[id];
  Wording wording{.symbol = notation_.symbol(id, frame.time, part)};
  wording.formula = formula_of(id, frame, frame.time, &wording.is_particular);
  if (const Expr gathered =
          is_derived(equation) && wording.formula ? with_terms_gathered(wording.formula) : Expr()) {
    wording.formula = gathered;
    wording.is_gathered = true;
  }
  if (notation_.is_delta(equation)) {
    wording.chain = notation_.symbol(id, std::nullopt, part);
  } else if (!equation.is_share) {
    wording.chain = notation_.chain_rule(id, part);
  }
  return wording;
}

const Wording& Wordings::of(EquationId id, const Frame& frame, Part part) {
  constexpr std::size_t most_kept = 20'000;
  const Key key{id, frame.time.step, frame.time.after, part};
  const auto known = kept_.find(key);
  if (known != kept_.end() && !known->second.is_particular) return known->second;
  if (kept_.size() > most_kept) {
    std::erase_if(kept_, [&](const auto& kept) { return std::get<0>(kept.first) != id; });
  }
  Wording made = part.entry ? of_entry(id, frame, part) : of_whole(id, frame, part);
  return kept_[key] = std::move(made);
}

std::optional<EntryFormula> Wordings::without_zeros(EquationId id, const Frame& frame, Part part) {
  if (!may_sum_zeros(of(id, frame, part).entry, frame)) return std::nullopt;
  EntryFormula shorter = entry_formula(plan_, notation_, frame, id, part,
                                       {.most_terms = most_terms_, .drops_zeros = true});
  if (!shorter.lacks_zeros) return std::nullopt;
  return shorter;
}

}  // namespace gradstep::explain
