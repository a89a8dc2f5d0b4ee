#include "check/contrast.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/grouped.hpp"
#include "formula/print.hpp"

namespace gradstep::check {
namespace {

using solution::Line;
using solution::Solution;

document::Facts labelled(const char* label, const Line& line) {
  document::Calculation calculation{line.symbol};
  const std::string numbers = formula::print(line.substitution);
  if (formula::print(line.formula) != numbers) calculation.terms.push_back({line.formula});
  if (numbers != line.text) calculation.terms.push_back({line.substitution, line.exact});
  calculation.terms.push_back({formula::numeral(line.text), line.exact});
  return {label, {std::move(calculation)}};
}

class ContrastBuilder {
 public:
  ContrastBuilder(const Checker& checker, const problem::Problem& problem,
                  std::span<const Finding> findings)
      : checker_(checker), reruns_(checker.reruns()), problem_(problem), findings_(findings) {}

  std::vector<Contrast> contrasts() {
    const std::vector<std::optional<Line>> right = own_lines(false);
    const std::vector<std::optional<Line>> likely = own_lines(true);
    std::vector<Contrast> all(findings_.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (const std::optional<Line>& line = right[i]) all[i].stage = line->section;
      if (findings_[i].verdict == Verdict::Mistake) add_slip(findings_[i], likely[i], all[i]);
      if (const std::optional<Line>& line = likely[i])
        all[i].lines.emplace_back(labelled("Likely", *line));
      if (const std::optional<Line>& line = right[i])
        all[i].lines.emplace_back(labelled("Right", *line));
    }
    return all;
  }

 private:
  number::Rounding rounding(const Finding& finding) const {
    return rounding_to_show(*reruns_.structure(), finding);
  }

  /// The working of some findings' asks, along a scenario or else as stated; empty where that
  /// fails.
  Solution worked(const std::vector<const Finding*>& shown, const Reconstruction* run,
                  solution::Extent extent) const {
    solution::Options options = checker_.options();
    options.working = options.lines = true;
    options.in_full = false;
    options.extent = extent;
    if (reruns_.affords_full_working()) options.detail = solution::Detail::Full;
    if (run != nullptr) options.edits = reruns_.edits(run->scenario.first, run->scenario.second);
    options.edits.push_back({.structure = [&](problem::Structure& structure) {
      const std::vector<problem::Ask> all = std::exchange(structure.asks, {});
      for (const Finding* finding : shown) structure.asks.push_back(all[finding->ask]);
      structure.rounding = rounding(*shown[0]);
    }});
    try {
      return solve::Solver(reruns_.structure(), options)
          .solve({reruns_.structure(), run != nullptr ? run->numbers : problem_.numbers});
    } catch (const Error&) {
      return {};
    }
  }

  /// The line that works out the first wrong entry of a finding's answer.
  std::optional<Line> own_line(const Finding& finding, const solution::Answer& answer,
                               const std::vector<Line>& lines) const {
    const std::size_t entry = finding.wrong_entries.empty() ? 0 : finding.wrong_entries[0];
    if (entry >= answer.entries.size()) return std::nullopt;
    const std::optional<plan::Origin>& origin = reruns_.origin(finding.ask);
    const std::string& name =
        origin ? reruns_.plan().graph.equations[origin->equation].name : finding.expected.ask;
    const auto found = std::ranges::find_if(lines, [&](const Line& line) {
      return line.equation == name && line.text == answer.entries[entry].printed.text &&
             (!origin || line.entry == origin->entries[entry] %
                                           reruns_.plan().graph.value_of(origin->equation).size());
    });
    return found == lines.end() ? std::nullopt : std::optional(*found);
  }

  /// Each finding's own line, as the student likely had it or else as it should be. Findings that
  /// share their digits and their scenario share one run.
  std::vector<std::optional<Line>> own_lines(bool as_likely) const {
    const auto scenario = [&](const Finding* finding) {
      return as_likely && finding->reconstruction ? &*finding->reconstruction : nullptr;
    };
    std::vector<const Finding*> wanted;
    for (const Finding& finding : findings_) {
      if (is_own_fault(finding.verdict) && (!as_likely || finding.reconstruction))
        wanted.push_back(&finding);
    }
    const auto are_alike = [&](const Finding* a, const Finding* b) {
      return rounding(*a) == rounding(*b) &&
             (!as_likely || scenario(a)->scenario == scenario(b)->scenario);
    };
    std::vector<std::optional<Line>> lines(findings_.size());
    for (const std::vector<const Finding*>& group : grouped(wanted, are_alike)) {
      const Solution solved = worked(group, scenario(group[0]), solution::Extent::AnswerLines);
      for (std::size_t i = 0; i < solved.answers.size(); ++i) {
        lines[group[i] - findings_.data()] = own_line(*group[i], solved.answers[i], solved.lines);
      }
    }
    return lines;
  }

  /// Adds the first line whose result the slip changes, with and without the slip.
  void add_slip(const Finding& finding, const std::optional<Line>& own, Contrast& contrast) {
    if (!finding.reconstruction) return;
    Reconstruction run = *finding.reconstruction;
    const auto [stage, is_new] = stages_.try_emplace({run.scenario.first, run.scenario.second});
    if (!stage->second.empty()) contrast.stage = stage->second;
    if (!is_new) return;
    const Solution slipped = worked({&finding}, &run, solution::Extent::FirstSteps);
    run.scenario.first = run.scenario.second = no_mistake;
    const Solution sound = worked({&finding}, &run, solution::Extent::FirstSteps);
    for (const Line& line : slipped.lines) {
      const auto is_this = [&](const Line& other) {
        return other.step == line.step && other.name == line.name;
      };
      const auto mended = std::ranges::find_if(sound.lines, is_this);
      if (mended == sound.lines.end() || mended->text == line.text) continue;
      contrast.stage = stage->second = line.section;
      if (!own || !is_this(*own))
        contrast.lines = {labelled("Likely", line), labelled("Right", *mended)};
      return;
    }
  }

  const Checker& checker_;
  const Reruns& reruns_;
  const problem::Problem& problem_;
  std::span<const Finding> findings_;
  /// Where each slip or pair that has been shown was made.
  std::map<std::pair<MistakeId, MistakeId>, std::string> stages_;
};

}  // namespace

number::Rounding rounding_to_show(const problem::Structure& structure, const Finding& finding) {
  if (structure.carry || finding.wrong_entries.empty()) return structure.rounding;
  const Typed& typed = finding.entries[finding.wrong_entries[0]];
  const number::Printed& right = finding.expected.entries[finding.wrong_entries[0]].printed;
  const WideFloat unit = last_unit(right);
  if (typed.unit == 0 || right.exact || typed.unit > unit / 2 ||
      abs(typed.value - WideFloat::parse(right.text)) > 2 * unit) {
    return structure.rounding;
  }
  constexpr int most_digits = 12;
  return {number::Rounding::Kind::Significant, std::clamp(typed.digits, 1, most_digits)};
}

std::vector<Contrast> contrasts(const Checker& checker, const problem::Problem& problem,
                                std::span<const Finding> findings) {
  if (!checker.reruns().affords_repeats() || problem.structure->has_letters())
    return std::vector<Contrast>(findings.size());
  return ContrastBuilder(checker, problem, findings).contrasts();
}

}  // namespace gradstep::check
