#include "check/rerun.hpp"

#include <algorithm>
#include <cmath>

#include "engine/program.hpp"
#include "number/certify.hpp"
#include "unknowns/unknowns.hpp"

namespace gradstep::check {
namespace {

/// Enough for a value that cancels to 0 to be taken as 0.
constexpr int most_bits = 512;
/// In so few steps, rounding stays far below the digits that a student writes.
constexpr std::int64_t most_unguarded_steps = 20;

/// Whether a run's values have more digits than an answer is matched by, or are all but 0.
bool has_enough_digits(const engine::Recording& recording) {
  return std::ranges::all_of(recording.values, [](const number::Real& value) {
    const number::Real rough = value.in_doubles();
    return rough.margin() <= std::max(1e-7 * std::abs(rough.approximate()), 1e-11);
  });
}

/// None where the unknown cannot be found under these edits.
Values unknown_values(const plan::Plan& plan, const plan::Question& question,
                      std::span<const number::Real> numbers) {
  Values values;
  try {
    for (const number::Real& value : unknowns::values_of(plan, question, numbers).entries)
      values.emplace_back(value.approximate());
  } catch (const Error&) {
    return {};
  }
  return values;
}

}  // namespace

Rerun::Planned::Planned(const Rerun& rerun)
    : structure(plan::edited(rerun.stated_, rerun.edits_)), planner(*structure, rerun.edits_) {
  if (planner.plan.schedule.steps() > most_unguarded_steps) {
    guarded.emplace(planner.plan, engine::watches_for_asks(planner.plan), Span{}, guarding);
  } else if (rerun.options_.exactly) {
    exact.emplace(planner.plan, engine::watches_for_asks(planner.plan));
  } else {
    floating.emplace(planner.plan, engine::watches_for_asks(planner.plan));
  }
}

std::vector<Values> Rerun::run(std::span<const number::Real> numbers) {
  std::vector<Values> answers(stated_->asks.size());
  const auto read = [&](const engine::Recording& recording) {
    for (std::size_t ask = 0; ask < answers.size(); ++ask) {
      for (const engine::Reading& reading : recording.readings[ask]) {
        answers[ask].reserve(reading.count);
        for (const number::Real& value : recording.values_of(reading)) {
          answers[ask].emplace_back(value.approximate());
        }
      }
    }
  };
  if (!makes_sense_) return answers;
  try {
    if (!planned_) planned_ = std::make_unique<Planned>(*this);
    if (auto& runner = planned_->floating) read(runner->run(numbers));
    if (auto& runner = planned_->exact)
      number::certify([&] { read(runner->run(numbers)); }, most_bits);
    if (auto& evaluator = planned_->guarded) {
      const auto read_proved = [&](const engine::Recording& recording) {
        if (!has_enough_digits(recording)) throw number::Undecided();
        read(recording);
      };
      const auto judge = [](const engine::Recording& recording) {
        return has_enough_digits(recording) ? solve::Held::All : solve::Held::TooFew;
      };
      if (evaluator->evaluate(numbers, read_proved, judge) >= solve::Basis::Guard) {
        read(evaluator->doubles());
      }
    }
    for (std::size_t ask = 0; ask < answers.size(); ++ask) {
      const plan::Plan& plan = planned_->planner.plan;
      if (plan.questions[ask].searches)
        answers[ask] = unknown_values(plan, plan.questions[ask], numbers);
    }
  } catch (const Error&) {
    makes_sense_ = planned_ != nullptr;
  }
  return answers;
}

void Rerun::run(std::span<const Job> jobs) {
  for (const Job& job : jobs) job.answers = run(job.numbers);
  if (std::exchange(options_.is_rare, false)) planned_.reset();
}

}  // namespace gradstep::check
