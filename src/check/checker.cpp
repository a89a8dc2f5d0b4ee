#include "check/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "check/script.hpp"

namespace gradstep::check {
namespace {

using plan::Role;
using RoundingKind = number::Rounding::Kind;

/// Carried rounding is accepted while it moves an answer by at most this share, or one unit.
constexpr Figure most_drift = 0.02L;
constexpr int most_carried_digits = 10;

std::shared_ptr<const problem::Structure> asking(problem::Structure structure,
                                                 std::vector<problem::Ask> asks) {
  if (asks.empty()) return with_settled_asks(structure);
  // Without an optimizer, the problem's asks may be all that uses some parameter.
  if (!structure.optimizer) asks.insert(asks.end(), structure.asks.begin(), structure.asks.end());
  structure.asks = std::move(asks);
  return with_settled_asks(structure);
}

Figures figures_of(const solution::Answer& answer) {
  Figures values;
  for (const solution::Entry& entry : answer.entries) {
    values.push_back(entry.is_label ? entry.number.approximate() : figure_of(entry.in_full));
  }
  return values;
}

/// The ways of rounding along the way that suit an answer with these digits, to a value of `role`.
std::vector<Carrying> carryings_for(const Attempt& attempt, const number::Rounding& asked,
                                    Role role) {
  int decimals = 0;
  int digits = 0;
  for (const Typed& typed : attempt.entries()) {
    if (typed.unit == 0) return {};
    decimals = std::max(decimals, static_cast<int>(std::lround(-std::log10(typed.unit))));
    const Figure units = std::round(std::abs(typed.value) / typed.unit);
    if (units > 0) digits = std::max(digits, static_cast<int>(std::log10(units + 0.5L)) + 1);
  }
  std::vector<Carrying> ways;
  for (const bool significant : {false, true}) {
    const bool is_asked =
        asked.kind == (significant ? RoundingKind::Significant : RoundingKind::Decimals);
    const int fewest = is_asked ? std::max(asked.digits, 1) : significant ? 3 : 2;
    const int typed = significant ? digits : decimals;
    const int most = std::min(typed + 1, most_carried_digits);
    for (int kept = most; kept >= fewest; --kept) {
      for (const Role last : {Role::Update, Role::Rule, Role::Gradient, Role::Forward}) {
        // Whoever rounds the answer itself writes no more digits than are left.
        if (kept >= typed || last < role) ways.push_back({significant, kept, last});
      }
      ways.push_back({significant, kept, Role::Given, true});
    }
  }
  return ways;
}

/// Gives one answer its verdict, once those before it have theirs.
class Marker {
 public:
  Marker(Script& script, const Tolerance& tolerance, const Attempt& attempt, Finding& finding)
      : script_(script),
        structure_(*script.reruns.structure()),
        tolerance_(tolerance),
        ask_(finding.ask),
        line_(script.lines[finding.ask]),
        attempt_(attempt),
        finding_(finding) {}

  void mark() {
    const bool has_shape = attempt_.entries().size() == line_.right.size();
    const bool can_rerun = has_shape && script_.reruns.affords_repeats();
    if (!is_right() && !(can_rerun && (is_from_own_rounding() || follows_through() ||
                                       is_from_carrying() || is_mistake()))) {
      finding_.verdict = Verdict::Wrong;
      ++script_.unexplained;
      finding_.remark = attempt_.difference(line_.right, finding_.expected.shape);
      if (finding_.remark.empty() && !can_rerun)
        finding_.remark = "The run is too long to search for a slip.";
    }
    if (!is_accepted(finding_.verdict)) finding_.wrong_entries = attempt_.misfits(line_.right);
    if (has_shape && is_earnest()) line_.verdict = finding_.verdict;
  }

 private:
  bool conclude(Verdict verdict, std::string remark = {}) {
    finding_.verdict = verdict;
    finding_.remark = std::move(remark);
    return true;
  }

  bool is_right() {
    const Fit fit = attempt_.fit(line_.right);
    const bool is_as_printed = std::ranges::equal(
        attempt_.entries(), finding_.expected.entries,
        [](const Typed& typed, auto& entry) { return typed.text == entry.printed.text; });
    if (fit == Fit::Rounded || is_as_printed) return conclude(Verdict::Correct);
    if (attempt_.is_within(tolerance_, line_.right)) {
      return conclude(Verdict::Correct, "It is within the tolerance.");
    }
    return fit == Fit::CutOff && !attempt_.is_zero() &&
           conclude(Verdict::Rounding, "The last digit is cut off rather than rounded.");
  }

  bool is_from_own_rounding() {
    const Holding holding = script_.holding(ask_, Held::Typed, Held::Computed);
    return attempt_.fit(script_.values({holding})[ask_]) <= Fit::CutOff && !attempt_.is_zero() &&
           conclude(Verdict::Rounding, "It follows from your own rounded values.");
  }

