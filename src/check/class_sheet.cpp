#include "check/class_sheet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/csv.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "plan/planner.hpp"
#include "problem/load.hpp"

namespace gradstep::check {
namespace {

/// A heading with one of these words says who the student is.
constexpr std::string_view identity_words =
    "name student id email mail surname username firstname lastname studentid login roll "
    "matriculation section group team";

bool is_identity(std::string heading) {
  std::ranges::replace_if(
      heading, [](char c) { return c == '_' || c == '-' || c == '.'; }, ' ');
  return std::ranges::any_of(split(heading),
                             [](std::string_view word) { return lists(identity_words, word); });
}

/// A column that is known by name finds the header below any title rows.
CsvTable table_of(const std::shared_ptr<const Source>& source) {
  for (const char* known : {"name", "student", "id", "variant"}) {
    try {
      return {source, {{known}}, CsvTable::Keep::Typed};
    } catch (const Error&) {
      continue;
    }
  }
  return {source, {}, CsvTable::Keep::Typed};
}

/// The cell as it stands in the file, in whatever encoding.
std::string text_at(const CsvTable& table, const Source& source, std::size_t row,
                    std::size_t column) {
  try {
    return table.text(row, column);
  } catch (const Error&) {
    const Span span = table.span(row, column);
    return source.text.substr(span.offset, span.length);
  }
}

bool holds_numbers(const CsvTable& table, const Source& source, std::size_t column) {
  std::size_t numbers = 0;
  std::size_t filled = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string text = text_at(table, source, row, column);
    filled += text.empty() ? 0 : 1;
    numbers += as_decimal(text) || as_decimal(text, ',') || text.starts_with('[') ? 1 : 0;
  }
  return 2 * numbers > filled;
}

struct Columns {
  std::vector<std::size_t> identity;
  std::optional<std::size_t> variant;
  std::vector<std::size_t> answers;
};

Columns sort_columns(const CsvTable& table, const std::shared_ptr<const Source>& source,
                     const problem::Structure& structure, ClassSheet& sheet) {
  plan::Planner planner(structure);
  Columns columns;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const Text& heading = table.header()[column];
    try {
      problem::Ask ask = problem::parse_ask(heading.text);
      planner.ask(ask);
      sheet.asks.push_back(std::move(ask));
      columns.answers.push_back(column);
    } catch (const Error& error) {
      if (lists("variant version", heading.text)) {
        columns.variant = column;
      } else if (is_identity(heading.text)) {
        sheet.identity_columns.push_back(heading.text);
        columns.identity.push_back(column);
      } else if (!holds_numbers(table, *source, column)) {
        sheet.ignored_columns.push_back(heading.text);
      } else {
        throw Error(fmt::format("the column {} is no ask of this problem: {}",
                                in_quotes(heading.text), error.what()),
                    heading.span,
                    error.hint.starts_with("did you")
                        ? error.hint
                        : "head it with an ask such as grad(w), or remove it",
                    source);
      }
    }
  }
  return columns;
}

}  // namespace

ClassSheet read_class_sheet(const std::shared_ptr<const Source>& source,
                            const problem::Structure& structure) {
  const CsvTable table = table_of(source);
  ClassSheet sheet;
  const Columns columns = sort_columns(table, source, structure, sheet);
  if (sheet.asks.empty() || table.rows() == 0) {
    throw Error(sheet.asks.empty() ? "no column is headed by an ask" : "the file has no students",
                {}, "write a header such as name,grad(w),w and then a row for each student",
                source);
  }
  sheet.has_variants = columns.variant.has_value();
  if (columns.identity.empty()) sheet.identity_columns = {"row"};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto text = [&](std::size_t column) { return text_at(table, *source, row, column); };
    Student& student = sheet.students.emplace_back();
    for (const std::size_t column : columns.identity) student.identity.push_back(text(column));
    if (columns.identity.empty()) student.identity = {std::to_string(row + 1)};
    if (columns.variant) student.variant = text(*columns.variant);
    for (const std::size_t column : columns.answers) {
      student.answers.push_back(
          table.is_missing(row, column) || text(column) == "-" ? "" : text(column));
    }
    if (table.is_overlong(row)) {
      student.fault = "the row has more cells than the header; put a cell with a comma in quotes";
    }
  }
  return sheet;
}

}  // namespace gradstep::check
