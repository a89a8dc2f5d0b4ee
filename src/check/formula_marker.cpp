#include "check/formula_marker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "check/formula_difference.hpp"

namespace gradstep::check {
namespace {

using solution::Answer;

/// A slip is run on doubles, where the 1 - a of a saturated unit has no digits.
constexpr double lost_in_doubles = 1e-11;

/// ln(a) + ln(b) is as good as ln(a*b), though it has no value at some points where that has.
bool has_own_domain(const formula::Expr& formula) {
  const bool is_root =
      formula->kind == formula::Kind::Power && (formula[1]->kind != formula::Kind::Number ||
                                                formula[1]->text.find('.') != std::string::npos);
  const bool is_call =
      formula->kind == formula::Kind::Call &&
      (formula->text == "sqrt" || formula->text == "ln" || formula->text.starts_with("log"));
  return is_root || is_call || std::ranges::any_of(formula->args, has_own_domain);
}

class FormulaMarker {
 public:
  FormulaMarker(Submission& submission, std::span<const TestPoint> points, const FormulaAsk& given,
                Finding& finding)
      : submission_(submission),
        reruns_(submission.reruns),
        structure_(*reruns_.structure()),
        all_points_(points),
        given_(given),
        finding_(finding),
        item_(submission.items[finding.ask]) {}

  void mark() {
    if (given_.flaw != FormulaAsk::Flaw::None) return call_wrong(flaw_in_words(), true);
    item_.formula_values = values_at(all_points_, given_.ask);
    all_right_ = values_at(all_points_, structure_.asks[finding_.ask]);
    choose_points();
    const FormulaComparison comparison{
        points_,         given_.ask,
        values_,         right_,
        right_formula(), all_points_.subspan(structure_.is_stand_in ? all_points_.size() : 1)};
    if (std::string remark = difference_in_shape(comparison); !remark.empty()) {
      return call_wrong(std::move(remark), true);
    }
    if (is_right()) {
      // With x = 1, a formula that lacks the factor x has the right value, but is a slip's formula.
      if (agree(item_.formula_values, all_right_, 1) || !is_slip(true)) {
        finding_.verdict = Verdict::Correct;
      }
    } else if (!follows_through() && !is_slip(false)) {
      call_wrong(difference_in_value(comparison), false);
    }
    let_later_answers_go_on();
  }

 private:
  void call_wrong(std::string remark, bool is_hint) {
    finding_.verdict = Verdict::Wrong;
    finding_.remark = std::move(remark);
    finding_.remark_is_hint = is_hint;
  }

  std::string flaw_in_words() const {
    if (given_.flaw == FormulaAsk::Flaw::Restates) return "It only restates the question.";
    if (given_.flaw == FormulaAsk::Flaw::Unfinished) {
      return "It names something that is still to be worked out, such as a derivative.";
    }
    std::vector<std::string> sizes;
    for (const auto& [name, size] : all_points_[0].sizes)
      sizes.push_back(fmt::format("{} = {}", name, size));
    return fmt::format("It cannot be worked out{}{}: {}.", sizes.empty() ? "" : " with ",
                       list_words(sizes), given_.fault);
  }

  formula::Expr right_formula() const {
    return finding_.expected.entries.empty() ? finding_.expected.formula : formula::Expr();
  }

  /// A student may put in the problem's number for any value. So a formula must hold where a value
  /// is moved only if it names that value, or names one that is worked out from the parameters.
  bool must_hold_at(const TestPoint& point) const {
    const bool is_parameter = structure_.parameters.empty() ||
                              problem::find(structure_.parameters, point.moved) != nullptr;
    return point.moved.empty() || std::ranges::count(given_.inputs, point.moved) > 0 ||
           (given_.names_computed_values && is_parameter);
  }

  void choose_points() {
    for (std::size_t i = 0; i < all_points_.size(); ++i) {
      if (!must_hold_at(all_points_[i]) || !all_right_[i]) continue;
      points_.push_back(all_points_[i]);
      values_.push_back(item_.formula_values[i]);
      right_.push_back(all_right_[i]);
    }
  }

  bool is_right() const {
    const bool may_lack_values = structure_.is_stand_in && has_own_domain(given_.ask.formula);
    for (std::size_t i = 0; i < points_.size(); ++i) {
      if (values_[i] || !points_[i].moved.empty()) continue;
      // It needs a value somewhere at each set of sizes.
      bool has_value = false;
      for (std::size_t other = 0; other < points_.size(); ++other) {
        has_value = has_value || (values_[other] && points_[other].sizes == points_[i].sizes);
      }
      if (!may_lack_values || !has_value) return false;
    }
    return agree(values_, right_, structure_.is_stand_in ? 3 : 1);
  }

