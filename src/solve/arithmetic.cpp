#include "solve/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/work.hpp"

namespace gradstep::solve {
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

}  // namespace

Arithmetic arithmetic_for(const plan::Plan& plan, const problem::Structure& structure,
                          bool insist) {
  const double work = engine::work_of_run(plan);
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
  if (plan.graph.has_jumps() || (steps <= cheap_steps && work <= cheap_work))
    return Arithmetic::CertifiedIfEasy;
  return work <= checked_work ? Arithmetic::FloatingChecked : Arithmetic::FloatingFirst;
}

}  // namespace gradstep::solve
