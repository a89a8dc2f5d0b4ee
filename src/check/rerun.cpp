#include "check/rerun.hpp"

#include "engine/program.hpp"
#include "number/certify.hpp"

namespace gradstep::check {
namespace {

constexpr double most_exact_work = 2e4;
constexpr int most_bits = 4096;

}  // namespace

double work_of_run(const plan::Plan& plan) {
  std::vector<plan::NodeId> targets;
  for (const plan::Variable& variable : plan.variables) {
    if (variable.next != plan::none) targets.push_back(variable.next);
  }
  for (const plan::Question& question : plan.questions) {
    targets.push_back(plan.graph.equations[question.equation].reference);
  }
  return engine::work_of(plan, targets, true) * static_cast<double>(plan.schedule.steps());
}

void Rerun::prepare() {
  structure_ = plan::edited(structure_, edits_);
  const plan::Plan& plan = planner_.emplace(*structure_, std::move(edits_)).plan;
  std::vector<engine::Watch> watches;
  for (const plan::Question& question : plan.questions) {
    watches.push_back(engine::watch_for(plan, question));
  }
  // Doubles have digits to spare for a student's answer, but may miss a sum that is exactly 0.
  if (!plan.graph.kinks.empty() && work_of_run(plan) <= most_exact_work) {
    exact_.emplace(plan, std::move(watches));
  } else {
    floating_.emplace(plan, std::move(watches));
  }
}

std::vector<Figures> Rerun::run(std::span<const number::Real> numbers) {
  std::vector<Figures> answers(structure_->asks.size());
  const auto read = [&](const engine::Recording& recording) {
    for (std::size_t ask = 0; ask < answers.size(); ++ask) {
      for (const engine::Reading& reading : recording.readings[ask]) {
        for (const number::Real& value : recording.values_of(reading)) {
          answers[ask].push_back(value.approximate());
        }
      }
    }
  };
  try {
    if (!std::exchange(is_prepared_, true)) prepare();
    if (floating_) read(floating_->run(numbers));
    if (exact_) number::certify([&] { read(exact_->run(numbers)); }, most_bits);
  } catch (const Error&) {
    return answers;
  }
  return answers;
}

}  // namespace gradstep::check
