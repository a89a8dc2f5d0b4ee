#include "marking/problem_marker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "marking/cell_text.hpp"
#include "solution/entries.hpp"

namespace gradstep::marking {
namespace {

using check::Finding;
using check::Verdict;

/// What a student gave for one ask: all of it in `text`, or some of its `entries`.
struct Given {
  std::string text;
  std::map<std::size_t, std::string> entries;
  std::string unreadable;  ///< Why it cannot even be handed to the checker.
  std::optional<std::size_t> option;
};

/// Whether a typed number is this entry, as far as its digits go.
bool is_near(const std::string& typed, const solution::Entry& entry) {
  const std::optional<std::string> decimal = as_decimal(typed);
  if (!decimal || entry.is_label) return typed == entry.printed.text;
  const double value = points_in(*decimal).value_or(NAN);
  const double unit = std::pow(10.0, static_cast<double>(number::places_of(*decimal).last));
  const double right = entry.number.approximate();
  return *decimal == entry.printed.text ||
         std::abs(value - right) <= std::min(unit / 2, std::abs(right) / 500);
}

class ProblemMarker {
 public:
  ProblemMarker(const Marks& marks, ProblemVersions& versions, std::size_t problem, Paper& paper)
      : scheme_(marks.scheme),
        credits_(marks.record.credits),
        decimal_commas_(marks.sheet.has_decimal_commas),
        versions_(versions),
        problem_(problem),
        paper_(paper) {}

  std::vector<std::pair<std::size_t, std::size_t>> mark() {
    for (const std::size_t part : scheme_.posed_parts(problem_)) {
      if (scheme_.parts[part].is_by_hand()) paper_.parts[part].doubt = "no points were given";
    }
    for (const Cell& cell : paper_.student->cells) {
      if (cell.place.problem == problem_) take(cell);
    }
    if (given_.empty() && (versions_.count() == 1 || !paper_.student->version.empty()))
      given_[own_version()];
    for (auto& [version, answers] : given_) mark_version(version, answers);
    return std::move(order_);
  }

 private:
  std::size_t checked(std::size_t version, const std::string& typed) const {
    if (version >= 1 && version <= versions_.count()) return version;
    throw Error(fmt::format("the version is {}, and there {} {}",
                            typed.empty() ? "blank" : in_quotes(typed),
                            versions_.count() == 1 ? "is only" : "are", versions_.count()));
  }

  std::size_t own_version() const {
    const std::string& typed = paper_.student->version;
    return typed.empty() && versions_.count() == 1 ? 1 : checked(version_in(typed), typed);
  }

  std::size_t version_of(const Cell& cell) {
    if (cell.place.version > 0)
      return checked(cell.place.version, std::to_string(cell.place.version));
    if (!paper_.student->version.empty() || cell.right_answer.empty() || versions_.count() == 1)
      return own_version();
    std::vector<std::string> keys = cloze_gaps(cell.right_answer);
    if (keys.empty()) keys = {cell.right_answer};
    for (std::size_t version = 1; version <= versions_.count(); ++version) {
      if (has_keys(version, asks_at(cell.place), keys)) return version;
    }
    throw Error(fmt::format("no version has the answer {}", in_quotes(cell.right_answer)));
  }

  bool has_keys(std::size_t version, const std::vector<std::size_t>& asks,
                std::span<const std::string> keys) {
    for (const std::size_t ask : asks) {
      const solution::Answer& answer = versions_.right(version).at(ask).answer;
      for (const solution::Entry& entry : answer.entries) {
        if (keys.empty() || !is_near(as_typed_alone(keys[0], answer, 1, decimal_commas_), entry))
          return false;
        keys = keys.subspan(1);
      }
    }
    return keys.empty();
  }

  std::vector<std::size_t> asks_at(const Place& place) const {
    if (place.kind == Place::Kind::Part) return scheme_.parts[place.index].asks;
    if (place.kind == Place::Kind::Ask || place.kind == Place::Kind::Entry) return {place.index};
    return scheme_.posed_asks(problem_);
  }

