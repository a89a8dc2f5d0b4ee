// Running one node's program with the parameters written straight into the machine's memory.
#include "figures/probe.hpp"

#include "engine/work.hpp"

namespace gradstep::figures {

Probe::Probe(const plan::Plan& plan, plan::NodeId value, std::span<const number::Real> numbers)
    : plan_(plan), value_(value), machine_(plan), program_(machine_.prepare({value})) {
  for (const plan::EquationId id : plan.parameters) {
    const plan::NodeId variable = plan.graph.equations[id].definition;
    for (std::size_t i = 0; i < plan.graph.size(variable); ++i) {
      places_.push_back(machine_.place_of(variable) + i);
    }
  }
  machine_.reset(numbers);
  // The machine takes its memory when it first runs, and the parameters need theirs before that.
  machine_.execute(machine_.prepare({}), {});
}

std::span<const double> Probe::at(std::span<const double> parameters) {
  for (std::size_t i = 0; i < places_.size(); ++i) machine_.memory()[places_[i]] = parameters[i];
  try {
    machine_.execute(program_, {plan_.schedule.last, true});
  } catch (const Error&) {
    return {};
  }
  const std::size_t place = machine_.place_of(value_);
  return {machine_.memory() + place, plan_.graph.size(value_)};
}

bool Probe::affords(std::size_t times) const {
  constexpr double most_probe_work = 2e8;
  return engine::work_of(plan_, {value_}, false) * static_cast<double>(times) <= most_probe_work;
}

}  // namespace gradstep::figures
