// An optimizer's equations as a textbook states them, with t for the step's number.
#include <algorithm>
#include <set>

#include "explain/context.hpp"
#include "formula/changed.hpp"
#include "formula/search.hpp"
#include "plan/update/rule.hpp"

namespace gradstep::explain {
namespace {

using document::Calculation;
using formula::combine;
using formula::Expr;
using formula::Kind;

/// t - 1, t or t + 1.
Expr step_at(int offset) {
  Expr t = formula::name("t");
  if (offset == 0) return t;
  return combine(offset < 0 ? Kind::Subtract : Kind::Add, {t, formula::numeral("1")});
}

/// The equations that the update needs; a convention may have replaced the users of others.
std::vector<const formula::Definition*> live_equations(const catalog::Rule& rule) {
  const std::vector<std::string> state = plan::state_of(rule);
  std::vector<const formula::Definition*> live;
  for (auto equation = rule.equations.rbegin(); equation != rule.equations.rend(); ++equation) {
    const std::string& name = equation->name.text;
    const auto uses_it = [&](const auto* later) { return mentions(later->formula, name); };
    if (name == "theta" || name == "lookahead" || name == "error" ||
        std::ranges::count(state, name) > 0 || std::ranges::any_of(live, uses_it)) {
      live.insert(live.begin(), &*equation);
    }
  }
  return live;
}

}  // namespace

std::vector<Calculation> rule_equations(const catalog::Rule& rule,
                                        const std::function<Expr(std::string_view)>& letter,
                                        const Expr& parameter, const Expr& loss) {
  const catalog::Direction direction = rule.direction();
  const std::vector<const formula::Definition*> live = live_equations(rule);
  const auto uses =
      std::ranges::count_if(live, [](auto* each) { return mentions(each->formula, "g"); });
  const Expr old = as_symbol(marked(parameter, step_at(rule.state_lag - 1)));
  Expr ahead = as_symbol(accented(parameter, "tilde"));
  const Expr gradient = combine(
      Kind::Applied, {combine(Kind::Nabla, {loss}), plan::sets(rule, "lookahead") ? ahead : old});

  Expr error = as_symbol(formula::name("e"));
  Expr g = uses > 1 ? as_symbol(marked(formula::name("g"), step_at(0))) : gradient;
  if (direction == catalog::Direction::Newton) {
    g = combine(Kind::MatMul, {formula::call("inverse", {formula::name("H")}), gradient});
  } else if (direction == catalog::Direction::Hebb) {
    g = combine(Kind::Multiply,
                {as_symbol(letter(rule.equations.front().formula->text)), as_symbol(letter("x"))});
  } else if (direction == catalog::Direction::Perceptron) {
    g = combine(Kind::Multiply, {error, as_symbol(letter("x"))});
  }
  std::set<std::string> set_already;
  const auto rename = [&](const std::string& name) {
    if (name == "g") return g;
    if (name == "lookahead") return ahead;
    if (name == "error" && direction == catalog::Direction::Perceptron) return error;
    const bool is_new = set_already.contains(name);
    if (name == "theta")
      return is_new ? as_symbol(marked(parameter, step_at(rule.state_lag))) : old;
    return as_symbol(plan::sets(rule, name) ? marked(letter(name), step_at(is_new ? 0 : -1))
                                            : letter(name));
  };

  std::vector<Calculation> equations;
  bool has_g = uses <= 1;
  for (const formula::Definition* equation : live) {
    if (!has_g && mentions(equation->formula, "g")) {
      equations.push_back({g, {{gradient}}});
      has_g = true;
    }
    Expr formula = changed(equation->formula, [&](const Expr& part) {
      return part->kind == Kind::Name ? rename(part->text) : part;
    });
    // η·(e·x) reads better without its brackets.
    if (direction != catalog::Direction::Gradient && equation->name.text == "theta") {
      const Expr rate = combine(Kind::Multiply, {formula[1][0], g[0]});
      formula = combine(formula->kind, {formula[0], combine(g->kind, {rate, g[1]})});
    }
    set_already.insert(equation->name.text);
    equations.push_back({rename(equation->name.text), {{formula}}});
  }
  return equations;
}

bool applies_to_each(const plan::Plan& plan) {
  return plan.parameters.size() > 1 && plan.rule->direction() != catalog::Direction::Newton;
}

std::string zero_state_in_words(bool is_the_rest) {
  return std::string(is_the_rest ? "the rest of " : "") + "the optimizer's state starts at 0";
}

}  // namespace gradstep::explain
