// What marking says of one answer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/response.hpp"
#include "check/scenario.hpp"
#include "check/slip.hpp"
#include "solution/solution.hpp"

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

/// The run that gives the student's number.
struct Reconstruction {
  Scenario scenario;
  std::vector<number::Real> numbers;  ///< The problem's, and the student's own in their pins.
};

struct Finding {
  AskId ask = 0;  ///< Its place among the checker's.
  solution::Answer expected;
  std::string given;           ///< As typed.
  std::vector<Typed> entries;  ///< None for a formula.
  Verdict verdict = Verdict::Blank;
  /// One way of each slip that gives this number, likeliest first; or two that give it together.
  std::vector<const Mistake*> mistakes;
  bool is_pair = false;
  std::vector<std::string> built_on;  ///< The asks whose wrong answers went into this one.
  std::vector<std::size_t> wrong_entries;
  std::string remark;  ///< A sentence on how it differs, or on why it is accepted.
  std::optional<Reconstruction> reconstruction;
  /// It follows through because it has the same slip as the answer in `built_on`.
  bool repeats_slip = false;
  /// It is Wrong, but for all that its few digits show, the work may have been right.
  bool is_too_short = false;
  /// The remark on a wrong answer does not give the right one away.
  bool remark_is_hint = false;
};

/// In calculation order.
using Findings = std::vector<Finding>;

/// One unit of a printed decimal's last place; 0 for a fraction.
WideFloat last_unit(const number::Printed& printed);

inline bool is_in_letters(const solution::Answer& answer) {
  return answer.entries.empty() && answer.formula;
}

/// The right answer on one line, such as "[0.5, 1.25]".
std::string right_answer_text(const Finding& finding);

/// The first answer that was given and is not accepted, or null.
const Finding* first_wrong(const Findings& findings);

/// What went wrong or why it is accepted, in a sentence or two. With `hint`, questions to think
/// about.
std::string feedback(const Finding& finding, bool hint = false);

}  // namespace gradstep::check
