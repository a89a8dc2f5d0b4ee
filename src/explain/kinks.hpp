// Watching a run for the points at which a function's value or slope is a convention.
#pragma once

#include "plan/graph/tensors.hpp"
#include "plan/update/schedule.hpp"

namespace gradstep::explain {

/// Whether meeting the kink can change a number, in a run that does or does not take gradients.
inline bool matters(const plan::Kink& kink, bool differentiates) {
  return kink.changes_value || (differentiates && kink.phase == plan::Phase::Step);
}

/// A new node for how many entries, over all samples, are on the kink.
inline plan::NodeId entries_on(const plan::Kink& kink, plan::Graph& graph) {
  const plan::NodeId count = plan::summed(graph, kink.met, plan::Pattern::Whole);
  return graph[count].samples == plan::Samples::None ? count : graph.sum_samples(count);
}

/// Every step of a run, or just the first of a long one.
inline plan::Moment steps_watched(const plan::Schedule& schedule) {
  constexpr std::int64_t most_steps = 200;
  return schedule.steps() <= most_steps ? plan::Moment{.every = 1}
                                        : plan::Moment{false, schedule.start + 1};
}

}  // namespace gradstep::explain
