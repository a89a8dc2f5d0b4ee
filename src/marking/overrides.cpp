#include "marking/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "marking/cell_text.hpp"

namespace gradstep::marking {
namespace {

/// Both tables start with the columns Student and ID.
Override override_at(const CsvTable& table, std::size_t row, std::size_t column, std::string part) {
  const Error blame = table.error_at(row, column, "this is no number of points that the part has");
  const std::optional<double> points = points_in(table.text(row, column));
  if (!points) throw Error(blame);
  return {without_apostrophe(table.text(row, 0)),
          without_apostrophe(table.text(row, 1)),
          std::move(part),
          *points,
          {},
          blame};
}

std::string row_key(const CsvTable& table, std::size_t row) {
  return comparable(table.text(row, table.is_missing(row, 1) ? 0 : 1));
}

/// Any spelling that a column could have: "Q2(b)", "2b".
std::optional<std::size_t> part_named(const Scheme& scheme, const std::string& label) {
  const auto exact = std::ranges::find(scheme.parts, label, &SchemePart::label);
  if (exact != scheme.parts.end()) return exact - scheme.parts.begin();
  const std::optional<PartHeading> start = read_part_heading(label);
  if (!start || (start->problem == 0 && scheme.titles.size() > 1)) return std::nullopt;
  const auto parts = scheme.posed_parts(std::max<std::size_t>(start->problem, 1) - 1);
  const std::size_t place = parts.size() == 1 && start->part == 0 ? 1 : start->part;
  return place >= 1 && place <= parts.size() ? std::optional(parts[place - 1]) : std::nullopt;
}

}  // namespace

std::vector<Override> overrides_in_review(const std::shared_ptr<const Source>& review) {
  const CsvTable table(review, {{"Student"}, {"ID"}, {"Part"}, {"Override"}, {"Comment"}});
  std::vector<Override> found;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.is_missing(row, 3)) continue;
    found.push_back(override_at(table, row, 3, table.text(row, 2)));
    found.back().comment = without_apostrophe(table.text(row, 4));
  }
  return found;
}

std::vector<Override> overrides_in_gradebook(const std::shared_ptr<const Source>& edited,
                                             const std::shared_ptr<const Source>& written) {
  if (edited->text == written->text) return {};
  const CsvTable before(written, {{"Student"}, {"ID"}}, CsvTable::Keep::All);
  std::vector<Text> names;
  for (const Text& name : before.header()) names.push_back({name.text});
  const CsvTable after(edited, names);
  std::map<std::string, std::size_t> rows;
  for (std::size_t row = 0; row < before.rows(); ++row) rows[row_key(before, row)] = row;

  // After Student, ID and Section come the total, Email, Version and the parts.
  constexpr std::size_t total = 3, first_part = 6;
  std::vector<Override> found;
  for (std::size_t row = 0; row < after.rows(); ++row) {
    const auto old = rows.find(row_key(after, row));
    for (std::size_t column = total; old != rows.end() && column < names.size(); ++column) {
      if ((column > total && column < first_part) || after.is_missing(row, column) ||
          points_in(after.text(row, column)) == points_in(before.text(old->second, column)))
        continue;
      found.push_back(override_at(after, row, column,
                                  column == total ? std::string(whole_paper) : names[column].text));
    }
  }
  return found;
}

std::vector<Override> apply_overrides(const std::vector<Override>& overrides, Marks& marks) {
  std::multimap<std::string, Paper*> papers;
  for (Paper& paper : marks.papers) {
    const Student& student = *paper.student;
    for (const std::string& key : std::set{student.id, student.email, student.name})
      papers.emplace(comparable(key), &paper);
  }
  std::vector<Override> unmatched;
  for (const Override& each : overrides) {
    const std::string key = comparable(each.key.empty() ? each.student : each.key);
    const std::optional<std::size_t> part = part_named(marks.scheme, each.part);
    const bool is_total = same_name(each.part, whole_paper);
    if (key.empty() || papers.count(key) != 1 || (!part && !is_total)) {
      unmatched.push_back(each);
      continue;
    }
    Paper& paper = *papers.find(key)->second;
    const double most = is_total ? marks.scheme.out_of() : marks.scheme.parts[*part].points;
    if (each.points < 0 || each.points > most) throw Error(each.blame);
    (is_total ? paper.override : paper.parts[*part].override) = each.points;
    (is_total ? paper.comment : paper.parts[*part].comment) = each.comment;
  }
  return unmatched;
}

}  // namespace gradstep::marking
