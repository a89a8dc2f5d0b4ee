// One student's feedback, in the letters and the symbols of their sheet.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "export/exam_wording.hpp"
#include "export/marks.hpp"
#include "solve/part_solver.hpp"

namespace gradstep::exporting {
namespace {

using check::Verdict;
using document::Prose;
using document::Section;
using generate::points_text;
using marking::MarkedAnswer;
using marking::Marks;
using marking::Paper;

/// "answer to (b)" for an ask that is posed, since the sheet does not show asks as they are typed.
std::string lettered(const marking::Scheme& scheme, std::size_t part, const std::string& ask) {
  for (const std::size_t posed : scheme.posed_asks(scheme.parts[part].problem)) {
    const std::size_t earlier = scheme.asks[posed].part;
    if (scheme.asks[posed].ask.typed.text == ask)
      return earlier == part ? "other answer" : "answer to " + scheme.parts[earlier].letter;
  }
  return ask;
}

Prose chosen_or_typed(const MarkedAnswer& answer) {
  return {answer.typed.empty() ? "—" : answer.typed};
}

Prose right_answer(const MarkedAnswer& answer) {
  Prose value = value_of(answer.right->answer);
  if (const generate::RecordedOptions* options = answer.right->options)
    value.insert(value.begin(), letter_of_option(options->right) + ") ");
  return value;
}

/// Adds the part's rows to the table, and returns what there is to say about it.
Prose add_part(document::Table& table, const Marks& marks, const marking::SchemePart& part,
               const marking::PartMark& mark, bool hint) {
  const std::size_t first = table.rows.size();
  Prose remarks;
  const auto say = [&](const std::string& sentence) { remarks.emplace_back(sentence + " "); };
  std::vector<const MarkedAnswer*> answers;
  answers.reserve(mark.answers.size());
  for (const MarkedAnswer& answer : mark.answers) answers.push_back(&answer);
  std::ranges::stable_sort(answers, {}, [](const MarkedAnswer* each) { return each->finding.ask; });
  for (const MarkedAnswer* answer : answers) {
    table.rows.push_back(
        {{}, answer->right->name, chosen_or_typed(*answer), right_answer(*answer), {}});
    const std::string text = feedback_on(marks, *answer, hint);
    if (text.empty() || answer->finding.verdict == Verdict::Blank) continue;
    if (answers.size() > 1) {
      std::ranges::copy(answer->right->name, std::back_inserter(remarks));
      say(":");
    }
    say(text);
  }
  if (answers.empty())
    table.rows.push_back({{}, {part.is_by_hand() ? "marked by hand" : "—"}, {}, {}, {}});
  const bool waits = !mark.doubt.empty() && !mark.override;
  table.rows[first].front() = {part.letter};
  table.rows[first].back() = {
      waits ? "not marked yet" : points_text(mark.points()) + " of " + points_text(part.points)};
  if (mark.override && !part.is_by_hand()) say("Your instructor has set these points.");
  if (!mark.comment.empty()) say(mark.comment);
  return remarks;
}

Section problem_feedback(const Marks& marks, const Paper& paper, std::size_t problem, bool hint) {
  document::Table table{
      .header = {{"part"}, {"asked"}, {"your answer"}, {"right answer"}, {"points"}}};
  std::vector<document::Block> remarks;
  double earned = 0, possible = 0;
  for (std::size_t i = 0; i < paper.parts.size(); ++i) {
    const marking::SchemePart& part = marks.scheme.parts[i];
    if (part.problem != problem || !part.counts) continue;
    earned += paper.parts[i].points();
    possible += part.points;
    Prose said = add_part(table, marks, part, paper.parts[i], hint);
    if (!said.empty())
      remarks.emplace_back(document::Facts{part.letter, {}, std::move(said), true});
  }
  constexpr std::ptrdiff_t right_column = 3;
  if (hint) table.header.erase(table.header.begin() + right_column);
  for (std::vector<Prose>& row : table.rows) {
    if (hint) row.erase(row.begin() + right_column);
  }
  remarks.insert(remarks.begin(), std::move(table));
  const std::string title = question_title(marks.scheme.titles[problem], problem + 1);
  return {
      .heading = fmt::format("{} ({} of {})", title, points_text(earned), points_text(possible)),
      .blocks = std::move(remarks)};
}

}  // namespace

std::string feedback_on(const Marks& marks, const MarkedAnswer& answer, bool hint) {
  const Verdict verdict = answer.finding.verdict;
  if (verdict == Verdict::Correct) return {};
  if (verdict == Verdict::Blank) return "No answer was given.";
  if (verdict == Verdict::Unreadable)
    return fmt::format("It cannot be read: {}.", answer.finding.remark);
  const marking::Scheme& scheme = marks.scheme;
  if (!scheme.has_points) return check::feedback(answer.finding, hint);
  check::Finding finding = answer.finding;
  std::vector<std::string> earlier;
  for (const std::string& ask : finding.built_on) {
    std::string name = lettered(scheme, scheme.asks[finding.ask].part, ask);
    if (std::ranges::count(earlier, name) == 0) earlier.push_back(std::move(name));
  }
  finding.built_on = std::move(earlier);
  // The names of the other slips that give the same number would mean nothing to a student.
  finding.mistakes.resize(marking::slips_of(finding).size());
  return check::feedback(finding, hint);
}

document::Document feedback_sheet(const Marks& marks, const Paper& paper, bool hint) {
  const marking::Student& student = *paper.student;
  const std::optional<double> total = paper.total();
  const std::size_t version = marking::version_in(student.version);
  Prose opening = {
      student.name +
      (student.id.empty() || student.id == student.name ? "" : " (" + student.id + ")") +
      (version > 0 ? fmt::format(", version {}: ", version) : ": ")};
  opening.emplace_back(document::Emphasis{
      total ? points_text(*total) + " of " + solve::points_in_words(marks.scheme.out_of())
            : "not marked, since " + paper.fault,
      true});
  opening.emplace_back(paper.override ? ", as your instructor has set it. " + paper.comment : ".");
  document::Document sheet{marks.title().empty() ? "Feedback" : marks.title() + ": feedback",
                           {{.why = std::move(opening)}}};
  for (std::size_t problem = 0; paper.fault.empty() && problem < marks.scheme.titles.size();
       ++problem)
    sheet.sections.push_back(problem_feedback(marks, paper, problem, hint));
  return sheet;
}

std::vector<std::string> feedback_names(const Marks& marks) {
  constexpr std::size_t longest = 100;
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Paper& paper : marks.papers) {
    const marking::Student& student = *paper.student;
    const std::string words =
        student.name + (student.key() == student.name ? "" : " " + student.key());
    std::string name;
    for (std::string_view rest = words; !rest.empty() && name.size() < longest;) {
      const auto [code, bytes] = first_character(rest);
      if (is_letter_or_digit(code)) {
        name += rest.substr(0, bytes);
      } else if (!name.empty() && !name.ends_with('-')) {
        name += '-';
      }
      rest.remove_prefix(bytes);
    }
    if (name.ends_with('-')) name.pop_back();
    // Windows keeps some names of up to four letters, such as CON, for its devices.
    const std::string stem = name.size() > 4 ? name : "student-" + name;
    name = stem;
    // Some file systems do not tell letter cases apart.
    for (int copy = 2; !taken.insert(case_folded(name)).second; ++copy)
      name = fmt::format("{}-{}", stem, copy);
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace gradstep::exporting
