#include "problem/unknowns.hpp"

#include <algorithm>

#include "catalog/searches.hpp"

namespace gradstep::problem {
namespace {

using SearchKind = catalog::Search::Kind;

/// The calls of searches in a formula.
std::vector<formula::Expr> searches_in(const formula::Expr& formula, const Structure& structure) {
  if (formula->kind == formula::Kind::Call && catalog::find_search(formula->text) != nullptr &&
      structure.own_function(formula->text) == nullptr) {
    return {formula};
  }
  std::vector<formula::Expr> calls;
  for (const formula::Expr& arg : formula->args)
    std::ranges::move(searches_in(arg, structure), std::back_inserter(calls));
  return calls;
}

/// Whether the result of a call is free of a letter: it is an unknown of the call, or a learning
/// rate that makes no difference to it.
bool is_bound(const Letter& letter, const formula::Expr& call, const Ask& ask,
              const Structure& structure) {
  const catalog::Search* search = catalog::find_search(call->text);
  if (search->kind == SearchKind::Taylor) return false;
  const std::string& name = letter.name.text;
  const std::vector<formula::Expr>& args = call->args;
  const auto is_it = [&](const formula::Expr& item) {
    return item && item->kind == formula::Kind::Name && item->text == name;
  };
  const auto sets_rate = [&](const NamedValue& rate) { return is_it(rate.value.formula); };
  if (structure.optimizer && std::ranges::any_of(structure.optimizer->learning_rate, sets_rate) &&
      search->kind != SearchKind::Solve && ask.ending == Ask::Ending::None) {
    return true;
  }
  if (args.size() > 1) {
    return is_it(args[1]) ||
           (args[1]->kind == formula::Kind::List && std::ranges::any_of(args[1]->args, is_it));
  }
  if (search->kind == SearchKind::DecisionBoundary || search->kind == SearchKind::Joints)
    return name == "x";
  return args.empty() && (letter.use == Letter::Use::Parameter || structure.parameters.empty());
}

/// Any value would do, since no answer rests on it. A small one lets a step at this rate be run.
Value arbitrary_value(const std::vector<formula::Expr>& sizes, Span span) {
  formula::Expr value = formula::numeral("0.015625");
  if (!sizes.empty())
    value = formula::combine(formula::Kind::Multiply, {value, formula::call("ones", sizes)});
  return {.formula = value, .span = span};
}

}  // namespace

void settle_unknowns(Structure& structure) {
  const auto all_asks = [&](auto holds) {
    return !structure.asks.empty() && std::ranges::all_of(structure.asks, holds);
  };
  const auto is_rate = [&](const Ask& ask) {
    return std::ranges::any_of(searches_in(ask.formula, structure), [](const formula::Expr& call) {
      return catalog::find_search(call->text)->is_rate();
    });
  };
  if (structure.optimizer && structure.optimizer->learning_rate.empty() &&
      !structure.optimizer->line_search && std::ranges::any_of(structure.asks, is_rate) &&
      find(structure.given, "eta") == nullptr && find(structure.parameters, "eta") == nullptr) {
    if (structure.letter("eta") == nullptr) structure.letters.push_back({{"eta"}});
    structure.optimizer->learning_rate.push_back({{}, {.formula = formula::name("eta")}});
  }
  const auto is_settled = [&](const Letter& letter) {
    const auto is_number = [](const formula::Expr& size) {
      return size->kind == formula::Kind::Number;
    };
    return (letter.use == Letter::Use::Value || letter.use == Letter::Use::Parameter) &&
           std::ranges::all_of(letter.sizes, is_number) && all_asks([&](const Ask& ask) {
             const std::vector<formula::Expr> calls = searches_in(ask.formula, structure);
             return !calls.empty() && std::ranges::all_of(calls, [&](const formula::Expr& call) {
               return is_bound(letter, call, ask, structure);
             });
           });
  };
  if (!std::ranges::all_of(structure.letters, is_settled)) return;
  std::size_t givens = 0;
  for (const Letter& letter : std::exchange(structure.letters, {})) {
    const NamedValue named{letter.name, arbitrary_value(letter.sizes, letter.name.span)};
    structure.unknowns.push_back(letter.name.text);
    for (NamedValue& parameter : structure.parameters) {
      if (parameter.name.text == letter.name.text) parameter = named;
    }
    if (letter.use == Letter::Use::Value) {
      structure.given.insert(structure.given.begin() + static_cast<std::ptrdiff_t>(givens++),
                             named);
    }
  }
}

}  // namespace gradstep::problem
