// What marking says of one answer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/response.hpp"
#include "check/route.hpp"
#include "check/slip.hpp"

namespace gradstep::check {

enum class Verdict { Correct, Rounding, FollowThrough, Mistake, Wrong, Blank, Unreadable };

/// As JSON and CSV spell it.
std::string_view name_of(Verdict verdict);

inline bool is_accepted(Verdict verdict) {
  return verdict <= Verdict::Rounding;
}

/// Whether the answer is wrong, and not just because an earlier one was.
inline bool is_own_fault(Verdict verdict) {
  return verdict == Verdict::Mistake || verdict == Verdict::Wrong;
}

/// A run that gives the student's number.
struct Retracing {
  Route route;
  std::vector<number::Real> numbers;  ///< The problem's, and the student's own in their pins.
};

struct Finding {
  std::size_t ask = 0;  ///< Its place among the checker's.
  solution::Answer expected;
  std::string given;  ///< As typed.
  std::vector<Typed> entries;
  Verdict verdict = Verdict::Blank;
  /// One way of each slip that gives this number, likeliest first; or two that give it together.
  std::vector<const Mistake*> mistakes;
  bool is_pair = false;
  std::vector<std::string> built_on;  ///< The asks whose wrong answers went into this one.
  std::vector<std::size_t> wrong_entries;
  std::string remark;  ///< A sentence that gives no number away.
  std::optional<Retracing> retracing;
};

/// In calculation order.
using Findings = std::vector<Finding>;

/// The first answer that was given and is not accepted, or null.
const Finding* first_wrong(const Findings& findings);

/// What went wrong or why it is accepted, in a sentence or two. With `hint`, questions to think
/// about.
std::string feedback(const Finding& finding, bool hint = false);

}  // namespace gradstep::check
