#include "check/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <variant>

#include "base/text.hpp"
#include "check/formula_marker.hpp"
#include "check/marker.hpp"
#include "check/unknowns.hpp"
#include "formula/search.hpp"
#include "letters/stand_in.hpp"

namespace gradstep::check {
namespace {

std::shared_ptr<const problem::Structure> asking(problem::Structure structure,
                                                 std::vector<problem::Ask> asks) {
  // Without an optimizer, the problem's asks may be all that uses some parameter.
  if (!structure.optimizer || asks.empty())
    asks.insert(asks.end(), structure.asks.begin(), structure.asks.end());
  structure.asks = std::move(asks);
  return std::make_shared<const problem::Structure>(std::move(structure));
}

/// A problem in letters need not say which of them are weights, but several slips depend on that.
/// The numbers stay in their places.
std::shared_ptr<const problem::Structure> with_weights_named(const problem::Structure& stand_in) {
  const plan::Planner planner(stand_in);
  const auto is_weight = [&](const problem::NamedValue& given) {
    const std::string& name = given.name.text;
    const auto uses_it = [&](const plan::Equation& user) {
      return (user.role == plan::Role::Forward || user.role == plan::Role::Loss) &&
             std::ranges::any_of(user.uses, [&](plan::EquationId used) {
               return planner.plan.graph.equations[used].name == name;
             });
    };
    return (name.find_first_of("wWbuUvV") == 0 || name.starts_with("theta")) &&
           !given.value.formula && std::ranges::any_of(planner.plan.graph.equations, uses_it);
  };
  problem::Structure named = stand_in;
  std::ranges::copy_if(stand_in.given, std::back_inserter(named.parameters), is_weight);
  std::erase_if(named.given, is_weight);
  return std::make_shared<const problem::Structure>(std::move(named));
}

Reruns reruns_of(const problem::Problem& problem, std::size_t threads) {
  const problem::Problem numeric = in_numbers(problem);
  std::shared_ptr<const problem::Structure> settled = with_settled_asks(*numeric.structure);
  if (settled->is_stand_in && settled->parameters.empty()) settled = with_weights_named(*settled);
  return {std::move(settled), numeric.numbers.size(), threads};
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
    return entry.printed.exact && entry.number.margin() == 0 && entry.number.whole();
  };
  const bool counts = structure.architecture || formula::mentions(asked, "step_count");
  return counts && std::ranges::all_of(entries, is_whole) ? Count : Number;
}

/// `entries` are those of the finding's answer.
Attempt attempt_with(std::vector<Typed> entries, const problem::Structure& structure,
                     const Finding& finding) {
  const std::vector<solution::Entry>& right = finding.expected.entries;
  // A calculation with rounded numbers need be no nearer than its finished result would have to be.
  for (std::size_t i = 0; i < entries.size() && i < right.size(); ++i) {
    if (entries[i].is_calculation && entries[i].unit > 0 && !right[i].printed.exact) {
      entries[i].unit = std::max(entries[i].unit, last_unit(right[i].printed));
    }
    // Digits that a run in doubles leaves in doubt do not count against an answer.
    if (const double margin = right[i].number.margin(); margin > 0) {
      entries[i].unit = std::max(entries[i].unit, WideFloat(2 * margin));
    }
  }
  return {std::move(entries), structure.rounding,
          kind_of(structure, finding) == AnswerForm::Kind::Count};
}

/// Whether a formula has a number such as 0.6632, and so is a calculation at the problem's own
/// numbers, whatever it names.
bool has_rounded_number(const formula::Expr& formula, std::span<const number::Real> stated) {
  return (looks_rounded(formula, stated) && number::places_of(formula->text).significant >= 3) ||
         std::ranges::any_of(formula->args,
                             [&](auto& arg) { return has_rounded_number(arg, stated); });
}

bool has_names(const formula::Expr& formula) {
  return formula::holds(formula, formula::Kind::Name);
}

/// Reads an answer as numbers, or else as a formula. Throws Error if it is neither.
std::variant<Attempt, FormulaAsk> read_answer(const problem::Problem& problem, const Reruns& reruns,
                                              const Finding& finding) {
  const problem::Structure& structure = *reruns.structure();
  const std::string_view text = last_side(finding.given);
  const plan::Searches* searches = reruns.plan().questions[finding.ask].searches.get();
  if (searches != nullptr ? finding.expected.entries.empty() : structure.is_stand_in) {
    return read_formula(reruns, finding.ask, text);
  }
  const AnswerForm form{kind_of(structure, finding), finding.expected.entries.size(),
                        structure.classes, problem.numbers};
  try {
    return attempt_with(searches != nullptr ? read_solutions(finding.given, form, *searches)
                                            : read_response(finding.given, form),
                        structure, finding);
  } catch (const Error& not_numbers) {
    if (form.kind == AnswerForm::Kind::Label) throw;
    FormulaAsk given;
    try {
      given = read_formula(reruns, finding.ask, text);
    } catch (const Error& error) {
      const bool has_letter = std::ranges::any_of(
          text, [](char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; });
      if (!has_letter) throw Error(not_numbers);
      throw Error(fmt::format("{} is not a number or a formula: {}", in_quotes(text), error.what()),
                  {}, error.kind == Error::Kind::UndefinedName ? not_numbers.hint : error.hint);
    }
    const bool is_constant = given.inputs.empty() && !given.names_computed_values;
    if (given.flaw == FormulaAsk::Flaw::Invalid && !has_names(given.ask.formula)) throw;
    const bool is_rounded = has_rounded_number(given.ask.formula, problem.numbers);
    if (given.flaw != FormulaAsk::Flaw::None || !(is_constant || is_rounded)) return given;
    const TestPoint own{problem};
    const std::optional<solution::Answer> value = values_at({&own, 1}, given.ask)[0];
    if (!value) throw;
    std::vector<Typed> entries = as_typed(*value);
    // Its rounding is taken to be too fine to matter, and is then widened to the printed digits.
    for (Typed& entry : entries) entry.unit = is_rounded ? 1e-12 * abs(entry.value) : 0;
    return attempt_with(std::move(entries), structure, finding);
  }
}

}  // namespace

