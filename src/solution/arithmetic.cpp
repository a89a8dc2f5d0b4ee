#include "solution/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/program.hpp"

namespace gradstep::solution {
namespace {

// Work is in operations on single numbers. docs/digits.md states these figures.
constexpr std::int64_t hand_steps = 100;
constexpr double hand_work = 3e6;
constexpr std::int64_t cheap_steps = 1000;
constexpr double cheap_work = 1e5;
constexpr double checked_work = 1e6;
constexpr double affordable_work = 2e7;
constexpr double most_certified_work = 2e9;
constexpr double most_work = 1e12;

double total_work(const plan::Plan& plan) {
  const auto steps = static_cast<double>(plan.schedule.steps());
  std::vector<plan::NodeId> each_step = plan.step_checks;
  std::vector<plan::NodeId> once;
  for (const plan::Variable& variable : plan.variables) {
    if (variable.next != plan::none) each_step.push_back(variable.next);
  }
  if (plan.until) each_step.push_back(plan.graph.equations[plan.until->equation].reference);
  double work = 0;
  for (const plan::Question& question : plan.questions) {
    const plan::NodeId value = plan.graph.equations[question.equation].reference;
    once.push_back(value);
    if (question.moment.every == 0) continue;
    work +=
        engine::work_of(plan, {value}, false) * steps / static_cast<double>(question.moment.every);
  }
  return work + engine::work_of(plan, each_step, false) * steps + engine::work_of(plan, once, true);
}

}  // namespace

Arithmetic arithmetic_for(const plan::Plan& plan, const problem::Structure& structure,
                          bool insist) {
  const double work = total_work(plan);
  const double limit = insist ? most_certified_work : most_work;
  if (work > limit) {
    throw Error(fmt::format("this run takes about {:.0e} operations, and the limit{} is {:.0e}",
                            work, insist ? " with --certify" : "", limit),
                structure.steps_span, "run fewer steps, or a smaller model");
  }
  const std::int64_t steps = plan.schedule.steps();
  if (insist || (steps <= hand_steps && work <= hand_work)) return Arithmetic::Certified;
  if (work > affordable_work) return Arithmetic::Floating;
  // A perceptron that misses z = 0 by 1e-17 ends at other weights, not just at other last digits.
  const bool has_jumps = std::ranges::any_of(plan.graph.kinks, &plan::Kink::changes_value);
  if (has_jumps || (steps <= cheap_steps && work <= cheap_work)) return Arithmetic::CertifiedIfEasy;
  return work <= checked_work ? Arithmetic::FloatingChecked : Arithmetic::FloatingFirst;
}

}  // namespace gradstep::solution
