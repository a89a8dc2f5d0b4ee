// How many steps a problem runs, and on which samples.
#include "plan/update/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "catalog/optimizers.hpp"
#include "problem/limits.hpp"

namespace gradstep::plan {

using problem::max_steps;

std::size_t Schedule::first_sample(std::int64_t step) const {
  return batch_size == samples ? 0 : static_cast<std::size_t>(step - 1) % batches() * batch_size;
}

std::size_t Schedule::samples_in(std::int64_t step) const {
  return std::min(batch_size, samples - first_sample(step));
}

Schedule schedule_of(const problem::Structure& structure) {
  if (structure.has_letters()) {
    throw Error("this needs a problem with numbers, and this one has letters",
                structure.letters[0].name.span, "give each letter a value");
  }
  const catalog::Optimizer* optimizer =
      structure.optimizer ? catalog::find_optimizer(structure.optimizer->name.text) : nullptr;
  const bool is_online = optimizer != nullptr && optimizer->is_online;
  Schedule schedule{.start = structure.steps_done,
                    .may_stop_sooner = structure.until.has_value(),
                    .samples = structure.data.count,
                    .test_samples = structure.test.count};
  schedule.batch_size =
      std::min(structure.batch_size.value_or(is_online ? 1 : schedule.samples), schedule.samples);

  const bool is_stated = structure.steps || structure.epochs;
  if (!is_stated && (structure.until || is_online)) {
    throw Error(
        fmt::format("{} needs \"steps\" or \"epochs\"",
                    structure.until ? "\"until\"" : fmt::format("the {}", optimizer->title)),
        structure.until ? structure.until->typed.span : structure.optimizer->name.span,
        "add \"epochs\": 10, say, as the most to run");
  }
  const auto listed = static_cast<std::int64_t>(structure.gradients.size());
  std::int64_t steps = structure.steps.value_or(structure.gradients_by_step ? listed : 1);
  if (structure.epochs) {
    steps = *structure.epochs * static_cast<std::int64_t>(schedule.batches());
  }
  if (steps > max_steps) {
    throw Error(fmt::format("a run may have at most {} steps", max_steps), structure.steps_span);
  }
  if (!structure.optimizer && (steps > 1 || structure.until)) {
    throw Error("several steps need an optimizer to make them",
                is_stated ? structure.steps_span : structure.gradients[1][0].name.span,
                R"(add "optimizer": {"name": "gd", "learning_rate": 0.1})");
  }
  if (structure.gradients_by_step && steps > listed) {
    throw Error(fmt::format("{} steps are asked for, but \"gradients\" lists {}", steps, listed),
                structure.steps_span);
  }
  schedule.last = schedule.start + steps;
  return schedule;
}

}  // namespace gradstep::plan