  void take(const Cell& cell) {
    const Place& place = cell.place;
    if (place.kind == Place::Kind::Part && scheme_.parts[place.index].is_by_hand())
      return take_points(place.index, cell.text);
    // In a quiz, a blank may be a question that the student never drew.
    const bool may_be_undrawn = place.kind == Place::Kind::Gap ||
                                (place.kind == Place::Kind::Problem && place.version == 0 &&
                                 paper_.student->version.empty() && cell.right_answer.empty());
    if (cell.text.empty() && may_be_undrawn) return;
    const std::size_t version = version_of(cell);
    const RightAnswers& right = versions_.right(version);
    std::map<std::size_t, Given>& given = given_[version];
    const std::vector<std::size_t> asks = asks_at(place);
    if (place.kind == Place::Kind::Entry) return take_entry(cell, right.at(place.index), given);

    // A quiz has a gap for each entry, or one for each ask in multiple choice.
    std::vector<std::pair<std::size_t, std::optional<std::size_t>>> gaps;
    std::vector<const solution::Answer*> answers;
    for (const std::size_t ask : asks) {
      answers.push_back(&right.at(ask).answer);
      const std::size_t entries = answers.back()->entries.size();
      if (entries <= 1 || right.at(ask).options != nullptr) gaps.emplace_back(ask, std::nullopt);
      for (std::size_t i = 0; entries > 1 && right.at(ask).options == nullptr && i < entries; ++i)
        gaps.emplace_back(ask, i);
    }
    const auto fill_gap = [&](std::size_t gap, const std::string& text) {
      Given& target = given[gaps.at(gap).first];
      (gaps[gap].second ? target.entries[*gaps[gap].second] : target.text) = text;
    };
    if (place.kind == Place::Kind::Gap) {
      if (place.index >= gaps.size()) throw Error("the quiz asks for more than this exam does");
      return fill_gap(place.index, cell.text);
    }
    const std::vector<std::string> cloze = cloze_gaps(cell.text);
    if (!cloze.empty() && cloze.size() == gaps.size()) {
      for (std::size_t i = 0; i < cloze.size(); ++i) fill_gap(i, cloze[i]);
      return;
    }
    const auto texts = cloze.empty() ? split_among(cell.text, answers, decimal_commas_) : cloze;
    for (std::size_t i = 0; i < asks.size(); ++i) {
      const bool fits = texts && texts->size() == asks.size();
      given[asks[i]].text = fits ? (*texts)[i] : cell.text;
      if (!fits) given[asks[i]].unreadable = "it is no list of " + count_of(asks.size(), "answer");
    }
  }

  static void take_entry(const Cell& cell, const RightAnswer& right,
                         std::map<std::size_t, Given>& given) {
    for (std::size_t i = 0; i < right.answer.entries.size(); ++i) {
      if (solution::index_of(right.answer.shape, i) != cell.place.entry) continue;
      given[cell.place.index].entries[i] = cell.text;
      return;
    }
    throw Error(fmt::format("{} has no entry {}", right.answer.ask, cell.place.entry));
  }

  void take_points(std::size_t part, const std::string& text) {
    PartMark& mark = paper_.parts[part];
    mark.typed = text;
    if (text.empty() || text.starts_with("--")) return;
    const double most = scheme_.parts[part].points;
    const std::optional<double> points = points_in(text);
    const bool is_valid = points && *points >= 0 && *points <= most;
    mark.hand_points = is_valid ? *points : 0;
    mark.doubt = is_valid ? "" : fmt::format("this is no number of points from 0 to {:g}", most);
  }

  /// The checker takes whole answers, so right values stand in for the entries that are missing.
  std::string text_for_checker(Given& given, const RightAnswer& right) const {
    const solution::Answer& answer = right.answer;
    std::erase_if(given.entries, [](const auto& entry) { return entry.second.empty(); });
    if (!given.entries.empty()) {
      given.text = solution::nested(answer.shape, [&](std::size_t i) {
        return given.entries.contains(i) ? given.entries.at(i) : "?";
      });
      std::vector<std::string> entries;
      for (std::size_t i = 0; i < answer.entries.size(); ++i) {
        entries.push_back(given.entries.contains(i)
                              ? as_typed_alone(given.entries.at(i), answer, 1, decimal_commas_)
                              : answer.entries[i].printed.text);
      }
      return fmt::format("[{}]", fmt::join(entries, "; "));
    }
    if (right.options != nullptr && (given.option = option_in(trim(given.text)))) {
      if (*given.option < right.options->values.size()) return right.options->values[*given.option];
      given.unreadable = "there is no such option";
    }
    if (!given.unreadable.empty()) return {};
    return as_typed_alone(given.text, answer, answer.entries.size(), decimal_commas_);
  }

  void mark_version(std::size_t version, std::map<std::size_t, Given>& answers) {
    const RightAnswers& right = versions_.right(version);
    std::map<std::size_t, std::string> texts;
    for (auto& [ask, given] : answers) texts[ask] = text_for_checker(given, right.at(ask));
    for (Finding& finding : versions_.check(version, texts)) {
      const std::size_t ask = finding.ask;
      if (!answers.contains(ask) && is_given_elsewhere(ask, version)) continue;
      const Given given = answers.contains(ask) ? answers.at(ask) : Given();
      const std::size_t part = scheme_.asks[ask].part;
      std::vector<MarkedAnswer>& marked = paper_.parts[part].answers;
      order_.emplace_back(part, marked.size());
      MarkedAnswer& answer = marked.emplace_back(
          MarkedAnswer{std::move(finding), version, std::string(trim(given.text)), &right.at(ask)});
      correct_verdict(answer, given);
      answer.points = scheme_.points_of_ask(ask) * share_of(answer, given);
      answer.doubt = doubt_about(answer, given);
      hide_stand_ins(answer, given);
    }
  }

  /// An ask that is blank in every version shows once, with the first.
  bool is_given_elsewhere(std::size_t ask, std::size_t version) const {
    return version != given_.begin()->first || std::ranges::any_of(given_, [&](const auto& other) {
             return other.second.contains(ask);
           });
  }

