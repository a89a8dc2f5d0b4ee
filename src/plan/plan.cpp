#include "plan/plan.hpp"

namespace gradstep::plan {

std::size_t Plan::count(Samples samples) const {
  switch (samples) {
    case Samples::Batch: return schedule.batch_size;
    case Samples::Train: return schedule.samples;
    case Samples::Test: return schedule.test_samples;
    default: return 1;
  }
}

std::vector<NodeId> Plan::next_values() const {
  std::vector<NodeId> nodes;
  for (const Variable& variable : variables) {
    if (variable.next != none) nodes.push_back(variable.next);
  }
  return nodes;
}

}  // namespace gradstep::plan