  bool is_from_carrying() {
    if (structure_.carry &&
        attempt_.fit(script_.reruns.run(script_.numbers(), Carrying{})[ask_]) == Fit::Rounded) {
      return conclude(Verdict::Rounding,
                      "It is right without the rounding that the problem carries.");
    }
    const bool is_close =
        attempt_.fit(line_.right) <= Fit::OneUnit ||
        attempt_.distance(line_.right) <=
            most_drift *
                std::abs(std::ranges::max(line_.right, {}, [](Figure v) { return std::abs(v); }));
    if (!is_close || attempt_.is_zero()) return false;
    const std::optional<plan::Origin>& origin = script_.reruns.origin(ask_);
    const Role role =
        origin ? script_.reruns.plan().graph.equations[origin->equation].role : Role::Ask;
    for (const Carrying& way : carryings_for(attempt_, structure_.rounding, role)) {
      if (attempt_.fit(script_.reruns.run(script_.numbers(), way)[ask_]) != Fit::Rounded) continue;
      return conclude(
          Verdict::Rounding,
          fmt::format("It comes from rounding to {} along the way.",
                      count_of(way.digits, way.significant ? "significant digit" : "decimal")));
    }
    return false;
  }

  bool follows_through() {
    if (attempt_.is_zero()) return false;
    for (const auto& [accepted, wrong] : {std::pair(Held::Typed, Held::Typed),
                                          {Held::Computed, Held::Typed},
                                          {Held::Computed, Held::Unrounded}}) {
      const Holding holding = script_.holding(ask_, accepted, wrong);
      const Figures& value = script_.values({holding})[ask_];
      const Figures& without =
          script_.values({script_.holding(ask_, accepted, Held::Computed)})[ask_];
      const bool fits =
          attempt_.fit(value) < attempt_.fit(without) || attempt_.is_within(tolerance_, value);
      if (!fits || are_same(value, without)) continue;
      retrace({holding});
      return conclude(Verdict::FollowThrough);
    }
    return false;
  }

  bool is_mistake() {
    const std::vector<Route> found = diagnose(script_, ask_);
    if (found.empty()) return false;
    for (const Route& route : found) {
      for (const std::size_t place : {route.first, route.second}) {
        if (place != no_mistake) finding_.mistakes.push_back(&script_.reruns.mistakes()[place]);
      }
    }
    finding_.is_pair = found[0].second != no_mistake;
    retrace(found[0]);
    return conclude(Verdict::Mistake);
  }

  void retrace(const Route& run) {
    line_.unrounded = script_.values(run)[ask_];
    for (const std::size_t earlier : script_.wrong_behind(ask_, run)) {
      finding_.built_on.push_back(structure_.asks[earlier].typed.text);
    }
    finding_.retracing = {run, script_.numbers(run.holding)};
  }

  /// A made-up 0, 1 or 1e-9 makes the later steps trivial, so nothing follows through from one.
  bool is_earnest() const {
    if (is_accepted(finding_.verdict)) return true;
    if (attempt_.is_zero()) return false;
    if (finding_.verdict != Verdict::Wrong) return true;
    return std::ranges::any_of(finding_.wrong_entries, [&](std::size_t i) {
      const Typed& typed = attempt_.entries()[i];
      const number::Printed& right = finding_.expected.entries[i].printed;
      const bool is_round = right.exact && right.text.size() <= 5;
      return (typed.digits > 1 || is_round || !finding_.remark.empty()) &&
             std::abs(typed.value) > 1e-3L * std::abs(line_.right[i]);
    });
  }

  Script& script_;
  const problem::Structure& structure_;
  const Tolerance& tolerance_;
  const std::size_t ask_;
  Script::Line& line_;
  const Attempt& attempt_;
  Finding& finding_;
};

}  // namespace

Checker::Checker(const problem::Problem& problem, const std::vector<problem::Ask>& asks,
                 solution::Options options, Tolerance tolerance)
    : options_(solution::without_working(std::move(options))),
      tolerance_(tolerance),
      reruns_(asking(*problem.structure, asks), problem.numbers.size(), options_.threads),
      asks_(asks.empty() ? reruns_.order().size() : asks.size()),
      solver_(reruns_.structure(), options_) {}

Findings Checker::mark(const problem::Problem& problem, const std::vector<std::string>& answers) {
  const problem::Structure& structure = *reruns_.structure();
  std::vector<solution::Answer> expected = solver_.solve(problem).answers;
  std::vector<Script::Line> lines(expected.size());
  Findings findings;
  for (const std::size_t ask : reruns_.order()) {
    if (ask >= asks_) continue;
    lines[ask].right = figures_of(expected[ask]);
    Finding& finding = findings.emplace_back(
        Finding{ask, std::move(expected[ask]), std::string(trim(answers.at(ask)))});
    if (finding.given.empty()) continue;
    try {
      finding.entries = read_response(finding.given, finding.expected, structure.classes);
      lines[ask].attempt.emplace(finding.entries, structure.rounding);
    } catch (const Error& error) {
      finding.verdict = Verdict::Unreadable;
      finding.remark =
          fmt::format("{}{}{}", error.what(), error.hint.empty() ? "" : "; ", error.hint);
    }
  }
  Script script(reruns_, problem, std::move(lines));
  for (Finding& finding : findings) {
    const std::optional<Attempt>& attempt = script.lines[finding.ask].attempt;
    if (attempt) Marker(script, tolerance_, *attempt, finding).mark();
  }
  return findings;
}

}  // namespace gradstep::check