  /// Whether a run gives the formula's values, and not just the right ones. `hold` puts a point's
  /// earlier answers into its numbers.
  template <class Hold>
  bool is_given_by(Rerun& rerun, bool at_all_points, const Hold& hold) const {
    bool differs = false;
    for (std::size_t i = 0; i < all_points_.size(); ++i) {
      const TestPoint& point = all_points_[i];
      const std::optional<Answer>& given = item_.formula_values[i];
      const std::optional<Answer>& right = all_right_[i];
      if (point.sizes != all_points_[0].sizes || !given || !right ||
          !(at_all_points || must_hold_at(point))) {
        continue;
      }
      std::vector<number::Real> numbers = reruns_.with_room(point.problem.numbers);
      hold(i, numbers);
      const Values value = rerun.run(numbers)[finding_.ask];
      if (value.empty()) continue;
      if (!agree(value, values_of(*given), lost_in_doubles)) return false;
      differs = differs || !agree(value, values_of(*right), lost_in_doubles);
    }
    return differs;
  }

  /// The earlier wrong formulas that a run can go on from.
  std::vector<AskId> wrong_formulas() const {
    std::vector<AskId> wrong;
    for (const AskId earlier : reruns_.order()) {
      const Submission::Item& item = submission_.items[earlier];
      if (item.verdict && !is_accepted(*item.verdict) && !item.formula_values.empty() &&
          reruns_.can_pin(earlier, finding_.ask)) {
        wrong.push_back(earlier);
      }
    }
    return wrong;
  }

  bool is_zero() const {
    return std::ranges::all_of(values_, [](const std::optional<Answer>& value) {
      return !value || largest_size(values_of(*value)) == 0;
    });
  }

  /// The latest wrong formula hides those before it, so each is tried alone, latest first.
  bool follows_through() {
    if (!reruns_.affords_repeats() || is_zero()) return false;
    const std::vector<AskId> wrong = wrong_formulas();
    for (auto earlier = wrong.rbegin(); earlier != wrong.rend(); ++earlier) {
      const auto hold = [&](std::size_t point, std::vector<number::Real>& numbers) {
        const std::optional<Answer>& value = submission_.items[*earlier].formula_values[point];
        if (!value) return;
        std::vector<number::Real> entries;
        for (const solution::Entry& entry : value->entries) entries.push_back(entry.number);
        reruns_.pin(*earlier, entries, numbers);
      };
      if (!is_given_by(reruns_.under(no_mistake, no_mistake), false, hold)) continue;
      finding_.verdict = Verdict::FollowThrough;
      finding_.built_on = {structure_.asks[*earlier].typed.text};
      return true;
    }
    return false;
  }

  bool is_slip(bool at_all_points) {
    const ValueSources computed(submission_.items.size(), ValueSource::Computed);
    std::vector<const Mistake*> found;
    std::vector<Scenario> scenarios;
    for (MistakeId id = 0; id < reruns_.mistakes().size() && !is_zero(); ++id) {
      const Mistake& mistake = reruns_.mistakes()[id];
      if ((!found.empty() && found.back()->slip == mistake.slip) ||
          !is_given_by(reruns_.under(id, no_mistake), at_all_points, [](auto&&...) {})) {
        continue;
      }
      found.push_back(&mistake);
      scenarios.push_back({computed, id});
    }
    if (found.empty()) return false;
    if (!repeats_one_of(found)) {
      finding_.verdict = Verdict::Mistake;
      finding_.mistakes = std::move(found);
      finding_.reconstruction = {scenarios[0], submission_.numbers()};
      item_.slips = std::move(scenarios);
    }
    return true;
  }

  /// A slip is charged once, unless it takes no work to make.
  bool repeats_one_of(const std::vector<const Mistake*>& found) {
    for (const AskId earlier : reruns_.order()) {
      for (const Scenario& charged : submission_.items[earlier].slips) {
        const Slip* slip = reruns_.mistakes()[charged.first].slip;
        const bool is_copied = slip->keeps_a_value && given_.ask.formula->args.empty();
        if (is_copied || std::ranges::count(found, slip, &Mistake::slip) == 0) continue;
        finding_.verdict = Verdict::FollowThrough;
        finding_.built_on = {structure_.asks[earlier].typed.text};
        finding_.repeats_slip = true;
        return true;
      }
    }
    return false;
  }

  /// Later answers in numbers go on from its value at the problem's own numbers.
  void let_later_answers_go_on() {
    if (is_zero()) return;
    item_.verdict = finding_.verdict;
    const std::optional<Answer>& value = item_.formula_values[0];
    if (structure_.is_stand_in || !value) return;
    item_.attempt.emplace(as_typed(*value), structure_.rounding, false);
  }

  Submission& submission_;
  Reruns& reruns_;
  const problem::Structure& structure_;
  std::span<const TestPoint> all_points_;
  const FormulaAsk& given_;
  Finding& finding_;
  Submission::Item& item_;
  PointValues all_right_;
  /// The points at which the formula must hold, with its values and the answer's.
  std::vector<TestPoint> points_;
  PointValues values_;
  PointValues right_;
};

}  // namespace

void mark_formula(Submission& submission, std::span<const TestPoint> points,
                  const FormulaAsk& given, Finding& finding) {
  FormulaMarker(submission, points, given, finding).mark();
}

}  // namespace gradstep::check
