#include "generate/item.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "generate/gaps.hpp"
#include "generate/margins.hpp"

namespace gradstep::generate {
namespace {

using number::Real;
using solution::Answer;
using solution::Entry;

constexpr std::size_t options_for_a_gap = 4;

double largest_of(const std::vector<Entry>& entries) {
  double largest = 0;
  for (const Entry& entry : entries)
    largest = std::max(largest, std::abs(entry.number.approximate()));
  return largest;
}

/// Nobody would choose an option that is out of all scale with the answer.
std::vector<Option> plausible(std::vector<Option> slips, const std::vector<Entry>& right) {
  constexpr double most_times = 100;
  const double scale = largest_of(right) > 0 ? largest_of(right) : 1;
  std::erase_if(slips,
                [&](const Option& slip) { return largest_of(slip.entries) > most_times * scale; });
  return slips;
}

std::size_t same_entries(const std::vector<Entry>& one, const std::vector<Entry>& other) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    count += one[i].printed.text == other[i].printed.text ||
             (!one[i].is_label && compare(as_printed(one[i]), as_printed(other[i])) == 0);
  }
  return count;
}

/// Gives the asks of one structure their options, gaps and slips' values.
class WrongAnswers {
 public:
  WrongAnswers(const problem::Problem& problem, SlipPlans& plans, const ItemStyle& style,
               bool is_certified)
      : structure_(*problem.structure), style_(style) {
    if (!plans.trials)
      plans.trials.emplace(problem.structure, solution::Options{.in_full = style.site.has_value()});
    outcomes_ = plans.trials->run(problem);
    first_changed_.resize(outcomes_.size());
    if (is_certified && (style.choices > 0 || style.site)) round_otherwise(problem, plans);
  }

  /// In the order of the sheet. `ask` is its place in the structure.
  void add_to(Asked& asked, std::size_t ask, const std::string& letter, Random& random) {
    const std::vector<Entry>& entries = asked.answer.entries;
    std::vector<Option> slips;
    for (std::size_t i = 0; i < outcomes_.size(); ++i) {
      const check::SlipOutcome& outcome = outcomes_[i];
      if (outcome.answers[ask].shape != asked.answer.shape) continue;
      slips.push_back({outcome.answers[ask].entries, false, outcome.name, {outcome.explanation}});
      if (style_.slips) add_slip_value(asked, slips.back(), first_changed_[i], letter);
    }
    if (style_.choices == 0 && !style_.site) return;
    const std::vector<Real> margins = margins_of(entries, ask);
    if (style_.choices > 0) {
      asked.options = choose_options({entries, true}, margins, plausible(slips, entries),
                                     structure_, style_.choices, random);
      return;
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
      std::vector<Option> narrowed;
      narrowed.reserve(slips.size());
      for (const Option& slip : slips)
        narrowed.push_back({{slip.entries[i]}, false, slip.slip, slip.explanation});
      asked.gaps.push_back(gap_for(entries[i], margins[i], narrowed, random));
    }
  }

 private:
  /// The answers with `carry` the other way; none where that fails or the run is too long for
  /// paper.
  void round_otherwise(const problem::Problem& problem, SlipPlans& plans) {
    try {
      if (!plans.rounded_otherwise) {
        auto structure = std::make_shared<problem::Structure>(structure_);
        structure->carry = !structure->carry;
        plans.rounded_otherwise.emplace(structure,
                                        solution::Options{.working = false, .document = false});
      }
      solution::Solution solved = plans.rounded_otherwise->solve(problem);
      if (solved.certified) drifted_ = std::move(solved.answers);
    } catch (const Error&) {
      drifted_.clear();
    }
  }

  static void add_slip_value(Asked& asked, const Option& slip,
                             std::optional<std::string>& first_changed, const std::string& letter) {
    const std::size_t entries = slip.entries.size();
    const std::size_t right = same_entries(slip.entries, asked.answer.entries);
    if (right == entries) return;
    const auto is_known = [&](const SlipValue& known) {
      return same_entries(known.value.entries, slip.entries) == entries;
    };
    if (std::ranges::none_of(asked.slips, is_known))
      asked.slips.push_back({slip, right, first_changed});
    if (!first_changed) first_changed = letter;
  }

  std::vector<Real> margins_of(const std::vector<Entry>& entries, std::size_t ask) const {
    std::vector<Real> margins(entries.size());
    const bool has_drift = !drifted_.empty() && drifted_[ask].entries.size() == entries.size();
    for (std::size_t i = 0; i < entries.size() && !entries[i].is_label; ++i)
      margins[i] = honest_margin(entries[i], has_drift ? &drifted_[ask].entries[i] : nullptr,
                                 structure_.rounding);
    return margins;
  }

