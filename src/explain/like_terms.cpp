// The normaliser sees each distinct value as a numbered place, which is filled in again after it.
#include "explain/like_terms.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "algebra/formulas.hpp"
#include "explain/wording.hpp"

namespace gradstep::explain {
namespace {

using formula::Expr;
using formula::Kind;

std::size_t places_in(const Expr& formula) {
  if (plan::placeholder_in(formula)) return 1;
  std::size_t count = 0;
  for (const Expr& arg : formula->args) count += places_in(arg);
  return count;
}

/// For a formula with `distinct` different places; empty if it gets no shorter.
Expr shortened(const Expr& formula, std::size_t distinct) {
  const std::size_t before = places_in(formula);
  if (before <= distinct) return {};
  Expr after = algebra::simplified(formula);
  return places_in(after) < before ? after : Expr();
}

/// Replaces each symbol by its place in `symbols`, adding it there if it is new.
Expr with_places(const Expr& formula, std::vector<Expr>& symbols) {
  if (formula->args.empty()) return formula;
  if (formula->kind == Kind::Name) {
    const auto known = std::ranges::find_if(symbols, [&](const Expr& symbol) {
      return symbol->text == formula->text && look_alike(symbol, formula);
    });
    const auto place = static_cast<std::size_t>(known - symbols.begin());
    if (place == symbols.size()) symbols.push_back(formula);
    return plan::placeholder(place);
  }
  std::vector<Expr> args;
  args.reserve(formula->args.size());
  for (const Expr& arg : formula->args) args.push_back(with_places(arg, symbols));
  return {formula->kind, formula->text, std::move(args)};
}

}  // namespace

Expr with_terms_gathered(const Expr& formula) {
  std::vector<Expr> symbols;
  const Expr places = with_places(formula, symbols);
  const Expr gathered = shortened(places, symbols.size());
  return gathered ? plan::filled_in(gathered, [&](std::size_t i) { return symbols[i]; }) : gathered;
}

void gather_terms(EntryFormula& entry) {
  if (!entry.written || entry.is_abridged) return;
  std::map<std::tuple<plan::NodeId, std::size_t, std::size_t>, std::size_t> first_places;
  const Expr places = plan::filled_in(entry.pattern, [&](std::size_t i) {
    const Operand& operand = entry.operands[i];
    return plan::placeholder(
        first_places.try_emplace({operand.node, operand.entry, operand.sample}, i).first->second);
  });
  const Expr gathered = shortened(places, first_places.size());
  if (!gathered) return;
  entry.pattern = gathered;
  entry.written =
      plan::filled_in(gathered, [&](std::size_t i) { return entry.operands[i].symbol; });
}

}  // namespace gradstep::explain
