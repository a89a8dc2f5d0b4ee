#include "solve/prover.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gradstep::solve {
namespace {

using number::Certainty;

// What an operation costs in the two tries on machine words, and a function in operations.
constexpr double cost_on_words[] = {15, 50};
constexpr double cost_of_function = 30;
constexpr int fewest_bits = 128;

/// A value that converges can come this many bits nearer to a threshold with each step. It is not
/// taken to lie on it while a higher precision could tell.
constexpr std::int64_t bits_gained_by_step = 4;

constexpr double work_between_reports = 2e4;
constexpr std::int64_t most_steps_between_reports = 64;

struct OverBudget : std::exception {};

bool is_function(const plan::Node& node) {
  using enum number::Operation;
  return node.is(number::Primitive::Elementwise) &&
         ((node.task.operation >= Exp && node.task.operation <= Logistic && !node.is(Sqrt)) ||
          node.is(TimesLn));
}

}  // namespace

Prover::Prover(const plan::Plan& plan, std::vector<engine::Watch> watches,
               const engine::RunWork& work, const engine::Progress& progress)
    : plan_(plan), work_(work), progress_(progress), runner_(plan, std::move(watches)) {
  constexpr double memory_in_bits = 4e9, least_limit = 768, samples_at_once = 16;
  double entries = 1, operations = 1, functions = 0;
  for (plan::NodeId id = 0; id < static_cast<plan::NodeId>(plan.graph.size()); ++id) {
    const plan::Node& node = plan.graph[id];
    if (node.op != plan::Op::Kernel) continue;
    const auto size = static_cast<double>(node.size());
    entries += size * (node.samples == plan::Samples::None ? 1 : samples_at_once);
    const double in_all = size * static_cast<double>(plan.count(node.samples));
    operations += in_all * static_cast<double>(node.task.inner);
    if (is_function(node)) functions += in_all;
  }
  // An interval has two ends.
  most_bits_ = static_cast<int>(std::clamp<double>(memory_in_bits / (2 * entries), least_limit,
                                                   number::default_precision_limit));
  share_of_functions_ = functions / operations;
}

/// On intervals: a fixed part, and multiplication, which takes about words^1.5.
double Prover::cost_of_operation(int bits) const {
  const double words = bits / 64.0;
  return (150 + 3 * words * std::sqrt(words)) * (1 + cost_of_function * share_of_functions_);
}

/// The tries before the last take up to as much as it does, and a little more.
int Prover::affordable_bits(std::int64_t steps, double budget) const {
  int bits = most_bits_;
  while (bits > fewest_bits && 2.5 * work_.of(steps) * cost_of_operation(bits) > budget) {
    bits = std::max(bits / 4 * 3, fewest_bits);
  }
  return bits;
}

Certainty Prover::prove(std::span<const number::Real> numbers, const Request& request,
                        double& budget, const Reader& read) {
  const int last_bits = affordable_bits(request.likely_steps, budget);
  const std::int64_t at_once = work_.steps_in(work_between_reports, most_steps_between_reports);
  const auto steps_made = [&] { return runner_.recording().last_step - plan_.schedule.start; };
  const auto is_tie_early = [&] {
    const auto needed = std::min<std::int64_t>(bits_gained_by_step * steps_made(), most_bits_);
    return number::has_assumed_tie() && number::interval_bits() < needed;
  };
  std::size_t tries = 0;
  const auto attempt = [&] {
    const int bits = number::interval_bits();
    const double cost = bits > 0 ? cost_of_operation(bits) : cost_on_words[tries > 0 ? 1 : 0];
    if (tries++ > 0 && progress_) progress_(0, request.steps);
    if (work_.of(request.likely_steps) * cost > budget) throw OverBudget();
    bits_reached_ = std::max(bits, std::numeric_limits<double>::digits);
    budget -= work_.once * cost;
    try {
      runner_.start(numbers, {request.threads});
      while (!runner_.is_finished() && steps_made() < request.steps) {
        if (budget < 0) throw OverBudget();
        if (steps_made() > 0 && progress_) progress_(steps_made(), request.steps);
        const std::int64_t steps = std::min(at_once, request.steps - steps_made());
        budget -= work_.each_step * static_cast<double>(steps) * cost;
        runner_.advance(steps);
      }
      read(runner_);
    } catch (const Error&) {
      if (!is_tie_early()) throw;
    }
    if (is_tie_early()) throw number::Undecided();
  };
  try {
    return number::certify(std::ref(attempt), last_bits);
  } catch (const OverBudget&) {
    return Certainty::Unsettled;
  }
}

}  // namespace gradstep::solve
