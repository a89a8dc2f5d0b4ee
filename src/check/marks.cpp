#include "check/marks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "check/report.hpp"

namespace gradstep::check {
namespace {

using document::Paragraph;
using document::Prose;
using document::Section;
using document::Table;

double total_of(const Marks& marks, const Paper& paper) {
  double total = 0;
  for (const Finding& finding : paper.findings) {
    if (is_accepted(finding.verdict)) total += 1;
    if (finding.verdict == Verdict::FollowThrough) total += marks.follow_through;
  }
  return total;
}

std::string student_name(const Paper& paper) {
  return fmt::format("{}", fmt::join(paper.student->identity, " "));
}

std::vector<const Slip*> slips_in(const Paper& paper) {
  std::vector<const Slip*> slips;
  for (const Finding& finding : paper.findings) {
    const std::size_t made =
        finding.is_pair ? 2 : std::min<std::size_t>(finding.mistakes.size(), 1);
    for (const Mistake* mistake : std::span(finding.mistakes).first(made)) {
      if (std::ranges::count(slips, mistake->slip) == 0) slips.push_back(mistake->slip);
    }
  }
  return slips;
}

std::string slip_names(const Paper& paper) {
  std::vector<std::string_view> names;
  for (const Slip* slip : slips_in(paper)) names.push_back(slip->name);
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string first_wrong_ask(const Paper& paper) {
  const Finding* first = first_wrong(paper.findings);
  return first != nullptr ? first->expected.ask : "";
}

Section summary(const Marks& marks) {
  double total = 0;
  std::vector<std::string> unmarked;
  for (const Paper& paper : marks.papers) {
    total += total_of(marks, paper);
    if (!paper.fault.empty()) unmarked.push_back(student_name(paper));
  }
  const std::size_t marked = marks.papers.size() - unmarked.size();
  Section section{
      .blocks = {Paragraph{{fmt::format(
          "{} marked, with a mean of {:.2f} out of {}. An accepted answer earns 1, and one that "
          "follows from an earlier wrong value earns {:g}.",
          count_of(marked, "student"),
          total / static_cast<double>(std::max<std::size_t>(marked, 1)), marks.sheet.asks.size(),
          marks.follow_through)}}}};
  if (!unmarked.empty()) {
    section.blocks.emplace_back(
        Paragraph{{fmt::format("Not marked: {}. The feedback says why.", list_words(unmarked))},
                  document::Tone::Bad});
  }
  return section;
}

Section slips_section(const Marks& marks) {
  Table table{.header = {{"slip"}, {"students"}}};
  for (const auto& [slip, students] : count_slips(marks)) {
    table.rows.push_back({{std::string(slip->name)}, {formula::numeral(students)}});
  }
  Section section{.heading = "Slips"};
  section.blocks.push_back(
      table.rows.empty() ? document::Block(Paragraph{{"No known slip was found."}}) : table);
  return section;
}

Section asks_section(const Marks& marks) {
  Table table{
      .header = {
          {"ask"}, {"accepted"}, {"follows"}, {"slip"}, {"wrong"}, {"blank"}, {"unreadable"}}};
  std::vector<std::vector<int>> counts(marks.sheet.asks.size(),
                                       std::vector<int>(table.header.size() - 1));
  for (const Paper& paper : marks.papers) {
    for (const Finding& finding : paper.findings) {
      ++counts[finding.ask]
              [static_cast<std::size_t>(std::max(finding.verdict, Verdict::Rounding)) - 1];
    }
  }
  for (std::size_t ask = 0; ask < counts.size(); ++ask) {
    std::vector<Prose>& row = table.rows.emplace_back(1, Prose{marks.sheet.asks[ask].typed.text});
    for (const int count : counts[ask]) row.push_back({formula::numeral(count)});
  }
  return {.heading = "Asks", .blocks = {table}};
}

Section marks_section(const Marks& marks) {
  Table table{.header = {{"student"}, {"mark"}, {"first wrong"}, {"slips"}}};
  for (const Paper& paper : marks.papers) {
    table.rows.push_back(
        {{student_name(paper)},
         paper.fault.empty() ? Prose{formula::numeral(marks.mark_of(paper))} : Prose{},
         {first_wrong_ask(paper)},
         {slip_names(paper)}});
  }
  return {.heading = "Marks", .blocks = {table}};
}

}  // namespace

std::string Marks::mark_of(const Paper& paper) const {
  return paper.fault.empty() ? fmt::format("{:g}", total_of(*this, paper)) : "";
}

std::vector<std::string> Marks::feedback_on(const Paper& paper) const {
  if (!paper.fault.empty()) return {fmt::format("Not marked: {}.", paper.fault)};
  std::vector<std::string> lines;
  for (const Finding& finding : paper.findings) {
    if (finding.verdict == Verdict::Correct) continue;
    std::string text = feedback(finding, hint);
    if (finding.verdict == Verdict::Blank) text = "No answer was given.";
    if (finding.verdict == Verdict::Unreadable) text = fmt::format("It cannot be read: {}.", text);
    const solution::Answer& right = finding.expected;
    if (!hint && !is_accepted(finding.verdict) && right.shape.empty()) {
      text += fmt::format(" The answer is {}.", right.entries[0].printed.text);
    }
    lines.push_back(fmt::format("{}: {}", right.ask, text));
  }
  return lines;
}

std::vector<SlipCount> count_slips(const Marks& marks) {
  std::vector<SlipCount> counts;
  for (const Slip* slip : all_slips()) counts.push_back({slip, 0});
  for (const Paper& paper : marks.papers) {
    for (const Slip* slip : slips_in(paper))
      ++std::ranges::find(counts, slip, &SlipCount::slip)->students;
  }
  std::erase_if(counts, [](const SlipCount& count) { return count.students == 0; });
  std::ranges::stable_sort(counts, std::greater<>(), &SlipCount::students);
  return counts;
}

document::Document class_report(const Marks& marks, std::string title) {
  document::Document document{std::move(title),
                              {summary(marks),
                               slips_section(marks),
                               asks_section(marks),
                               marks_section(marks),
                               {Section::Kind::Part, "Feedback"}}};
  for (const Paper& paper : marks.papers) {
    Section& section = document.sections.emplace_back(Section{.heading = student_name(paper)});
    for (std::string& line : marks.feedback_on(paper))
      section.blocks.emplace_back(Paragraph{{std::move(line)}});
    if (section.blocks.empty()) section.blocks.emplace_back(Paragraph{{"Every answer is right."}});
  }
  return document;
}

std::string class_json(const Marks& marks) {
  std::string out = fmt::format(R"({{"out_of": {}, "students": [)", marks.sheet.asks.size());
  for (const Paper& paper : marks.papers) {
    out += &paper == marks.papers.data() ? "{\"name\": " : ", {\"name\": ";
    append_json_string(out, student_name(paper));
    if (marks.sheet.has_variants)
      append_json_string(out += ", \"variant\": ", paper.student->variant);
    if (paper.fault.empty()) {
      out += fmt::format(", \"mark\": {}, ", marks.mark_of(paper));
      append_results(out, paper.findings, marks.hint);
    } else {
      append_json_string(out += R"(, "mark": null, "error": )", paper.fault);
    }
    out += '}';
  }
  std::vector<std::string> counts;
  for (const auto& [slip, students] : count_slips(marks)) {
    counts.push_back(fmt::format("\"{}\": {}", slip->name, students));
  }
  return out + fmt::format("], \"mistakes\": {{{}}}}}\n", fmt::join(counts, ", "));
}

std::vector<std::vector<std::string>> class_rows(const Marks& marks) {
  const ClassSheet& sheet = marks.sheet;
  std::vector<std::vector<std::string>> rows = {sheet.identity_columns};
  if (sheet.has_variants) rows[0].emplace_back("variant");
  rows[0].insert(rows[0].end(), {"mark", "out_of", "first_wrong", "mistakes"});
  for (const problem::Ask& ask : sheet.asks) rows[0].push_back(ask.typed.text);
  rows[0].emplace_back("feedback");
  for (const Paper& paper : marks.papers) {
    std::vector<std::string>& row = rows.emplace_back(paper.student->identity);
    if (sheet.has_variants) row.push_back(paper.student->variant);
    row.insert(row.end(), {marks.mark_of(paper), std::to_string(sheet.asks.size()),
                           first_wrong_ask(paper), slip_names(paper)});
    const std::size_t first = row.size();
    row.resize(first + sheet.asks.size());
    for (const Finding& finding : paper.findings)
      row[first + finding.ask] = name_of(finding.verdict);
    row.push_back(fmt::format("{}", fmt::join(marks.feedback_on(paper), " ")));
  }
  return rows;
}

}  // namespace gradstep::check
