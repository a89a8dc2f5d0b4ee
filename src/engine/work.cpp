#include "engine/work.hpp"

#include <algorithm>

namespace gradstep::engine {

using number::Primitive;
using plan::NodeId;

double work_of(const plan::Plan& plan, const std::vector<NodeId>& targets, bool with_constants) {
  const std::vector<bool> needed = plan.graph.needed_for(targets);
  double work = 0;
  for (std::size_t id = 0; id < needed.size(); ++id) {
    const plan::Node& node = plan.graph[static_cast<NodeId>(id)];
    if (!needed[id] || node.op != plan::Op::Kernel || (node.constant && !with_constants)) continue;
    const number::Task& task = node.task;
    const bool eliminates = node.is(Primitive::Solve) || node.is(Primitive::Determinant);
    const std::uint64_t rows = task.rows, entries = task.entries;
    const std::uint64_t each =
        eliminates ? rows * rows * (rows + task.columns)
                   : std::max<std::uint64_t>(entries * task.inner, task.table.size());
    work += static_cast<double>(each) * static_cast<double>(plan.count(node.samples));
  }
  return work;
}

std::int64_t RunWork::steps_in(double work, std::int64_t most) const {
  const double steps = std::min(work / std::max(each_step, 1.0), static_cast<double>(most));
  return static_cast<std::int64_t>(std::max(steps, 1.0));
}

RunWork work_by_step(const plan::Plan& plan) {
  std::vector<NodeId> each_step = plan.next_values();
  each_step.insert(each_step.end(), plan.step_checks.begin(), plan.step_checks.end());
  if (plan.until) each_step.push_back(plan.graph.equations[plan.until->equation].reference);
  std::vector<NodeId> once;
  double work = 0;
  for (const plan::Question& question : plan.questions) {
    const NodeId value = plan.graph.equations[question.equation].reference;
    once.push_back(value);
    if (question.moment.every == 0) continue;
    work += work_of(plan, {value}, false) / static_cast<double>(question.moment.every);
  }
  return {work_of(plan, once, true), work + work_of(plan, each_step, false)};
}

double work_of_run(const plan::Plan& plan) {
  return work_by_step(plan).of(plan.schedule.steps());
}

}  // namespace gradstep::engine
