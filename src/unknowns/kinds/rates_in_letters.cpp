// Rates as formulas. With positive eigenvalues and a momentum from 0 to 1, the condition that fails
// first is 1 + T + D > 0 in the steepest direction, and that is linear in the rate.
#include <algorithm>

#include "algebra/formulas.hpp"
#include "unknowns/kinds/linear_step.hpp"

namespace gradstep::unknowns {
namespace {

using formula::Expr;

[[noreturn]] void refuse_in_letters(const char* what) {
  throw Error(std::string("a rate in letters needs ") + what, {}, "give the other letters values");
}

/// The different entries of a Hessian that is diagonal.
std::vector<Expr> diagonal_curvatures(Task& task) {
  Tensor entries;
  std::vector<Expr> formulas;
  for (VariableId row = 0; row < task.count(); ++row) {
    const Polynomial slope = task.variables.derivative(task.function(), row);
    for (VariableId column = 0; column < row; ++column) {
      if (task.variables.depends(slope, column)) refuse_in_letters("a diagonal Hessian");
    }
    const Polynomial entry = task.variables.derivative(slope, row);
    if (entry.is_constant() && sign_of(entry.coefficient()) <= 0)
      refuse_in_letters("positive curvatures");
    if (std::ranges::any_of(entries, [&](const Polynomial& known) { return known.is_same(entry); }))
      continue;
    entries.push_back(entry);
    formulas.push_back(task.formula(entry));
  }
  return formulas;
}

/// Settings that are numbers may lie outside the usual range, which one trial shows.
bool has_usual_limit(LinearStep& step) {
  Replacements trial = {{curvature_id, Real(1)}};
  for (const VariableId id : step.open_settings()) trial[id] = Real(1) / Real(2);
  const Mode mode{step.letters.replaced(step.mode.trace, trial),
                  step.letters.replaced(step.mode.determinant, trial)};
  const Coefficients limit = coefficients_of(mode.conditions()[1], rate_id);
  if (limit.size() != 2 || sign_of(limit[0]) <= 0 || sign_of(limit[1]) >= 0) return false;
  return std::ranges::all_of(mode.conditions(), [&](const Polynomial& positive) {
    return sign_of(step.letters.value(positive, rate_id, -limit[0] / limit[1])) >= 0 &&
           sign_of(step.letters.value(positive, rate_id, Real())) >= 0 && !positive.is_zero();
  });
}

}  // namespace

Finding rate_in_letters(Task& task, LinearStep& step) {
  Working& working = task.working;
  const bool is_best = task.is(SearchKind::BestRate);
  if (task.plan.rule->optimizer == nullptr || !has_usual_limit(step) ||
      (is_best && step.has_state())) {
    refuse_in_letters(is_best ? "plain gd" : "gd, or a momentum from 0 to 1");
  }
  const std::vector<Expr> curvatures = diagonal_curvatures(task);
  const auto extreme = [&](const char* function) {
    Expr found;
    for (const Expr& each : curvatures)
      found = found ? formula::call(function, {found, each}) : each;
    return step.letters.add_letter(found);
  };
  working.stage("Find the Hessian's eigenvalues",
                {"It is diagonal, so they are the second derivatives."});
  for (const Expr& each : curvatures)
    working.show(step.symbol(curvature_id), {{working.symbols(each)}});
  step.show();

  const Mode steep = step.mode_at(extreme("max"));
  const Polynomial zero =
      is_best ? step.mode_at(extreme("min")).trace + steep.trace : steep.conditions()[1];
  working.stage(
      is_best ? "Balance the flattest and the steepest direction"
              : "Keep every direction shrinking",
      {is_best            ? "Their factors should be opposites."
       : step.has_state() ? "The steepest stops shrinking first, where 1 + T + D is 0."
                          : "The steepest stops shrinking first, where its factor is −1."});
  working.show(step.term(zero).expr, {{formula::numeral(0)}});
  const std::vector<Polynomial> powers = zero.in_powers_of(rate_id);
  Finding finding{.formula = algebra::simplified(formula::combine(
                      formula::Kind::Divide, {step.letters.written(powers[0], exact_number),
                                              step.letters.written(-powers[1], exact_number)})),
                  .subject = step.marked_rate(is_best ? "best" : "max"),
                  .remark = {"where every ", step.symbol(curvature_id), " is positive"}};
  for (const VariableId id : step.open_settings()) {
    finding.remark.insert(finding.remark.end(), {" and ", step.symbol(id), " is from 0 to 1"});
  }
  working.show(finding.subject, {{working.symbols(finding.formula)}});
  return finding;
}

}  // namespace gradstep::unknowns
