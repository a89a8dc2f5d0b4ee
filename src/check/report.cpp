#include "check/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "check/contrast.hpp"
#include "number/certify.hpp"
#include "solution/entries.hpp"
#include "solution/values.hpp"

namespace gradstep::check {
namespace {

using document::Paragraph;
using document::Prose;
using document::Section;
using document::Tone;
using solution::nested;

constexpr std::size_t widest_answer_cell = 44;
constexpr std::size_t most_entries_named = 6;

/// The right answer's entries, with enough digits to see where the student's differ.
std::vector<number::Printed> right_entries(const Checker& checker, const Finding& finding) {
  const problem::Structure& structure = *checker.reruns().structure();
  const number::Rounding rounding = rounding_to_show(structure, finding);
  const bool is_usual = rounding == structure.rounding;
  std::vector<number::Printed> entries;
  for (const solution::Entry& entry : finding.expected.entries) {
    number::Printed& shown = entries.emplace_back(entry.printed);
    if (!is_usual) number::certify([&] { shown = print(entry.number, rounding); });
  }
  return entries;
}

/// What was typed. A tensor is laid out as the right one is.
std::string given_text(const Finding& finding) {
  if (finding.entries.size() <= 1) return finding.given;
  return nested(given_shape(finding), [&](std::size_t i) { return finding.entries[i].text; });
}

std::string right_text(const Checker& checker, const Finding& finding) {
  const std::vector<number::Printed> right = right_entries(checker, finding);
  return nested(finding.expected.shape, [&](std::size_t i) { return right[i].text; });
}

/// A long list is cut after an entry. If it is wrong, its own section has it whole.
Prose cell(std::string text) {
  const std::size_t comma = text.rfind(", ", widest_answer_cell / 2);
  if (text.size() > widest_answer_cell && text.starts_with('[') && comma != std::string::npos) {
    text.resize(comma);
    const auto open = std::ranges::count(text, '[') - std::ranges::count(text, ']');
    text.append(", ...").append(static_cast<std::size_t>(std::max<std::ptrdiff_t>(open, 0)), ']');
  }
  return {std::move(text)};
}

document::Table overview(const Checker& checker, const Findings& findings, bool hint) {
  document::Table table{.header = {{"ask"}, {"your answer"}, {"right answer"}, {"verdict"}}};
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::Blank) continue;
    table.rows.push_back({{finding.expected.ask},
                          cell(given_text(finding)),
                          is_in_letters(finding.expected) ? Prose{finding.expected.formula}
                                                          : cell(right_text(checker, finding)),
                          {verdict_in_words(finding)}});
  }
  if (hint) {
    table.header.erase(table.header.begin() + 2);
    for (std::vector<Prose>& row : table.rows) row.erase(row.begin() + 2);
  }
  return table;
}

Paragraph summary(const Findings& findings) {
  const auto given = static_cast<std::size_t>(
      std::ranges::count_if(findings, [](auto& f) { return f.verdict != Verdict::Blank; }));
  const auto right =
      std::ranges::count_if(findings, [](auto& f) { return is_accepted(f.verdict); });
  const Finding* first = first_wrong(findings);
  if (first == nullptr) {
    return {{given == 1 ? "The answer is right." : fmt::format("All {} answers are right.", given)},
            Tone::Good};
  }
  if (given == 1) return {{"The answer is not right."}, Tone::Bad};
  const auto follow = std::ranges::count(findings, Verdict::FollowThrough, &Finding::verdict);
  return {{fmt::format("{} of {} answers {} right{}. The first wrong value is {}.", right, given,
                       right == 1 ? "is" : "are",
                       follow == 0 ? ""
                                   : fmt::format(", and {} {} from an earlier wrong one", follow,
                                                 follow == 1 ? "follows" : "follow"),
                       first->expected.ask)},
          Tone::Bad};
}