  void correct_verdict(MarkedAnswer& answer, const Given& given) {
    Finding& finding = answer.finding;
    if (!given.unreadable.empty()) {
      finding.verdict = Verdict::Unreadable;
      finding.given = answer.typed;
      finding.remark = given.unreadable;
    } else if (given.option && *given.option == answer.right->options->right) {
      finding.verdict = Verdict::Correct;
    } else if (given.option && check::is_accepted(finding.verdict)) {
      finding.verdict = Verdict::Wrong;
      finding.remark.clear();
    }
    // The checker charges a slip once in a calculation; a part that sets values is another one.
    const std::vector<const check::Slip*> slips = slips_of(finding);
    const auto is_charged = [&](const check::Slip* slip) { return charged_.contains(slip); };
    if (finding.verdict != Verdict::Mistake) return;
    if (scheme_.parts[scheme_.asks[finding.ask].part].changed &&
        std::ranges::all_of(slips, is_charged)) {
      finding.verdict = Verdict::FollowThrough;
      finding.repeats_slip = true;
      finding.built_on = {charged_.at(slips[0])};
    }
    for (const check::Slip* slip : slips) charged_.emplace(slip, finding.expected.ask);
  }

  double credit_for(const Finding& finding) const {
    if (check::is_accepted(finding.verdict)) return 1;
    if (finding.verdict == Verdict::FollowThrough) return credits_.follow_through;
    if (finding.is_too_short) return credits_.too_few_digits;
    if (finding.verdict != Verdict::Mistake) return 0;
    double credit = 1;
    for (const check::Slip* slip : slips_of(finding)) credit *= credits_.of_slip(slip->name);
    return credit;
  }

  double share_of(const MarkedAnswer& answer, const Given& given) const {
    const Finding& finding = answer.finding;
    const double credit = credit_for(finding);
    const std::size_t entries = finding.expected.entries.size();
    const std::size_t count = given.entries.empty() ? entries : given.entries.size();
    const bool by_entry = entries > 1 && finding.entries.size() == entries && !given.option &&
                          (scheme_.has_points || count < entries);
    if (!by_entry) return credit;
    const auto is_given = [&](std::size_t i) {
      return count == entries || given.entries.contains(i);
    };
    const auto wrong =
        static_cast<std::size_t>(std::ranges::count_if(finding.wrong_entries, is_given));
    // With no entry to blame, the fault lies in the answer as a whole.
    return generate::share_by_entry(wrong == 0 ? 0 : count - wrong, count, credit) *
           static_cast<double>(count) / static_cast<double>(entries);
  }

  std::string doubt_about(const MarkedAnswer& answer, const Given& given) {
    constexpr std::size_t most_named = 3;
    const Finding& finding = answer.finding;
    if (finding.verdict == Verdict::Unreadable) return "unreadable: " + finding.remark;
    if (!check::is_own_fault(finding.verdict) || given.option) return {};
    if (finding.is_too_short) return "too few digits to tell";
    std::vector<std::string> others;
    // A value that a slip explains is likelier to be that slip than another version's answer.
    for (std::size_t version = 1;
         finding.verdict == Verdict::Wrong && scheme_.has_points && version <= versions_.count();
         ++version) {
      const auto fits = [](const check::Typed& typed, const solution::Entry& entry) {
        return is_near(typed.text, entry);
      };
      if (version != answer.version && !finding.entries.empty() &&
          std::ranges::equal(finding.entries,
                             versions_.right(version).at(finding.ask).answer.entries, fits))
        others.push_back(std::to_string(version));
    }
    if (!others.empty()) return "right for version " + list_few(others, most_named);
    return finding.verdict == Verdict::Wrong ? "unexplained" : "";
  }

  /// Reports must not show the values that stood in for missing entries as the student's.
  void hide_stand_ins(MarkedAnswer& answer, const Given& given) const {
    Finding& finding = answer.finding;
    if (given.entries.empty() || given.entries.size() == finding.expected.entries.size()) return;
    finding.entries.clear();
    finding.given = answer.typed;
    if (given_.size() > 1 || !check::is_accepted(finding.verdict)) return;
    finding.verdict = Verdict::Wrong;
    finding.remark = "The entries that you gave are right, but some are missing.";
  }

  const Scheme& scheme_;
  const generate::Credits& credits_;
  const bool decimal_commas_;
  ProblemVersions& versions_;
  const std::size_t problem_;
  Paper& paper_;
  std::map<std::size_t, std::map<std::size_t, Given>> given_;  ///< By version and ask.
  std::map<const check::Slip*, std::string> charged_;          ///< With the ask where it was.
  std::vector<std::pair<std::size_t, std::size_t>> order_;
};

}  // namespace

ProblemMark mark_problem(const Marks& marks, ProblemVersions& versions, std::size_t problem,
                         Paper& paper) {
  if (!paper.fault.empty()) return {};
  try {
    return {ProblemMarker(marks, versions, problem, paper).mark()};
  } catch (const Error& error) {
    return {{}, error.what()};
  }
}

}  // namespace gradstep::marking