  Gap gap_for(const Entry& entry, const Real& margin, const std::vector<Option>& slips,
              Random& random) const {
    if (auto typed = typed_gap(entry, margin, slips, structure_.rounding, *style_.site))
      return std::move(*typed);
    const std::size_t count =
        entry.is_label ? std::min<std::size_t>(structure_.classes.size(), 10) : options_for_a_gap;
    return {.options = choose_options({{entry}, true}, {&margin, 1}, plausible(slips, {entry}),
                                      structure_, count, random)};
  }

  const problem::Structure& structure_;
  const ItemStyle& style_;
  std::vector<Answer> drifted_;
  std::vector<check::SlipOutcome> outcomes_;
  std::vector<std::optional<std::string>> first_changed_;  ///< By outcome: the part's letter.
};

solve::PartSolver& planned(std::optional<solve::PartSolver>& solver, const Variant& variant,
                           const ItemStyle& style, solution::Options options) {
  options.fractions = style.printing.fractions;
  options.certify = style.printing.certify;
  options.all_digits = true;
  if (!solver) solver.emplace(variant.plans->structure, std::move(options));
  return *solver;
}

/// A student who is marked on digits must be told how many to give.
void state_digits(Item& item, const problem::Structure& structure) {
  bool is_rounded = false;
  for (const Part& part : item.parts) {
    for (const Asked& asked : part.asks)
      is_rounded =
          is_rounded || (!asked.answer.entries.empty() && !asked.answer.entries[0].is_label);
  }
  if (structure.rounding.kind != number::Rounding::Kind::Automatic || structure.carry ||
      structure.architecture || !is_rounded)
    return;
  item.statement.emplace_back(document::Paragraph{
      {"Give your answers to 4 decimal places, or to 4 significant digits if that is more."}});
}

void require_few_numbers(const Item& item) {
  std::size_t entries = 0;
  for (const Part& part : item.parts) {
    for (const Asked& asked : part.asks) {
      entries += asked.answer.entries.size();
      if (asked.answer.entries.empty() && asked.answer.formula) {
        throw Error(fmt::format("{} is a formula, and a quiz or multiple choice takes numbers",
                                asked.answer.ask));
      }
    }
  }
  if (entries <= max_gaps) return;
  throw Error(
      fmt::format("the answers hold {} numbers, and a quiz or multiple choice takes at most {}",
                  entries, max_gaps),
      {}, "ask for less, as with `ask` \"W1[1,2]\"");
}

}  // namespace

double Item::points() const {
  double total = 0;
  for (const Part& part : parts) total += part.points;
  return total;
}

Item make_item(const Variant& variant, const ItemStyle& style, Random random) {
  Plans& plans = *variant.plans;
  solve::PosedProblem posed = planned(plans.question, variant, style,
                                      {.working = false, .document = false, .question = true})
                                  .pose(variant.problem);
  const problem::Wording* wording = plans.structure->wording.get();
  Item item{posed.title, std::move(posed.statement), {}, wording && !wording->parts.empty()};
  for (solve::PosedPart& from : posed.parts) {
    Part& part = item.parts.emplace_back(Part{static_cast<const solve::PartWording&>(from)});
    for (solve::PosedAsk& ask : from.asks) part.asks.push_back({std::move(ask)});
  }
  if (style.key != Key::None) {
    item.key = planned(plans.key, variant, style,
                       {.working = style.key == Key::Worked, .letters = true, .in_full = false})
                   .solve(variant.problem)
                   .document;
  }
  if (style.choices == 0 && !style.printing.fractions) state_digits(item, *plans.structure);
  if (style.choices > 0 || style.site) {
    require_few_numbers(item);
  } else if (!style.slips) {
    return item;
  }
  std::map<const problem::Structure*, WrongAnswers> wrong;
  for (Part& part : item.parts) {
    for (std::size_t i = 0; i < part.asks.size(); ++i) {
      if (part.asks[i].answer.entries.empty()) continue;
      const problem::Structure* structure = part.structure.get();
      if (!wrong.contains(structure)) {
        wrong.try_emplace(structure, problem::Problem{part.structure, variant.problem.numbers},
                          plans.slips[structure], style, posed.certified);
      }
      // Each part has draws of its own, so that dropping one leaves the others' options alone.
      Random own =
          random.branch_by(part.asks[i].answer.ask).branch(structure != plans.structure.get());
      wrong.at(structure).add_to(part.asks[i], part.first_ask + i, part.letter,
                                 item.has_points ? own : random);
    }
  }
  return item;
}

}  // namespace gradstep::generate
