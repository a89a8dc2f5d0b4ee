// Watching a run for the points at which a function's value or slope is a convention.
#pragma once

#include "plan/tensors.hpp"

namespace gradstep::solution {

/// Whether meeting the kink can change a number, in a run that does or does not take gradients.
inline bool matters(const plan::Kink& kink, bool differentiates) {
  return kink.changes_value || (differentiates && kink.phase == plan::Phase::Step);
}

/// A new node for how many entries, over all samples, are on the kink.
inline plan::NodeId entries_on(const plan::Kink& kink, plan::Graph& graph) {
  const plan::NodeId count = plan::summed(graph, kink.met, plan::Pattern::Whole);
  return graph[count].samples == plan::Samples::None ? count : graph.sum_samples(count);
}

}  // namespace gradstep::solution
