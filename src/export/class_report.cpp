// The class as a whole: a report to read, and the same marks as JSON and CSV.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/json_writer.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "export/findings.hpp"
#include "export/marks.hpp"

namespace gradstep::exporting {
namespace {

using check::Verdict;
using document::Paragraph;
using document::Section;
using document::Table;
using generate::points_text;
using marking::MarkedAnswer;
using marking::Marks;
using marking::Paper;

using SlipCounts = std::vector<std::pair<const check::Slip*, std::size_t>>;

/// How many students made each slip, commonest first. `made(paper)` lists a student's.
template <class Made>
SlipCounts count_slips(const Marks& marks, const Made& made) {
  SlipCounts counts;
  for (const check::Slip* slip : check::all_slips()) counts.emplace_back(slip, 0);
  for (const Paper& paper : marks.papers) {
    const std::vector<const check::Slip*> slips = made(paper);
    for (auto& [slip, students] : counts) students += std::ranges::count(slips, slip) > 0 ? 1 : 0;
  }
  std::erase_if(counts, [](const auto& count) { return count.second == 0; });
  std::ranges::stable_sort(counts, std::greater<>(), &SlipCounts::value_type::second);
  return counts;
}

SlipCounts count_slips(const Marks& marks) {
  return count_slips(marks, [](const Paper& paper) { return paper.slips(); });
}

std::string slip_names(const Paper& paper) {
  std::vector<std::string_view> names;
  for (const check::Slip* slip : paper.slips()) names.push_back(slip->name);
  return fmt::format("{}", fmt::join(names, ", "));
}

/// An exam has letters; any other problem is known by its asks.
std::string ask_label(const marking::Scheme& scheme, std::size_t ask) {
  const marking::SchemePart& part = scheme.parts[scheme.asks[ask].part];
  const std::string& typed = scheme.asks[ask].ask.typed.text;
  if (!scheme.has_points) return typed;
  return part.asks.size() > 1 ? part.label + " " + typed : part.label;
}

std::string first_wrong_ask(const Marks& marks, const Paper& paper) {
  for (const auto& [part, place] : paper.order) {
    const check::Finding& finding = paper.parts[part].answers[place].finding;
    if (!check::is_accepted(finding.verdict) && finding.verdict != Verdict::Blank)
      return ask_label(marks.scheme, finding.ask);
  }
  return {};
}

Section class_summary(const Marks& marks) {
  std::vector<double> totals;
  std::vector<std::string> unmarked;
  for (const Paper& paper : marks.papers) {
    if (const std::optional<double> total = paper.total()) {
      totals.push_back(*total);
    } else {
      unmarked.push_back(fmt::format("{} ({})", paper.student->name, paper.fault));
    }
  }
  std::ranges::sort(totals);
  Section section;
  if (const std::size_t count = totals.size(); count > 0) {
    section.blocks.emplace_back(Paragraph{{fmt::format(
        "{} marked out of {}: the mean is {:.2f} and the median {}, from {} to {}. An answer that "
        "follows from an earlier wrong one earns {:g}% of its points.",
        count_of(count, "student"), points_text(marks.scheme.out_of()),
        std::accumulate(totals.begin(), totals.end(), 0.0) / static_cast<double>(count),
        points_text((totals[(count - 1) / 2] + totals[count / 2]) / 2), points_text(totals.front()),
        points_text(totals.back()), 100 * marks.record.credits.follow_through)}});
  }
  if (!unmarked.empty()) {
    section.blocks.emplace_back(
        Paragraph{{"Not marked: " + list_words(unmarked) + "."}, document::Tone::Bad});
  }
  return section;
}

std::string commonest_slips(const Marks& marks, std::size_t part) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> names;
  for (const auto& [slip, students] : count_slips(marks, [&](const Paper& paper) {
         std::vector<const check::Slip*> made;
         for (const MarkedAnswer& answer : paper.parts[part].answers) {
           if (answer.finding.verdict == Verdict::Mistake)
             std::ranges::copy(marking::slips_of(answer.finding), std::back_inserter(made));
         }
         return made;
       })) {
    if (names.size() < most_named) names.push_back(fmt::format("{} ({})", slip->name, students));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

Section parts_section(const Marks& marks) {
  Table table{
      .header = {{"part"}, {"points"}, {"mean %"}, {"full"}, {"blank"}, {"commonest slips"}}};
  for (std::size_t i = 0; i < marks.scheme.parts.size(); ++i) {
    const marking::SchemePart& part = marks.scheme.parts[i];
    if (!part.counts || part.points == 0) continue;
    double earned = 0, possible = 0;
    std::size_t full = 0, blank = 0;
    for (const Paper& paper : marks.papers) {
      if (!paper.total()) continue;
      const marking::PartMark& mark = paper.parts[i];
      earned += mark.points();
      possible += part.points;
      full += mark.points() > part.points - 1e-9 ? 1 : 0;
      const auto is_blank = [](const MarkedAnswer& answer) { return answer.typed.empty(); };
      blank += mark.typed.empty() && !mark.override && std::ranges::all_of(mark.answers, is_blank);
    }
    table.rows.push_back(
        {{marks.scheme.has_points ? part.label : ask_label(marks.scheme, part.asks[0])},
         {formula::numeral(points_text(part.points))},
         {formula::numeral(fmt::format("{:.0f}", possible > 0 ? 100 * earned / possible : 0))},
         {formula::numeral(full)},
         {formula::numeral(blank)},
         {commonest_slips(marks, i)}});
  }
  return {.heading = "Parts",
          .why = {"The lower the mean, the harder the part. The counts are of students."},
          .blocks = {table}};
}

Section slips_section(const Marks& marks) {
  Section section{.heading = "Slips"};
  for (const auto& [slip, students] : count_slips(marks)) {
    section.blocks.emplace_back(
        Paragraph{{document::Emphasis{std::string(slip->name), true},
                   fmt::format(", {}. {}", count_of(students, "student"), slip->explanation)}});
  }
  if (section.blocks.empty()) section.why = {"No known slip was found."};
  return section;
}

Section marks_section(const Marks& marks) {
  Table table{.header = {{"student"}, {"mark"}, {"first wrong"}, {"slips"}}};
  for (const Paper& paper : marks.papers) {
    const std::optional<double> total = paper.total();
    table.rows.push_back(
        {{paper.student->name},
         total ? document::Prose{formula::numeral(points_text(*total))} : document::Prose{},
         {first_wrong_ask(marks, paper)},
         {slip_names(paper)}});
  }
  return {.heading = "Marks", .blocks = {table}};
}

/// A line for each answer that is not simply correct.
std::vector<std::string> feedback_lines(const Marks& marks, const Paper& paper, bool hint) {
  if (!paper.fault.empty()) return {fmt::format("Not marked: {}.", paper.fault)};
  std::vector<std::string> lines;
  for (const auto& [part, place] : paper.order) {
    const MarkedAnswer& answer = paper.parts[part].answers[place];
    std::string text = feedback_on(marks, answer, hint);
    if (text.empty()) continue;
    if (!hint && !check::is_accepted(answer.finding.verdict))
      text += fmt::format(" The answer is {}.", check::right_answer_text(answer.finding));
    lines.push_back(fmt::format("{}: {}", ask_label(marks.scheme, answer.finding.ask), text));
  }
  return lines;
}

std::string exact_points(double points) {
  return fmt::format("{:.10g}", points);
}

void write_student(JsonWriter& json, const Marks& marks, const Paper& paper, bool hint) {
  json.key("name").string(fmt::format("{}", fmt::join(paper.student->identity, " ")));
  if (marks.sheet.has_versions) json.key("variant").string(paper.student->version);
  const std::optional<double> total = paper.total();
  json.key("mark").raw(total ? exact_points(*total) : "null");
  if (!paper.fault.empty()) return json.key("error").string(paper.fault);
  write_results(json, paper.findings(), hint);
  if (!marks.scheme.has_points) return;
  json.key("points").object([&] {
    for (std::size_t i = 0; i < paper.parts.size(); ++i) {
      if (marks.scheme.parts[i].is_posed)
        json.key(marks.scheme.parts[i].label).raw(exact_points(paper.parts[i].points()));
    }
  });
}

}  // namespace

document::Document class_report(const Marks& marks) {
  return {marks.title(),
          {class_summary(marks), parts_section(marks), slips_section(marks), marks_section(marks)}};
}

void add_feedback(document::Document& report, const Marks& marks, bool hint) {
  report.sections.push_back({Section::Kind::Part, "Feedback"});
  for (const Paper& paper : marks.papers) {
    Section& section = report.sections.emplace_back(Section{.heading = paper.student->name});
    for (std::string& line : feedback_lines(marks, paper, hint))
      section.blocks.emplace_back(Paragraph{{std::move(line)}});
    if (section.blocks.empty()) {
      section.blocks.emplace_back(
          Paragraph{{paper.order.empty() ? "No answer was given." : "Every answer is right."}});
    }
  }
}

std::string class_json(const Marks& marks, bool hint) {
  std::string out;
  JsonWriter json(out);
  json.object([&] {
    json.key("out_of").raw(exact_points(marks.scheme.out_of()));
    json.key("students").array(marks.papers, [&](const Paper& paper) {
      json.object([&] { write_student(json, marks, paper, hint); });
    });
    json.key("mistakes").object([&] {
      for (const auto& [slip, students] : count_slips(marks)) json.key(slip->name).number(students);
    });
  });
  return out + '\n';
}

std::string class_csv(const Marks& marks, bool hint) {
  const marking::Scheme& scheme = marks.scheme;
  std::vector<std::string> row = marks.sheet.identity_columns;
  if (marks.sheet.has_versions) row.emplace_back("variant");
  row.insert(row.end(), {"mark", "out_of", "first_wrong", "mistakes"});
  std::vector<std::size_t> asks;
  for (std::size_t ask = 0; ask < scheme.asks.size(); ++ask) {
    if (!scheme.parts[scheme.asks[ask].part].counts) continue;
    asks.push_back(ask);
    row.push_back(ask_label(scheme, ask));
  }
  row.emplace_back("feedback");
  std::string out;
  append_csv_row(out, row);
  for (const Paper& paper : marks.papers) {
    row = paper.student->identity;
    if (marks.sheet.has_versions) row.push_back(paper.student->version);
    const std::optional<double> total = paper.total();
    row.insert(row.end(), {total ? points_text(*total) : "", points_text(scheme.out_of()),
                           first_wrong_ask(marks, paper), slip_names(paper)});
    for (const std::size_t ask : asks) {
      std::optional<Verdict> worst;
      for (const MarkedAnswer& answer : paper.parts[scheme.asks[ask].part].answers) {
        if (answer.finding.ask == ask) worst = std::max(worst, {answer.finding.verdict});
      }
      row.emplace_back(worst ? check::name_of(*worst) : "");
    }
    row.push_back(fmt::format("{}", fmt::join(feedback_lines(marks, paper, hint), " ")));
    append_csv_row(out, row);
  }
  return out;
}

}  // namespace gradstep::exporting
