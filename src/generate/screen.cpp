#include "generate/screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "explain/kinks.hpp"
#include "plan/asks/searches.hpp"

namespace gradstep::generate {
namespace {

using explain::steps_watched;
using number::Real;
using plan::Phase;

bool is_zero(const Real& value) {
  if (value.margin() > std::abs(value.approximate())) throw number::Doubted();
  return compare(value, Real()) == 0;
}

/// The values that watches `first` to `last` - 1 have read.
std::vector<Real> values_read(const engine::Recording& recording, std::size_t first,
                              std::size_t last) {
  std::vector<Real> values;
  for (std::size_t watch = first; watch < last; ++watch) {
    for (const engine::Reading& reading : recording.readings[watch])
      std::ranges::copy(recording.values_of(reading), std::back_inserter(values));
  }
  return values;
}

/// The largest decides. Proving some small one to be 0 could take thousands of bits.
bool are_all_zero(std::vector<Real> values) {
  std::ranges::sort(values, {}, [](const Real& value) { return -std::abs(value.approximate()); });
  return std::ranges::all_of(values, is_zero);
}

}  // namespace

Screen::Screen(const problem::Structure& structure, std::span<const problem::Ask> requirements)
    : requirements_(requirements), planner_(structure) {
  const plan::Plan& plan = planner_.plan;
  const bool differentiates =
      plan.rule || std::ranges::any_of(plan.graph.equations, [](const plan::Equation& equation) {
        return equation.role == plan::Role::Gradient;
      });
  std::vector<engine::Watch> watches;
  // A kink in a requirement, as in abs(z) < 3, is no kink of the question.
  // Where only unknowns are asked for, the starting point is no part of the question either.
  const bool uses_start = !ignores_start(plan) && structure.unknowns.empty();
  if (uses_start) watch_kinks(watches, differentiates);
  first_gradient_ = watches.size();
  if (differentiates && uses_start) watch_gradients(watches);
  first_requirement_ = watches.size();
  for (const problem::Ask& ask : requirements) {
    if (plan::has_search(ask.formula, structure))
      throw Error("a requirement cannot ask for an unknown", ask.typed.span);
    watches.push_back(engine::watch_for(plan, planner_.ask(ask)));
  }
  evaluator_.emplace(plan, std::move(watches), structure.steps_span, options_);
}

void Screen::watch_gradients(std::vector<engine::Watch>& watches) {
  const plan::Plan& plan = planner_.plan;
  for (const plan::EquationId parameter : plan.parameters) {
    const formula::Expr wanted =
        formula::call("grad", {formula::name(plan.graph.equations[parameter].name)});
    // A question may supply gradients, but none that reaches this parameter.
    const std::optional<plan::Question> gradient =
        planner_.query(wanted, {.step = plan.schedule.start + 1});
    if (!gradient) continue;
    watches.push_back(engine::watch_for(plan, *gradient));
    watches.back().moment = steps_watched(plan.schedule);
  }
}

void Screen::watch_kinks(std::vector<engine::Watch>& watches, bool differentiates) {
  plan::Graph& graph = planner_.plan.graph;
  for (const plan::Kink& kink : graph.kinks) {
    if (!explain::matters(kink, differentiates)) continue;
    const bool is_during = kink.phase == Phase::Step || kink.phase == Phase::Setup;
    watches.push_back(
        {is_during ? steps_watched(planner_.plan.schedule) : plan::Moment{.after = true},
         {explain::entries_on(kink, graph)}});
  }
}

Findings Screen::read(const engine::Recording& recording) const {
  for (std::size_t i = 0; i < requirements_.size(); ++i) {
    const std::size_t watch = first_requirement_ + i;
    if (std::ranges::any_of(values_read(recording, watch, watch + 1), is_zero))
      return {.unmet = &requirements_[i]};
  }
  return {
      .on_kink = !are_all_zero(values_read(recording, 0, first_gradient_)),
      .has_no_gradient = first_gradient_ < first_requirement_ &&
                         are_all_zero(values_read(recording, first_gradient_, first_requirement_))};
}

Findings Screen::examine(const problem::Problem& problem) {
  Findings findings;
  const auto take = [&](const engine::Recording& recording) { findings = read(recording); };
  const auto judge = [&](const engine::Recording& recording) {
    try {
      take(recording);
      return solve::Held::All;
    } catch (const number::Doubted&) {
      return solve::Held::TooFew;
    }
  };
  const solve::Basis basis = evaluator_->evaluate(problem.numbers, take, judge);
  findings.is_proved = evaluator_->is_short() && basis <= solve::Basis::ProofButForTie;
  return findings;
}

}  // namespace gradstep::generate
