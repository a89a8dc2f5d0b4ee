#include "check/formula_flaws.hpp"

#include <algorithm>
#include <set>

#include "check/rewriting.hpp"
#include "formula/print.hpp"
#include "formula/search.hpp"

namespace gradstep::check {
namespace {

using plan::EquationId;
using plan::Question;

bool takes_derivative(const Expr& formula) {
  return formula::calls(formula, "derivative") || formula::calls(formula, "hessian");
}

/// Compares a planned formula with the question that it answers.
class FlawFinder {
 public:
  FlawFinder(const problem::Structure& structure, const plan::Plan& plan, AskId answered,
             const Question& given)
      : structure_(structure),
        plan_(plan),
        equations_(plan.graph.equations),
        asked_(plan.questions[answered]),
        given_(given) {}

  bool restates() const {
    const auto is_the_ask = [text = formula::print(asked_.formula)](const Expr& part) {
      return formula::print(part) == text;
    };
    const bool is_same_moment =
        given_.moment.after == asked_.moment.after &&
        given_.moment.latest_step(plan_.schedule) == asked_.moment.latest_step(plan_.schedule);
    if (is_same_moment && any_part(given_.formula, is_the_ask)) return true;
    const std::set<EquationId> unknown = asked_and_later(is_same_moment);
    return std::ranges::any_of(uses(given_), [&](EquationId id) { return unknown.contains(id); });
  }

  bool is_unfinished() const {
    const auto is_a_query = [&](const Expr& part) {
      return part->kind == Kind::Call && catalog::find_function(part->text) == nullptr &&
             structure_.own_function(part->text) == nullptr && !part->text.ends_with('\'') &&
             (structure_.architecture || (part->text != "grad" && part->text != "delta" &&
                                          formula::calls(asked_.formula, part->text)));
    };
    return given_.searches || takes_derivative(given_.formula) ||
           any_part(given_.formula, is_a_query) ||
           std::ranges::any_of(uses(given_), [&](EquationId id) { return is_left_to_do(id); });
  }

 private:
  const std::vector<EquationId>& uses(const Question& question) const {
    return equations_[question.equation].uses;
  }

  /// The values that the question asks for, and all that are worked out from them.
  std::set<EquationId> asked_and_later(bool is_same_moment) const {
    std::set<EquationId> unknown;
    if (const std::optional<plan::Origin> origin = plan::origin_of(plan_, asked_)) {
      unknown.insert(origin->equation);
    }
    // A derivative or a solution that has no name of its own is in terms of the values it names.
    const auto is_query = [](const Expr& part) {
      return part->kind == Kind::Call && catalog::find_function(part->text) == nullptr;
    };
    for (const EquationId id : uses(asked_)) {
      const Equation& used = equations_[id];
      const bool is_updated = used.role == Role::Parameter && asked_.moment.after && is_same_moment;
      const bool is_worked_out =
          used.role >= Role::Lookahead && !used.is_supplied &&
          (used.role >= Role::Gradient || !any_part(asked_.formula, is_query));
      if (is_updated || is_worked_out) unknown.insert(id);
    }
    for (EquationId id = 0; id < static_cast<EquationId>(equations_.size()); ++id) {
      const auto is_unknown = [&](EquationId used) { return unknown.contains(used); };
      if (std::ranges::any_of(equations_[id].uses, is_unknown)) unknown.insert(id);
    }
    return unknown;
  }

  /// A gradient or a value of the optimizer may be named if it is stated, if it is a layer's δ, or
  /// if it is the answer to another ask.
  bool is_left_to_do(EquationId id) const {
    const Equation& used = equations_[id];
    if (used.role < Role::Gradient || used.role > Role::Update || used.role == Role::Rate ||
        used.is_supplied) {
      return false;
    }
    if (used.role == Role::Gradient && !formula::calls(given_.formula, "grad")) return false;
    return std::ranges::none_of(plan_.questions, [&](const Question& other) {
      return &other != &asked_ && uses(other) == std::vector{id};
    });
  }

  const problem::Structure& structure_;
  const plan::Plan& plan_;
  const std::deque<Equation>& equations_;
  const Question& asked_;
  const Question& given_;
};

}  // namespace

FormulaAsk::Flaw flaw_of(const problem::Structure& structure, const plan::Plan& plan,
                         AskId answered, const plan::Question& given) {
  const FlawFinder finder(structure, plan, answered, given);
  using enum FormulaAsk::Flaw;
  return finder.restates() ? Restates : finder.is_unfinished() ? Unfinished : None;
}

}  // namespace gradstep::check