/// Which entries of a tensor are wrong, and then the student's tensor beside the right one.
void add_wrong_entries(const Checker& checker, const Finding& finding, bool hint,
                       Section& section) {
  const std::vector<std::size_t>& wrong = finding.wrong_entries;
  const number::Shape& shape = finding.expected.shape;
  if (shape.empty() || finding.entries.empty()) return;
  if (!wrong.empty() && wrong.size() < finding.entries.size()) {
    std::vector<std::string> names;
    names.reserve(wrong.size());
    for (const std::size_t entry : wrong) names.push_back(solution::index_of(shape, entry));
    const bool is_one = wrong.size() == 1;
    section.blocks.emplace_back(Paragraph{{fmt::format(
        "Only {} {} {} {}.", is_one ? "entry" : "entries", list_few(names, most_entries_named),
        is_one ? "is" : "are", finding.is_too_short ? "in doubt" : "wrong")}});
  }
  if (hint || finding.expected.entries.empty() || finding.expected.entries[0].is_label) return;
  const auto show = [&](const char* label, const number::Shape& size, const auto& entry) {
    const std::size_t longest = solution::longest_axis_stated(number::size_of(size));
    section.blocks.emplace_back(document::Facts{
        label,
        {{formula::word(finding.expected.ask), {solution::tensor_term(size, entry, longest)}}}});
  };
  const std::vector<number::Printed> right = right_entries(checker, finding);
  show("Yours", given_shape(finding), [&](std::size_t i) {
    return number::Printed{finding.entries[i].text, true};
  });
  show("Right", shape, [&](std::size_t i) { return right[i]; });
}

std::string heading_of(const Finding& finding) {
  const std::string& ask = finding.expected.ask;
  if (is_accepted(finding.verdict)) return ask + " is accepted";
  if (finding.is_too_short) return ask + " needs more digits";
  if (finding.verdict == Verdict::Wrong) return ask + " is wrong";
  return ask + (finding.verdict == Verdict::Mistake ? " shows a " : " ") +
         verdict_in_words(finding);
}

Section account_with(const Checker& checker, const Finding& finding, const Contrast& shown,
                     bool hint) {
  Section section{.heading = heading_of(finding)};
  std::string text = feedback(finding, hint);
  if (hint && !shown.stage.empty())
    text = fmt::format("Look at the step \"{}\". {}", shown.stage, text);
  section.blocks.emplace_back(Paragraph{{std::move(text)}});
  if (!hint) std::ranges::copy(shown.lines, std::back_inserter(section.blocks));
  if (const solution::Answer& right = finding.expected;
      !hint && !is_accepted(finding.verdict) && is_in_letters(right)) {
    section.blocks.emplace_back(
        document::Facts{"Right", {{formula::word(right.ask), {{right.formula}}}}});
  }
  if (is_own_fault(finding.verdict)) add_wrong_entries(checker, finding, hint, section);
  return section;
}

}  // namespace

number::Shape given_shape(const Finding& finding) {
  const std::size_t count = finding.entries.size();
  if (count == finding.expected.entries.size()) return finding.expected.shape;
  return count == 1 ? number::Shape{} : number::Shape{count};
}

std::string verdict_in_words(const Finding& finding) {
  if (finding.is_too_short) return "too few digits";
  switch (finding.verdict) {
    case Verdict::Rounding: return "accepted: rounding";
    case Verdict::FollowThrough: return "follows through";
    case Verdict::Mistake:
      return fmt::format("mistake: {}{}{}", finding.mistakes[0]->slip->name,
                         finding.is_pair ? " and " : "",
                         finding.is_pair ? finding.mistakes[1]->slip->name : "");
    default: return std::string(name_of(finding.verdict));
  }
}

Section account_of(const Checker& checker, const problem::Problem& problem, const Finding& finding,
                   bool hint) {
  return account_with(checker, finding, contrasts(checker, problem, {&finding, 1})[0], hint);
}

document::Document report(const Checker& checker, const problem::Problem& problem,
                          const Findings& findings, bool hint) {
  document::Document document{
      problem.title, {Section{.blocks = {summary(findings), overview(checker, findings, hint)}}}};
  const std::vector<Contrast> shown = contrasts(checker, problem, findings);
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (feedback(findings[i], hint).empty()) continue;
    document.sections.push_back(account_with(checker, findings[i], shown[i], hint));
  }
  return document;
}

document::Document slips_listing() {
  document::Document document{"Mistakes",
                              {{.why = {"\"gradstep check\" looks for these, and \"gradstep solve "
                                        "--mistake NAME\" makes one."}}}};
  for (const Slip* slip : all_slips()) {
    document.sections.push_back({.heading = std::string(slip->name),
                                 .blocks = {Paragraph{{std::string(slip->explanation)}}}});
  }
  return document;
}

}  // namespace gradstep::check
