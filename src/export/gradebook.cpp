// The tables of a marked class: the gradebook, and the list of what a person should look at.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "export/marks.hpp"
#include "render/escape.hpp"

namespace gradstep::exporting {
namespace {

using generate::points_text;
using marking::Marks;
using marking::Paper;

std::string points_cell(const std::optional<double>& points) {
  return points ? points_text(*points) : "";
}

std::vector<std::string> canvas_header(const Marks& marks) {
  return {"Student", "ID", "Section", marks.title().empty() ? "Total" : marks.title()};
}

std::vector<std::string> canvas_row(const Paper& paper) {
  return {paper.student->name, paper.student->id, paper.student->section,
          points_cell(paper.total())};
}

/// In a quiz a student draws a version of each question.
std::string versions_had(const Paper& paper, std::span<const marking::PartMark> parts) {
  std::set<std::size_t> versions;
  for (const marking::PartMark& part : parts) {
    for (const marking::MarkedAnswer& answer : part.answers) versions.insert(answer.version);
  }
  return versions.empty() ? paper.student->version : fmt::format("{}", fmt::join(versions, " "));
}

/// Why, Typed and Right, for the answers of a part that are in doubt.
std::array<std::string, 3> doubts_in(const marking::PartMark& mark) {
  std::array<std::string, 3> cells = {mark.doubt, mark.typed, ""};
  for (const marking::MarkedAnswer& answer : mark.answers) {
    if (answer.doubt.empty()) continue;
    const std::array<std::string, 3> more = {answer.doubt, answer.typed,
                                             check::right_answer_text(answer.finding)};
    for (std::size_t i = 0; i < cells.size(); ++i)
      (cells[i] += cells[i].empty() ? "" : " | ") += more[i];
  }
  return cells;
}

}  // namespace

void append_csv_row(std::string& out, const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) {
    render::append_csv(out, cell);
    out += &cell == &cells.back() ? '\n' : ',';
  }
}

std::string gradebook(const Marks& marks) {
  const std::vector<marking::SchemePart>& parts = marks.scheme.parts;
  const auto is_listed = [&](std::size_t i) { return parts[i].counts && parts[i].points > 0; };
  std::vector<std::string> row = canvas_header(marks);
  row.insert(row.end(), {"Email", "Version"});
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (is_listed(i)) row.push_back(parts[i].label);
  }
  std::string out;
  append_csv_row(out, row);
  for (const Paper& paper : marks.papers) {
    row = canvas_row(paper);
    row.insert(row.end(), {paper.student->email, versions_had(paper, paper.parts)});
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const marking::PartMark& mark = paper.parts[i];
      // An empty cell waits for a person.
      const bool is_open = !paper.fault.empty() || !mark.doubt.empty();
      if (is_listed(i)) row.push_back(points_cell(is_open ? mark.override : mark.points()));
    }
    append_csv_row(out, row);
  }
  return out;
}

std::string canvas_gradebook(const Marks& marks) {
  std::string out;
  append_csv_row(out, canvas_header(marks));
  append_csv_row(out, {"Points Possible", "", "", points_text(marks.scheme.out_of())});
  for (const Paper& paper : marks.papers) append_csv_row(out, canvas_row(paper));
  return out;
}

ReviewList review_list(const Marks& marks, const std::vector<marking::Override>& unmatched) {
  ReviewList list;
  append_csv_row(list.csv, {"Student", "ID", "Version", "Part", "Why", "Typed", "Right", "Points",
                            "Out of", "Override", "Comment"});
  for (const Paper& paper : marks.papers) {
    const marking::Student& student = *paper.student;
    const std::string key = student.key() == student.name ? "" : student.key();
    // Where only a name tells students apart, a second row may be a second student.
    const std::string doubt =
        paper.fault.empty() && student.attempts > 1 && student.id.empty() && student.email.empty()
            ? "several rows have this name, and only the last is marked"
            : paper.fault;
    if (!doubt.empty() || paper.override) {
      append_csv_row(
          list.csv,
          {student.name, key, student.version, std::string(marking::whole_paper), doubt, "", "", "",
           points_text(marks.scheme.out_of()), points_cell(paper.override), paper.comment});
      list.open += paper.override ? 0 : 1;
    }
    for (std::size_t i = 0; i < paper.parts.size(); ++i) {
      const marking::PartMark& mark = paper.parts[i];
      const marking::SchemePart& part = marks.scheme.parts[i];
      const auto [why, typed, right] = doubts_in(mark);
      if ((why.empty() || part.points == 0) && !mark.override) continue;
      append_csv_row(list.csv,
                     {student.name, key, versions_had(paper, {&mark, 1}), part.label, why, typed,
                      right, points_text(mark.computed()), points_text(part.points),
                      points_cell(mark.override), mark.comment});
      list.open += mark.override ? 0 : 1;
    }
  }
  for (const marking::Override& kept : unmatched) {
    append_csv_row(list.csv, {kept.student, kept.key, "", kept.part,
                              "no one student has this name and this part", "", "", "", "",
                              points_text(kept.points), kept.comment});
  }
  return list;
}

}  // namespace gradstep::exporting