Checker::Checker(const problem::Problem& problem, const std::vector<problem::Ask>& asks,
                 solution::Options options, Tolerance tolerance)
    : options_(solution::with_all_digits(solution::without_working(std::move(options)))),
      tolerance_(tolerance),
      asked_(asking(*problem.structure, asks)),
      reruns_(reruns_of({asked_, problem.numbers}, options_.threads)),
      asks_(asks.empty() ? reruns_.order().size() : asks.size()),
      solver_(asked_->has_letters() ? asked_ : reruns_.structure(), options_) {}

Findings Checker::mark(const problem::Problem& problem, const std::vector<std::string>& answers) {
  std::vector<solution::Answer> expected =
      solver_.solve(asked_->has_letters() ? problem::Problem{asked_, problem.numbers} : problem)
          .answers;
  std::vector<Submission::Item> items(expected.size());
  std::map<AskId, FormulaAsk> formulas;
  Findings findings;
  for (const AskId ask : reruns_.order()) {
    if (ask >= asks_) continue;
    items[ask].right = values_of(expected[ask]);
    Finding& finding = findings.emplace_back(
        Finding{ask, std::move(expected[ask]), std::string(trim(answers.at(ask)))});
    if (finding.given.empty() || (reruns_.plan().questions[ask].searches && mark_in_words(finding)))
      continue;
    try {
      std::variant<Attempt, FormulaAsk> read = read_answer(problem, reruns_, finding);
      if (auto* attempt = std::get_if<Attempt>(&read)) {
        finding.entries = items[ask].attempt.emplace(std::move(*attempt)).entries();
      } else {
        formulas.emplace(ask, std::get<FormulaAsk>(std::move(read)));
      }
    } catch (const Error& error) {
      finding.verdict = Verdict::Unreadable;
      // Only the problem's author can follow the hint on how to define a name.
      const bool has_hint = !error.hint.empty() && error.kind != Error::Kind::UndefinedName;
      finding.remark = has_hint ? fmt::format("{}; {}", error.what(), error.hint) : error.what();
    }
  }
  std::vector<TestPoint> points;
  if (!formulas.empty()) {
    points = asked_->has_letters() ? points_for_letters({asked_, problem.numbers})
                                   : points_near({reruns_.structure(), problem.numbers});
  }
  Submission submission(reruns_, points.empty() ? problem : points[0].problem, std::move(items));
  for (Finding& finding : findings) {
    if (const auto given = formulas.find(finding.ask); given != formulas.end()) {
      const std::vector<TestPoint> far =
          points_for_taylor({reruns_.structure(), problem.numbers}, reruns_.plan(), finding.ask);
      mark_formula(submission, far.empty() ? points : far, given->second, finding);
    } else {
      mark_number(submission, tolerance_, finding);
    }
  }
  return findings;
}

problem::Problem in_numbers(const problem::Problem& problem) {
  return problem.structure->has_letters() ? letters::StandIn(problem, 0).numeric : problem;
}

}  // namespace gradstep::check
