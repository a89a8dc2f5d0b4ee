#include "check/rerun.hpp"

#include "engine/program.hpp"
#include "number/certify.hpp"

namespace gradstep::check {
namespace {

/// Enough for a value that cancels to 0 to be taken as 0.
constexpr int most_bits = 512;

}  // namespace

Rerun::Planned::Planned(const Rerun& rerun)
    : structure(plan::edited(rerun.stated_, rerun.edits_)), planner(*structure, rerun.edits_) {
  if (rerun.options_.exactly) {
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
