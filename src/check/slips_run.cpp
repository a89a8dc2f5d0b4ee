// Slips in which steps are taken, and on which samples.
#include <algorithm>

#include "check/rewriting.hpp"
#include "plan/derive/sweep.hpp"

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

Ways counted_from(const StatedProblem& stated, const char* count, const char* detail) {
  const auto recount = [count](const Expr& part) {
    return part->kind == Kind::Name && part->text == "t" ? formula::parse(count) : part;
  };
  return rule_parts(stated, recount, detail);
}

Ways off_by_one_step(const StatedProblem& stated) {
  const plan::Schedule& schedule = stated.plan.schedule;
  const bool is_counted = schedule.steps() > 1 && !stated.structure.until;
  return only_if(is_counted, {shifted(schedule, -1, "This value belongs to the step before.")}) +
         only_if(is_counted && !stated.structure.gradients_by_step,
                 {shifted(schedule, 1, "This value belongs to the step after.")}) +
         only_if(schedule.start > 0,
                 counted_from(stated, "t - 1", "The rule's t was one too small.")) +
         counted_from(stated, "t + 1", "The rule's t was one too large.");
}

bool has_plain_batches(const StatedProblem& stated) {
  const plan::Schedule& schedule = stated.plan.schedule;
  return stated.plan.rule && schedule.start == 0 && schedule.short_batch() == 0 &&
         !stated.structure.until && stated.structure.gradients.empty();
}

Ways stepwise_for_batch(const StatedProblem& stated) {
  const plan::Schedule& schedule = stated.plan.schedule;
  const auto size = static_cast<std::int64_t>(schedule.batch_size);
  const auto split = [size, steps = schedule.steps()](Structure& structure) {
    structure.batch_size = 1;
    reschedule(structure, steps * size, [&](const Ask& ask) { return *ask.step * size; });
  };
  return only_if(has_plain_batches(stated) && size > 1, {{{.structure = split}}});
}

Ways batch_for_stepwise(const StatedProblem& stated) {
  const plan::Schedule& schedule = stated.plan.schedule;
  const auto batches = static_cast<std::int64_t>(schedule.batches());
  const auto join = [=](Structure& structure) {
    structure.batch_size = schedule.samples;
    reschedule(structure, schedule.steps() / batches,
               [&](const Ask& ask) { return (*ask.step + batches - 1) / batches; });
  };
  return only_if(has_plain_batches(stated) && batches > 1 && schedule.steps() % batches == 0,
                 {{{.structure = join}}});
}

/// A formula with its named values written out wherever they depend on one in `moved`, which maps
/// references to their replacements.
NodeId redone(Graph& graph, NodeId formula, std::map<NodeId, NodeId>& moved) {
  return graph.rewritten(formula, [&](NodeId id) {
    if (graph[id].op != Op::Reference) return id;
    if (const auto known = moved.find(id); known != moved.end()) return known->second;
    const Equation& value = *named_in(graph, id);
    const NodeId again =
        value.role < Role::Forward ? value.definition : redone(graph, value.definition, moved);
    return moved[id] = again == value.definition ? id : again;
  });
}

/// Each parameter's gradient is taken after those before it in the file, or those after it, moved.
plan::Edit in_turn(bool backwards) {
  return {.definition = [backwards](PlanBuilder& builder, const Equation& equation) {
    Graph& graph = builder.graph;
    const NodeId rate = latest(graph, "learning_rate");
    if (equation.role != Role::Gradient || equation.phase != plan::Phase::Step || rate == none ||
        equation.is_share || equation.of != none ||
        graph.equations[equation.subject].role != Role::Parameter) {
      return equation.definition;
    }
    std::map<NodeId, NodeId> moved;
    for (const plan::EquationId other : builder.plan.parameters) {
      if (backwards ? other <= equation.subject : other >= equation.subject) continue;
      const NodeId old = graph.equations[other].reference;
      const NodeId step =
          graph.elementwise(Operation::Multiply, rate, builder.sweep->gradient(other));
      moved[old] = graph.elementwise(Operation::Subtract, old, step);
    }
    return redone(graph, equation.definition, moved);
  }};
}

Ways sequential_update(const StatedProblem& stated) {
  const Structure& structure = stated.structure;
  const std::size_t parameters = structure.parameters.size();
  return only_if(runs_optimizer(stated, "gd") && differentiates(stated) && parameters >= 2 &&
                     parameters <= 4 &&
                     structure.activations.size() + structure.equations.size() <= 1,
                 {{in_turn(false)}, {in_turn(true), "The last parameter was moved first."}});
}

constexpr Slip run_rows[] = {
    {"sequential-update", 67,
     "One parameter was updated before the next one's gradient was taken. All gradients are taken "
     "at the old values.",
     "At which values of the other parameters is each gradient taken?", sequential_update},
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
  return run_rows;
}

}  // namespace gradstep::check
