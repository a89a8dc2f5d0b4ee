#include "check/finding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "formula/print.hpp"
#include "solution/entries.hpp"

namespace gradstep::check {

std::string_view name_of(Verdict verdict) {
  static constexpr std::string_view names[] = {"correct", "rounding", "follow_through", "mistake",
                                               "wrong",   "blank",    "unreadable"};
  return names[static_cast<std::size_t>(verdict)];
}

WideFloat last_unit(const number::Printed& printed) {
  const bool is_fraction = printed.text.find('/') != std::string::npos;
  return is_fraction ? 0 : WideFloat::power_of_ten(number::places_of(printed.text).last);
}

std::string right_answer_text(const Finding& finding) {
  const solution::Answer& right = finding.expected;
  if (is_in_letters(right)) return formula::print(right.formula);
  return solution::nested(right.shape,
                          [&](std::size_t i) { return right.entries[i].printed.text; });
}

const Finding* first_wrong(const Findings& findings) {
  const auto found = std::ranges::find_if(findings, [](const Finding& finding) {
    return !is_accepted(finding.verdict) && finding.verdict != Verdict::Blank;
  });
  return found == findings.end() ? nullptr : &*found;
}

std::string feedback(const Finding& finding, bool hint) {
  std::string text;
  const auto add = [&](std::string_view sentence) {
    if (!text.empty() && !sentence.empty()) text += ' ';
    text += sentence;
  };
  const std::string earlier = list_words(finding.built_on);
  if (finding.repeats_slip) {
    add(fmt::format("It has the same slip as your {}, which counts once.", earlier));
  } else if (finding.verdict == Verdict::FollowThrough) {
    add(fmt::format("It follows correctly from your {}.", earlier));
  }
  if (finding.is_pair) add("Two slips together give this number.");
  std::vector<std::string> others;
  for (const Mistake* mistake : finding.mistakes) {
    if (finding.is_pair || mistake == finding.mistakes.front()) {
      add(hint ? std::string(mistake->slip->hint) : mistake->explanation());
    } else {
      others.emplace_back(mistake->slip->name);
    }
  }
  if (!others.empty()) add(fmt::format("The same answer comes from {}.", list_words(others, "or")));
  if (finding.verdict == Verdict::Mistake && !earlier.empty()) {
    add(fmt::format("This is on top of your wrong {}.", earlier));
  }
  // That the sign alone is wrong would give the answer away.
  if (!hint || finding.verdict != Verdict::Wrong || finding.remark_is_hint) {
    add(finding.remark);
  }
  if (text.empty() && finding.verdict == Verdict::Wrong) {
    add(hint ? "Work this step again." : "No known slip can be told from this number.");
  }
  return text;
}

}  // namespace gradstep::check
