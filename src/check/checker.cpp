#include "check/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "check/marker.hpp"
#include "formula/search.hpp"

namespace gradstep::check {
namespace {

std::shared_ptr<const problem::Structure> asking(problem::Structure structure,
                                                 std::vector<problem::Ask> asks) {
  if (asks.empty()) return with_settled_asks(structure);
  // Without an optimizer, the problem's asks may be all that uses some parameter.
  if (!structure.optimizer) asks.insert(asks.end(), structure.asks.begin(), structure.asks.end());
  structure.asks = std::move(asks);
  return with_settled_asks(structure);
}

Values values_of(const solution::Answer& answer) {
  Values values;
  for (const solution::Entry& entry : answer.entries) {
    const double nearest = entry.number.approximate();
    const bool is_best = entry.is_label || (entry.number.is_exact() && std::isnormal(nearest));
    values.push_back(is_best ? nearest : WideFloat::parse(entry.in_full));
  }
  return values;
}

AnswerForm::Kind kind_of(const problem::Structure& structure, const Finding& finding) {
  using enum AnswerForm::Kind;
  const std::vector<solution::Entry>& entries = finding.expected.entries;
  const formula::Expr& asked = structure.asks[finding.ask].formula;
  if (!entries.empty() && entries[0].is_label) return Label;
  if (formula::mentions(asked, "accuracy") || formula::mentions(asked, "test_accuracy")) {
    return Share;
  }
  const auto is_whole = [](const solution::Entry& entry) {
    return entry.number.is_exact() && entry.number.whole();
  };
  const bool counts = structure.architecture || formula::mentions(asked, "step_count");
  return counts && std::ranges::all_of(entries, is_whole) ? Count : Number;
}

/// Throws Error if the finding's text cannot be read.
Attempt attempt_at(const problem::Problem& problem, const problem::Structure& structure,
                   const Finding& finding) {
  const std::vector<solution::Entry>& right = finding.expected.entries;
  const AnswerForm form{kind_of(structure, finding), right.size(), structure.classes,
                        problem.numbers};
  std::vector<Typed> entries = read_response(finding.given, form);
  // A calculation with rounded numbers need be no nearer than its finished result would have to be.
  for (std::size_t i = 0; i < entries.size() && i < right.size(); ++i) {
    if (entries[i].is_calculation && entries[i].unit > 0 && !right[i].printed.exact) {
      entries[i].unit = std::max(entries[i].unit, last_unit(right[i].printed));
    }
  }
  return {std::move(entries), structure.rounding, form.kind == AnswerForm::Kind::Count};
}

}  // namespace

Checker::Checker(const problem::Problem& problem, const std::vector<problem::Ask>& asks,
                 solution::Options options, Tolerance tolerance)
    : options_(solution::without_working(std::move(options))),
      tolerance_(tolerance),
      reruns_(asking(*problem.structure, asks), problem.numbers.size(), options_.threads),
      asks_(asks.empty() ? reruns_.order().size() : asks.size()),
      solver_(reruns_.structure(), options_) {}

Findings Checker::mark(const problem::Problem& problem, const std::vector<std::string>& answers) {
  std::vector<solution::Answer> expected = solver_.solve(problem).answers;
  std::vector<Submission::Item> items(expected.size());
  Findings findings;
  for (const AskId ask : reruns_.order()) {
    if (ask >= asks_) continue;
    items[ask].right = values_of(expected[ask]);
    Finding& finding = findings.emplace_back(
        Finding{ask, std::move(expected[ask]), std::string(trim(answers.at(ask)))});
    if (finding.given.empty()) continue;
    try {
      finding.entries =
          items[ask].attempt.emplace(attempt_at(problem, *reruns_.structure(), finding)).entries();
    } catch (const Error& error) {
      finding.verdict = Verdict::Unreadable;
      finding.remark =
          fmt::format("{}{}{}", error.what(), error.hint.empty() ? "" : "; ", error.hint);
    }
  }
  Submission submission(reruns_, problem, std::move(items));
  for (Finding& finding : findings) mark_number(submission, tolerance_, finding);
  return findings;
}

}  // namespace gradstep::check
