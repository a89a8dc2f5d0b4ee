// One value of a plan at any parameters, computed by the engine on doubles.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/machine.hpp"
#include "plan/planner.hpp"

namespace gradstep::figures {

class Probe {
 public:
  /// The plan and the problem's numbers must outlive this.
  Probe(const plan::Plan& plan, plan::NodeId value, std::span<const number::Real> numbers);

  /// At these entries of the parameters, in the file's order; any past their number are ignored.
  /// Empty where the value is undefined or overflows.
  std::span<const double> at(std::span<const double> parameters);

  /// Whether computing it this many times is quick enough for a picture.
  bool affords(std::size_t times) const;

 private:
  const plan::Plan& plan_;
  plan::NodeId value_;
  engine::Machine<double> machine_;
  std::size_t program_;
  std::vector<std::size_t> places_;  ///< Of each entry of the parameters.
};

}  // namespace gradstep::figures
