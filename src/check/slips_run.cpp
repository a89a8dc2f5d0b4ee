// Slips in which steps are taken, and on which samples.
#include "check/rewriting.hpp"

namespace gradstep::check {
namespace {

using problem::Ask;
using problem::Structure;

/// A run of another length, with each step that an ask names moved by `moved`.
template <class Move>
void reschedule(Structure& structure, std::int64_t steps, Move moved) {
  structure.steps = steps;
  structure.epochs.reset();
  for (Ask& ask : structure.asks) {
    if (ask.step && *ask.step > structure.steps_done) ask.step = moved(ask);
  }
}

Way shifted(const plan::Schedule& schedule, std::int64_t by, const char* detail) {
  const auto shift = [=](Structure& structure) {
    reschedule(structure, schedule.steps() + by,
               [&](const Ask& ask) { return std::max(*ask.step + by, schedule.start + 1); });
  };
  return {{.structure = shift}, detail};
}

Ways counted_from(const Subject& subject, const char* count, const char* detail) {
  const auto recount = [count](const Expr& part) {
    return part->kind == Kind::Name && part->text == "t" ? formula::parse(count) : part;
  };
  return rule_parts(subject, recount, detail);
}

Ways off_by_one_step(const Subject& subject) {
  const plan::Schedule& schedule = subject.plan.schedule;
  const bool is_counted = schedule.steps() > 1 && !subject.structure.until;
  return only_if(is_counted, {shifted(schedule, -1, "This value belongs to the step before.")}) +
         only_if(is_counted && !subject.structure.gradients_by_step,
                 {shifted(schedule, 1, "This value belongs to the step after.")}) +
         only_if(schedule.start > 0,
                 counted_from(subject, "t - 1", "The rule's t was one too small.")) +
         counted_from(subject, "t + 1", "The rule's t was one too large.");
}

bool has_plain_batches(const Subject& subject) {
  const plan::Schedule& schedule = subject.plan.schedule;
  return subject.plan.rule && schedule.start == 0 && schedule.short_batch() == 0 &&
         !subject.structure.until && subject.structure.gradients.empty();
}

Ways stepwise_for_batch(const Subject& subject) {
  const plan::Schedule& schedule = subject.plan.schedule;
  const auto size = static_cast<std::int64_t>(schedule.batch_size);
  const auto split = [size, steps = schedule.steps()](Structure& structure) {
    structure.batch_size = 1;
    reschedule(structure, steps * size, [&](const Ask& ask) { return *ask.step * size; });
  };
  return only_if(has_plain_batches(subject) && size > 1, {{{.structure = split}}});
}

Ways batch_for_stepwise(const Subject& subject) {
  const plan::Schedule& schedule = subject.plan.schedule;
  const auto batches = static_cast<std::int64_t>(schedule.batches());
  const auto join = [=](Structure& structure) {
    structure.batch_size = schedule.samples;
    reschedule(structure, schedule.steps() / batches,
               [&](const Ask& ask) { return (*ask.step + batches - 1) / batches; });
  };
  return only_if(has_plain_batches(subject) && batches > 1 && schedule.steps() % batches == 0,
                 {{{.structure = join}}});
}

constexpr Slip table[] = {
    {"off-by-one-step", 65, "The steps were miscounted by one.",
     "How many updates have been made at the moment that is asked for?", off_by_one_step},
    {"stepwise-for-batch", 63,
     "The parameters were updated after each sample. The problem makes one update for a whole "
     "batch.",
     "How many samples go into one update?", stepwise_for_batch},
    {"batch-for-stepwise", 57,
     "One update was made for all samples together. The problem updates after each batch, and the "
     "next batch sees the new parameters.",
     "How many samples go into one update?", batch_for_stepwise},
};

}  // namespace

std::span<const Slip> run_slips() {
  return table;
}

}  // namespace gradstep::check
