#include "check/contrast.hpp"

#include <algorithm>
#include <cmath>

#include "formula/print.hpp"

namespace gradstep::check {
namespace {

using solution::Line;
using solution::Solution;

/// The working of one ask under some edits; empty where that fails.
Solution worked(const Checker& checker, const Finding& finding, plan::Edits edits,
                std::vector<number::Real> numbers) {
  const std::shared_ptr<const problem::Structure>& structure = checker.reruns().structure();
  const number::Rounding rounding = rounding_to_show(*structure, finding);
  edits.push_back({.structure = [&](problem::Structure& shown) {
    shown.asks = {shown.asks[finding.ask]};
    shown.rounding = rounding;
  }});
  solution::Options options = checker.options();
  options.working = options.lines = true;
  options.edits = std::move(edits);
  if (checker.reruns().affords_pairs()) options.detail = solution::Detail::Full;
  try {
    return solution::Solver(structure, options).solve({structure, std::move(numbers)});
  } catch (const Error&) {
    return {};
  }
}

/// The line that works out the answer's first wrong entry, or null.
const Line* own_line(const Checker& checker, const Finding& finding, const Solution& solution) {
  const std::size_t entry = finding.wrong_entries.empty() ? 0 : finding.wrong_entries[0];
  if (solution.answers.empty() || entry >= solution.answers[0].entries.size()) return nullptr;
  const std::optional<plan::Origin>& origin = checker.reruns().origin(finding.ask);
  const std::string& name = origin ? checker.reruns().plan().graph.equations[origin->equation].name
                                   : finding.expected.ask;
  const auto found = std::find_if(solution.lines.rbegin(), solution.lines.rend(), [&](auto& line) {
    return line.name.starts_with(name) &&
           line.text == solution.answers[0].entries[entry].printed.text;
  });
  return found == solution.lines.rend() ? nullptr : &*found;
}

solution::Facts labelled(const char* label, const Line& line) {
  solution::Calculation calculation{line.symbol};
  const std::string numbers = formula::print(line.substitution);
  if (formula::print(line.formula) != numbers) calculation.terms.push_back({line.formula});
  if (numbers != line.text) calculation.terms.push_back({line.substitution, line.exact});
  calculation.terms.push_back({formula::numeral(line.text), line.exact});
  return {label, {std::move(calculation)}};
}

/// The first line whose result the slip changes, and that line without the slip.
std::pair<const Line*, const Line*> parting(const Solution& slipped, const Solution& sound) {
  for (const Line& line : slipped.lines) {
    const auto same = std::ranges::find_if(sound.lines, [&](const Line& other) {
      return other.step == line.step && other.name == line.name;
    });
    if (same != sound.lines.end() && same->text != line.text) return {&line, &*same};
  }
  return {};
}

}  // namespace

number::Rounding rounding_to_show(const problem::Structure& structure, const Finding& finding) {
  if (structure.carry || finding.wrong_entries.empty()) return structure.rounding;
  const Typed& typed = finding.entries[finding.wrong_entries[0]];
  const number::Printed& right = finding.expected.entries[finding.wrong_entries[0]].printed;
  if (typed.unit == 0 || right.exact || right.text.find('/') != std::string::npos) {
    return structure.rounding;
  }
  const Figure unit = number::last_place(right.text).approximate();
  if (typed.unit > unit / 2 || std::abs(typed.value - figure_of(right.text)) > 2 * unit) {
    return structure.rounding;
  }
  constexpr int most_digits = 12;
  return {number::Rounding::Kind::Significant, std::clamp(typed.digits, 1, most_digits)};
}

Contrast contrast(const Checker& checker, const problem::Problem& problem, const Finding& finding) {
  const Reruns& reruns = checker.reruns();
  if (!reruns.affords_repeats()) return {};
  const Solution right = worked(checker, finding, {}, problem.numbers);
  const Line* right_line = own_line(checker, finding, right);
  Contrast found{right_line != nullptr ? right_line->section : ""};
  if (const std::optional<Retracing>& run = finding.retracing) {
    const Solution theirs =
        worked(checker, finding, reruns.edits(run->first, run->second), run->numbers);
    const Line* their_line = own_line(checker, finding, theirs);
    if (finding.verdict == Verdict::Mistake) {
      const Solution sound = worked(checker, finding, reruns.edits(), run->numbers);
      const auto [slipped, mended] = parting(theirs, sound);
      if (slipped != nullptr) found.stage = slipped->section;
      if (slipped != nullptr && slipped != their_line) {
        found.lines = {labelled("Likely", *slipped), labelled("Right", *mended)};
      }
    }
    if (their_line != nullptr) found.lines.emplace_back(labelled("Likely", *their_line));
  }
  if (right_line != nullptr) found.lines.emplace_back(labelled("Right", *right_line));
  return found;
}

}  // namespace gradstep::check
