// A slip is a table row that says how to edit a problem's plan so that it makes that mistake.
// The rows are in the files slips_*.cpp.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plan/edits.hpp"
#include "plan/plan.hpp"

namespace gradstep::check {

/// The problem in which a slip might be made.
struct StatedProblem {
  const problem::Structure& structure;
  const plan::Plan& plan;
};

/// One way to make a slip.
struct Way {
  plan::Edit edit;
  std::string detail = {};  ///< A sentence that tells it from the slip's other ways.
};

using Ways = std::vector<Way>;

struct Slip {
  std::string_view name;
  int likelihood = 0;            ///< From 1 to 99. A likelier slip is tried and named first.
  std::string_view explanation;  ///< What was done, and what is right.
  std::string_view hint;         ///< A question that leads there.
  /// Likeliest first, and none where the problem leaves no room for the slip.
  Ways (*ways)(const StatedProblem&) = nullptr;
  /// It leaves a value as it was, so that even an answer of 0 points to it.
  bool keeps_a_value = false;
};

std::span<const Slip> forward_slips();
std::span<const Slip> backward_slips();
std::span<const Slip> update_slips();
std::span<const Slip> path_slips();
std::span<const Slip> run_slips();
std::span<const Slip> counting_slips();
std::span<const Slip> unknown_slips();

/// Every slip, likeliest first.
std::vector<const Slip*> all_slips();

/// Throws an Error that suggests a name if there is no such slip.
const Slip& slip_named(std::string_view name);

/// A slip made in one way.
struct Mistake {
  const Slip* slip = nullptr;
  Way way;

  std::string explanation() const;
};

/// Every way of every slip that the problem leaves room for, likeliest first.
std::vector<Mistake> mistakes_for(const StatedProblem& stated);

/// The structure with the asks that its plan answers, each with its ending spelt out, so that they
/// keep their meaning under any edit. Throws Error where the structure makes no sense.
std::shared_ptr<const problem::Structure> with_settled_asks(const problem::Structure& structure);

}  // namespace gradstep::check
