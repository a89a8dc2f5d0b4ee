#include "marking/site_columns.hpp"

#include "base/text.hpp"
#include "marking/cell_text.hpp"

namespace gradstep::marking {
namespace {

/// Takes `ending` off the text, in any letter case.
bool take_ending(std::string& text, std::string_view ending) {
  if (!to_lower(text).ends_with(ending)) return false;
  text.resize(text.size() - ending.size());
  return true;
}

std::optional<std::size_t> numbered_column(const CsvTable& table, std::string_view words,
                                           std::size_t number) {
  for (std::size_t i = 0; i < table.header().size(); ++i) {
    if (number_after(words, table.header()[i].text) == number) return i;
  }
  return std::nullopt;
}

/// Canvas has "101: text", and then a column headed by the question's points.
bool is_canvas_question(const std::vector<std::string>& headings, std::size_t column) {
  const std::string_view heading = headings[column];
  const std::size_t colon = heading.find(": ");
  if (colon == std::string::npos || !as_whole(heading.substr(0, colon)) ||
      column + 1 == headings.size())
    return false;
  return find_quiz_label(heading.substr(colon + 2)) || points_in(headings[column + 1]);
}

void unwrap_moodle(const CsvTable& table, SiteColumns& site, std::size_t response,
                   std::size_t number) {
  Column& column = site.columns[response];
  site.questions.push_back(response);
  column.question = numbered_column(table, "question ", number);
  column.right_answer = numbered_column(table, "right answer ", number);
  for (const auto& beside : {column.question, column.right_answer}) {
    if (beside) site.columns[*beside].role = Role::Ignored;
  }
  if (!column.question) return;
  if (const auto texts = filled_cells(table, *column.question); !texts.empty())
    site.headings[response] = texts[0];
}

}  // namespace

SiteColumns read_site_columns(const CsvTable& table) {
  SiteColumns site{std::vector<Column>(table.header().size())};
  for (const Text& heading : table.header()) site.headings.push_back(in_plain_width(heading.text));
  for (std::size_t i = 0; i < site.columns.size(); ++i) {
    std::string& heading = site.headings[i];
    const bool is_gradescope = to_lower(heading).starts_with("question ");
    if (const std::size_t number = number_after("response ", heading)) {
      unwrap_moodle(table, site, i, number);
    } else if (is_canvas_question(site.headings, i)) {
      heading.erase(0, heading.find(": ") + 2);
      site.questions.push_back(i);
      site.headings[++i] = heading;
      site.columns[i].role = Role::Score;
    } else if (take_ending(heading, " [score]") ||
               (is_gradescope && take_ending(heading, " score"))) {
      site.columns[i].role = Role::Score;
    } else if (take_ending(heading, " [feedback]") ||
               (is_gradescope &&
                (take_ending(heading, " weight") || take_ending(heading, " graded?") ||
                 take_ending(heading, " submitted at")))) {
      site.columns[i].role = Role::Ignored;
    } else if (is_gradescope) {
      take_ending(heading, " response");
    }
  }
  return site;
}

std::vector<std::string> filled_cells(const CsvTable& table, std::size_t column) {
  std::vector<std::string> cells;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!table.is_missing(row, column) && table.bytes(row, column) != "-")
      cells.emplace_back(table.bytes(row, column));
  }
  return cells;
}

}  // namespace gradstep::marking
