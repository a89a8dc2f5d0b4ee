#include "generate/item.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "generate/margins.hpp"

namespace gradstep::generate {
namespace {

using number::Real;
using solution::Answer;
using solution::Entry;

constexpr std::size_t options_for_a_gap = 4;

/// The answers with `carry` the other way; none where that fails or the run is too long for paper.
std::vector<Answer> rounded_otherwise(const Variant& variant) {
  Plans& plans = *variant.plans;
  try {
    if (!plans.rounded_otherwise) {
      auto structure = std::make_shared<problem::Structure>(*plans.structure);
      structure->carry = !structure->carry;
      plans.rounded_otherwise.emplace(structure,
                                      solution::Options{.working = false, .document = false});
    }
    solution::Solution solved = plans.rounded_otherwise->solve(variant.problem);
    if (solved.certified) return std::move(solved.answers);
  } catch (const Error&) {
    return {};
  }
  return {};
}

/// Gives the parts of one variant their options or gaps.
class Marker {
 public:
  Marker(const Variant& variant, const ItemStyle& style, Random random, bool is_certified)
      : structure_(*variant.plans->structure),
        style_(style),
        random_(random),
        drifted_(is_certified ? rounded_otherwise(variant) : std::vector<Answer>()) {
    std::optional<check::SlipTrials>& trials = variant.plans->all_slips;
    if (!trials) trials.emplace(variant.plans->structure, solution::Options{});
    outcomes_ = trials->run(variant.problem);
  }

  void mark(Part& part, std::size_t ask) {
    const std::vector<Entry>& entries = part.answer.entries;
    if (entries.empty()) return;
    const std::vector<Real> margins = margins_of(entries, ask);
    std::vector<Option> slips;
    for (const check::SlipOutcome& outcome : outcomes_) {
      if (outcome.answers[ask].shape != part.answer.shape) continue;
      slips.push_back({outcome.answers[ask].entries, false, outcome.name, {outcome.explanation}});
    }
    if (style_.choices > 0) {
      part.options =
          choose_options({entries, true}, margins, slips, structure_, style_.choices, random_);
      return;
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
      std::vector<Option> narrowed;
      narrowed.reserve(slips.size());
      for (const Option& slip : slips)
        narrowed.push_back({{slip.entries[i]}, false, slip.slip, slip.explanation});
      part.gaps.push_back(gap_for(entries[i], margins[i], narrowed));
    }
  }

 private:
  std::vector<Real> margins_of(const std::vector<Entry>& entries, std::size_t ask) const {
    std::vector<Real> margins(entries.size());
    const bool has_drift = !drifted_.empty() && drifted_[ask].entries.size() == entries.size();
    for (std::size_t i = 0; i < entries.size() && !entries[i].is_label; ++i)
      margins[i] = honest_margin(entries[i], has_drift ? &drifted_[ask].entries[i] : nullptr,
                                 structure_.rounding);
    return margins;
  }

  bool can_be_typed(const Entry& entry) const {
    if (entry.is_label) return false;
    const Real value = as_printed(entry);
    const double size = std::abs(value.approximate());
    return compare(value, Real()) == 0 || (size >= style_.smallest_typed && std::isfinite(size));
  }

  Gap gap_for(const Entry& entry, const Real& margin, std::span<const Option> slips) {
    if (!can_be_typed(entry)) {
      const std::size_t count =
          entry.is_label ? std::min<std::size_t>(structure_.classes.size(), 10) : options_for_a_gap;
      return {.options =
                  choose_options({{entry}, true}, {&margin, 1}, slips, structure_, count, random_)};
    }
    std::vector<const Entry*> wrong;
    for (const Option& slip : slips) wrong.push_back(slip.entries.data());
    Gap gap{{as_printed(entry), tolerance_for(entry, margin, wrong, structure_.rounding)}};
    for (const Option& slip : slips) {
      const Entry& given = slip.entries[0];
      const auto covers = [&](const Target& target) {
        return compare(distance(target.value, as_printed(given)), target.tolerance) <= 0;
      };
      if (!can_be_typed(given) || covers(gap.right) || std::ranges::any_of(gap.slips, covers))
        continue;
      gap.slips.push_back({as_printed(given), honest_margin(given, nullptr, structure_.rounding),
                           slip.explanation});
    }
    return gap;
  }

  const problem::Structure& structure_;
  const ItemStyle& style_;
  Random random_;
  std::vector<Answer> drifted_;
  std::vector<check::SlipOutcome> outcomes_;
};

solution::Solution solve_with(std::optional<solve::Solver>& solver, const Variant& variant,
                              const ItemStyle& style, solution::Options options) {
  options.fractions = style.printing.fractions;
  options.certify = style.printing.certify;
  options.all_digits = true;
  if (!solver) solver.emplace(variant.plans->structure, std::move(options));
  return solver->solve(variant.problem);
}

/// A student who is marked on digits must be told how many to give.
void state_digits(Item& item, const problem::Structure& structure) {
  const auto is_rounded = [](const Part& part) {
    return std::ranges::any_of(part.answer.entries,
                               [](const Entry& entry) { return !entry.is_label; });
  };
  if (structure.rounding.kind != number::Rounding::Kind::Automatic || structure.carry ||
      structure.architecture || std::ranges::none_of(item.parts, is_rounded))
    return;
  item.question.at(document::Section::Id::Statement)
      .blocks.emplace_back(document::Paragraph{
          {"Give your answers to 4 decimal places, or to 4 significant digits if that is more."}});
}

}  // namespace

Item make_item(const Variant& variant, const ItemStyle& style, Random random) {
  Plans& plans = *variant.plans;
  solution::Solution asked = solve_with(plans.question, variant, style,
                                        {.working = false, .document = false, .question = true});
  Item item{std::move(asked.question)};
  std::size_t entries = 0;
  for (std::size_t i = 0; i < asked.answers.size(); ++i) {
    entries += asked.answers[i].entries.size();
    item.parts.push_back({std::move(asked.answers[i]), std::move(asked.ask_wordings[i])});
  }
  if (style.key != Key::None)
    item.key =
        solve_with(plans.key, variant, style, {.working = style.key == Key::Worked}).document;
  if (style.choices == 0 && !style.printing.fractions) state_digits(item, *plans.structure);
  if (style.choices == 0 && !style.gaps) return item;
  if (entries > max_gaps) {
    throw Error(
        fmt::format("the answers hold {} numbers, and a quiz or multiple choice takes at most {}",
                    entries, max_gaps),
        {}, "ask for less, as with `ask` \"W1[1,2]\"");
  }
  Marker marker(variant, style, random, asked.certified);
  for (std::size_t i = 0; i < item.parts.size(); ++i) marker.mark(item.parts[i], i);
  return item;
}

}  // namespace gradstep::generate
