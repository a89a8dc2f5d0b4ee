// A pin replaces entries of a computed value by other numbers, so that the run goes on from a
// student's own answer. Where the flag h is 1 the value v becomes the pinned number p: h·p + (1 -
// h)·v. Flags and numbers are among the problem's numbers, so one plan serves for any of them.
#pragma once

#include <optional>
#include <span>

#include "plan/edits.hpp"
#include "plan/plan.hpp"

namespace gradstep::plan {

/// The entries of a named value that an ask reads, and when they are worked out.
struct Origin {
  EquationId equation = none;
  std::int64_t steps_done = 0;
  /// For each entry of the answer, its place in the value; the sample is the first axis.
  std::vector<std::size_t> entries;
};

/// Nothing for an ask that is a formula, a list over steps, or a number that the problem states.
std::optional<Origin> origin_of(const Plan& plan, const Question& question);

class Pin {
 public:
  /// The pin takes `size()` of the problem's numbers, from `first` on. While they are 0, it is
  /// idle.
  Pin(const Plan& plan, Origin origin, std::size_t first);

  std::size_t size() const { return 2 * entries_; }
  /// It finds its equation by name, so it suits the same problem under other edits too.
  Edit edit() const;
  /// Makes the pin hold these entries of the answer.
  void hold(std::span<const number::Real> answer, std::vector<number::Real>& numbers) const;

 private:
  NodeId pinned(PlanBuilder& builder, const Equation& equation, NodeId value) const;

  Origin origin_;
  std::string name_;
  Phase phase_;
  Samples samples_;
  std::size_t rows_;
  std::size_t entries_;
  std::size_t first_;
};

}  // namespace gradstep::plan
