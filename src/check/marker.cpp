#include "check/marker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "check/diagnosis.hpp"
#include "check/rewriting.hpp"

namespace gradstep::check {
namespace {

using RoundingKind = number::Rounding::Kind;

/// How far rounding may move an answer: rounding that we infer, and that which the student shows.
constexpr double most_carried_drift = 0.02;
constexpr double most_own_drift = 0.1;
constexpr int most_carried_digits = 10;

/// The ways of rounding along the way that suit an answer with these digits, to a value of `role`.
std::vector<Carrying> carryings_for(const Attempt& attempt, const number::Rounding& asked,
                                    Role role) {
  std::int64_t decimals = 0;
  std::int64_t digits = 0;
  for (const Typed& typed : attempt.entries()) {
    if (typed.unit == 0) return {};
    decimals = std::max(decimals, -typed.unit.decade());
    if (typed.value != 0) digits = std::max(digits, typed.value.decade() - typed.unit.decade() + 1);
  }
  std::vector<Carrying> ways;
  for (const bool significant : {false, true}) {
    const bool is_asked =
        asked.kind == (significant ? RoundingKind::Significant : RoundingKind::Decimals);
    const int fewest = is_asked ? std::max(asked.digits, 1) : significant ? 3 : 2;
    const std::int64_t typed = significant ? digits : decimals;
    const auto most = static_cast<int>(std::min<std::int64_t>(typed + 1, most_carried_digits));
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

std::string in_words(Difference difference, const Finding& finding) {
  switch (difference) {
    case Difference::EntryCount:
      return fmt::format("It has {}, but the answer is {}.",
                         count_of(finding.entries.size(), "entry", "entries"),
                         number::describe(finding.expected.shape));
    case Difference::TooFewDigits: return "It has too few digits to count.";
    case Difference::Sign: return "Only the sign is wrong.";
    case Difference::DecimalPoint:
      return "The digits are right, but the decimal point is in the wrong place.";
    case Difference::Transposed: return "Its rows and columns are swapped.";
    case Difference::LastDigit: return "Only the last digit is off.";
    default: return {};
  }
}

class NumberMarker {
 public:
  NumberMarker(Submission& submission, const Tolerance& tolerance, const Attempt& attempt,
               Finding& finding)
      : submission_(submission),
        reruns_(submission.reruns),
        structure_(*reruns_.structure()),
        tolerance_(tolerance),
        ask_(finding.ask),
        item_(submission.items[ask_]),
        attempt_(attempt),
        finding_(finding) {}

  void mark() {
    const bool has_shape = attempt_.entries().size() == item_.right.size();
    if (!has_shape) {
      call_wrong();
    } else if (!is_plainly_right()) {
      start_ = submission_.starting_values(ask_);
      const bool can_rerun = reruns_.affords_repeats();
      if (!is_shortened() &&
          !(can_rerun && (is_from_own_rounding() || follows_through() || is_from_carrying() ||
                          repeats_a_slip() || is_mistake()))) {
        call_wrong();
      }
    }
    if (!is_accepted(finding_.verdict) && finding_.wrong_entries.empty()) {
      finding_.wrong_entries = attempt_.misfits(item_.right);
    }
    if (has_shape && can_be_built_on()) item_.verdict = finding_.verdict;
  }

 private:
  bool conclude(Verdict verdict, std::string remark = {}) {
    finding_.verdict = verdict;
    finding_.remark = std::move(remark);
    return true;
  }

  bool call_too_short(std::string remark, std::vector<std::size_t> entries = {}) {
    finding_.is_too_short = finding_.remark_is_hint = true;
    finding_.wrong_entries = std::move(entries);
    return conclude(Verdict::Wrong, std::move(remark));
  }

  void call_wrong() {
    ++submission_.unexplained;
    difference_ = attempt_.difference(item_.right, finding_.expected.shape);
    finding_.is_too_short = difference_ == Difference::TooFewDigits;
    finding_.remark_is_hint = finding_.is_too_short || difference_ == Difference::EntryCount;
    const bool is_unsearched = difference_ == Difference::Other && !reruns_.affords_repeats();
    conclude(Verdict::Wrong, is_unsearched ? "The run is too long to search for a slip."
                                           : in_words(difference_, finding_));
  }

  const Values& value_in(const Scenario& scenario) { return submission_.values(scenario)[ask_]; }

  /// The equation whose entries the ask reads, or null.
  const Equation* asked_equation() const {
    const std::optional<plan::Origin>& origin = reruns_.origin(ask_);
    return origin ? &reruns_.plan().graph.equations[origin->equation] : nullptr;
  }

  /// Whether an entry is right to the digits that the problem asks for, or else that we print.
  bool has_all_digits(std::size_t entry) const {
    const Typed& typed = attempt_.entries()[entry];
    const WideFloat& right = item_.right[entry];
    if (are_same(typed.value, right)) return true;
    const number::Printed& printed = finding_.expected.entries[entry].printed;
    return rounds_to(right, typed) && (structure_.rounding.kind != RoundingKind::Automatic ||
                                       typed.unit <= 1.5 * last_unit(printed));
  }

  std::vector<std::size_t> short_entries() const {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < item_.right.size(); ++i) {
      if (!has_all_digits(i)) places.push_back(i);
    }
    return places;
  }

  /// The entries that were updated, but whose digits are as much those of the starting value.
  /// Where other entries show the update, four decimals are enough.
  std::vector<std::size_t> entries_like_start() const {
    std::vector<std::size_t> places;
    bool shows_update = false;
    for (std::size_t i = 0; i < start_.size(); ++i) {
      if (are_same(start_[i], item_.right[i])) continue;
      if (!rounds_to(start_[i], attempt_.entries()[i])) {
        shows_update = true;
      } else if (!has_all_digits(i)) {
        places.push_back(i);
      }
    }
    std::erase_if(places, [&](std::size_t i) {
      Typed padded = attempt_.entries()[i];
      padded.unit = std::min(padded.unit, WideFloat(1e-4));
      return shows_update && rounds_to(item_.right[i], padded);
    });
    return places;
  }

  bool is_the_start() const { return !start_.empty() && attempt_.fit(start_) == Fit::Rounded; }

  /// The likeliest slip whose exact value is just what was typed, or null.
  const Slip* slip_typed_exactly() {
    if (attempt_.is_zero()) return nullptr;
    const ValueSources computed(submission_.items.size(), ValueSource::Computed);
    for (const Scenario& scenario : submission_.single_slips(computed)) {
      if (attempt_.equals(value_in(scenario))) return reruns_.mistakes()[scenario.first].slip;
    }
    return nullptr;
  }

  bool is_unmistakable() { return entries_like_start().empty() && slip_typed_exactly() == nullptr; }

  bool is_plainly_right() {
    const bool is_as_printed = std::ranges::equal(
        attempt_.entries(), finding_.expected.entries,
        [](const Typed& typed, auto& entry) { return typed.text == entry.printed.text; });
    const bool is_rounded = attempt_.fit(item_.right) == Fit::Rounded;
    if (is_as_printed || (is_rounded && short_entries().empty())) return conclude(Verdict::Correct);
    return attempt_.is_within(tolerance_, item_.right) &&
           conclude(Verdict::Correct, is_rounded ? "" : "It is within the tolerance.");
  }

  /// Marks the right value with fewer digits than we print, or with its last one cut off.
  bool is_shortened() {
    const Fit fit = attempt_.fit(item_.right);
    if (fit != Fit::Rounded) {
      return fit == Fit::CutOff && !attempt_.is_zero() && is_unmistakable() &&
             conclude(Verdict::Rounding, "The last digit is cut off rather than rounded.");
    }
    if (std::vector<std::size_t> entries = entries_like_start(); !entries.empty()) {
      return call_too_short("It has too few digits to tell it from the starting value.",
                            std::move(entries));
    }
    const Slip* slip = slip_typed_exactly();
    if (slip == nullptr) return conclude(Verdict::Correct);
    return call_too_short(
        fmt::format("It has too few digits to tell it from the result of the slip {}.", slip->name),
        short_entries());
  }

  bool is_from_own_rounding() {
    const Values& value =
        value_in({submission_.sources(ask_, ValueSource::Typed, ValueSource::Computed)});
    if (attempt_.fit(value) > Fit::CutOff || attempt_.is_zero() ||
        attempt_.fit(item_.right) <= Fit::CutOff || !entries_like_start().empty()) {
      return false;
    }
    if (attempt_.is_near(item_.right, start_, most_own_drift)) {
      return conclude(Verdict::Rounding, "It follows from your own rounded values.");
    }
    return call_too_short(
        "It follows from your own rounded values, but they have too few digits for this step.");
  }

  bool is_from_carrying() {
    const auto fits = [&](const Carrying& way) {
      return attempt_.fit(reruns_.run(submission_.numbers(), way)[ask_]) == Fit::Rounded;
    };
    if (!entries_like_start().empty()) return false;
    if (structure_.carry && fits({})) {
      return conclude(Verdict::Rounding,
                      "It is right without the rounding that the problem carries.");
    }
    if (!attempt_.is_near(item_.right, start_, most_carried_drift) || attempt_.is_zero()) {
      return false;
    }
    const Equation* asked = asked_equation();
    const std::vector<Carrying> ways =
        carryings_for(attempt_, structure_.rounding, asked != nullptr ? asked->role : Role::Ask);
    const auto way = std::ranges::find_if(ways, fits);
    if (way == ways.end() || slip_typed_exactly() != nullptr) return false;
    return conclude(
        Verdict::Rounding,
        fmt::format("It comes from rounding to {} along the way.",
                    count_of(way->digits, way->significant ? "significant digit" : "decimal")));
  }

  /// Writing 0, or copying the starting value, takes no work and so earns nothing. But 0 is what
  /// an activation such as relu makes of many a sum.
  bool shows_work() const { return !is_the_start() && (!attempt_.is_zero() || is_activation()); }

  bool is_activation() const {
    const Equation* asked = asked_equation();
    return asked != nullptr && is_activated(structure_, reruns_.plan().graph, *asked);
  }

  bool follows_through() {
    if (!shows_work()) return false;
    constexpr ValueSource typed = ValueSource::Typed;
    constexpr ValueSource computed = ValueSource::Computed;
    for (const auto& [accepted, wrong] :
         {std::pair(typed, typed), {computed, typed}, {computed, ValueSource::Unrounded}}) {
      const Scenario scenario{submission_.sources(ask_, accepted, wrong)};
      const Values& value = value_in(scenario);
      const Values& without = value_in({submission_.sources(ask_, accepted, computed)});
      const bool fits =
          attempt_.fit(value) < attempt_.fit(without) || attempt_.is_within(tolerance_, value);
      if (!fits || are_same(value, without)) continue;
      reconstruct(scenario);
      return conclude(Verdict::FollowThrough);
    }
    return false;
  }

  /// A slip is charged once. Whatever else it spoils follows through, in whichever way it is made.
  bool repeats_a_slip() {
    if (!shows_work()) return false;
    for (const AskId earlier : reruns_.order()) {
      for (const Scenario& charged : submission_.items[earlier].slips) {
        for (const Scenario& scenario : with_same_slips(charged)) {
          const Values& value = value_in(scenario);
          if (attempt_.fit(value) > Fit::CutOff || are_same(value, value_in({scenario.sources}))) {
            continue;
          }
          reconstruct(scenario);
          finding_.built_on = {structure_.asks[earlier].typed.text};
          finding_.repeats_slip = true;
          return conclude(Verdict::FollowThrough);
        }
      }
    }
    return false;
  }

  std::vector<Scenario> with_same_slips(const Scenario& charged) const {
    const std::vector<Mistake>& mistakes = reruns_.mistakes();
    const auto is_like = [&](MistakeId id, MistakeId known) {
      return known != no_mistake && mistakes[id].slip == mistakes[known].slip;
    };
    std::vector<Scenario> scenarios;
    for (const ValueSources& sources : submission_.source_choices(ask_)) {
      scenarios.push_back({sources, charged.first, charged.second});
      for (MistakeId id = 0; id < mistakes.size(); ++id) {
        if (is_like(id, charged.first) || is_like(id, charged.second)) {
          scenarios.push_back({sources, id});
        }
      }
    }
    return scenarios;
  }

  bool is_mistake() {
    item_.slips = diagnose(submission_, ask_);
    if (item_.slips.empty()) return false;
    for (const Scenario& scenario : item_.slips) {
      for (const MistakeId id : {scenario.first, scenario.second}) {
        if (id != no_mistake) finding_.mistakes.push_back(&reruns_.mistakes()[id]);
      }
    }
    finding_.is_pair = item_.slips[0].second != no_mistake;
    reconstruct(item_.slips[0]);
    return conclude(Verdict::Mistake);
  }

  void reconstruct(const Scenario& scenario) {
    item_.unrounded = value_in(scenario);
    for (const AskId earlier : submission_.wrong_behind(ask_, scenario)) {
      finding_.built_on.push_back(structure_.asks[earlier].typed.text);
    }
    finding_.reconstruction = {scenario, submission_.numbers(scenario.sources)};
  }

  /// A made-up 0, 1 or 1e-9 makes the later steps trivial, so nothing follows through from one.
  /// A weighted sum of 0 and its sigmoid, 0.5, leave all the work to do.
  bool can_be_built_on() const {
    if (finding_.verdict <= Verdict::FollowThrough) return true;
    if (attempt_.is_zero()) {
      const Equation* asked = asked_equation();
      return asked != nullptr && asked->role == Role::Forward && !is_activation();
    }
    if (finding_.verdict != Verdict::Wrong || finding_.is_too_short) return true;
    return std::ranges::any_of(finding_.wrong_entries, [&](std::size_t i) {
      const Typed& typed = attempt_.entries()[i];
      const number::Printed& right = finding_.expected.entries[i].printed;
      const bool is_natural = typed.digits > 1 || abs(typed.value) == 0.5 ||
                              (right.exact && right.text.size() <= 5) ||
                              difference_ != Difference::Other;
      return is_natural && abs(typed.value) > 1e-3 * abs(item_.right[i]);
    });
  }

  Submission& submission_;
  Reruns& reruns_;
  const problem::Structure& structure_;
  const Tolerance& tolerance_;
  const AskId ask_;
  Submission::Item& item_;
  const Attempt& attempt_;
  Finding& finding_;
  Values start_;
  Difference difference_ = Difference::Other;
};

}  // namespace

void mark_number(Submission& submission, const Tolerance& tolerance, Finding& finding) {
  const std::optional<Attempt>& attempt = submission.items[finding.ask].attempt;
  if (attempt) NumberMarker(submission, tolerance, *attempt, finding).mark();
}

}  // namespace gradstep::check
