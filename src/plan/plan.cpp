// Counts and sizes that follow from a finished plan.
#include "plan/plan.hpp"

#include "base/size.hpp"

namespace gradstep::plan {

std::size_t Plan::count(Samples samples) const {
  switch (samples) {
    case Samples::Batch: return schedule.batch_size;
    case Samples::Train: return schedule.samples;
    case Samples::Test: return schedule.test_samples;
    default: return 1;
  }
}

std::vector<const Variable*> Plan::variables_behind(std::vector<NodeId> nodes) const {
  std::vector<const Variable*> found;
  for (std::size_t known = SIZE_MAX; known != found.size();) {
    known = found.size();
    found.clear();
    const std::vector<bool> needed = graph.needed_for(nodes);
    for (const Variable& variable : variables) {
      if (!needed[variable.current]) continue;
      found.push_back(&variable);
      if (variable.next != none) nodes.push_back(variable.next);
    }
  }
  return found;
}

std::vector<NodeId> Plan::next_values() const {
  std::vector<NodeId> nodes;
  for (const Variable& variable : variables) {
    if (variable.next != none) nodes.push_back(variable.next);
  }
  return nodes;
}

std::size_t Plan::parameter_entries() const {
  std::size_t entries = 0;
  for (const EquationId id : parameters) entries += graph.value_of(id).size();
  return entries;
}

std::size_t Plan::answer_entries(const Question& question) const {
  const std::int64_t every = question.moment.every;
  return size_product(graph.value_of(question.equation).size(),
                      every > 0 ? to_size(schedule.steps() / every + 1) : 1);
}

}  // namespace gradstep::plan
