// Which column of a table of responses holds what.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/csv.hpp"
#include "marking/headings.hpp"
#include "marking/scheme.hpp"

namespace gradstep::marking {

/// What a cell answers.
struct Place {
  enum class Kind {
    Problem,  ///< All of it, as in a cloze question.
    Part,     ///< `index` is the scheme's part; for one that is marked by hand, its points.
    Ask,      ///< `index` is the scheme's ask.
    Entry,    ///< The same, with `entry`.
    Gap,      ///< `index` counts the answers of a quiz's question, from 0.
  };

  Kind kind = Kind::Problem;
  std::size_t problem = 0;
  std::size_t index = 0;
  std::string entry;        ///< "[1,2]"
  std::size_t version = 0;  ///< Of a quiz's question; otherwise 0, for the student's.

  bool operator==(const Place&) const = default;
};

struct Column {
  Role role = Role::Unknown;
  std::optional<Place> place;
  /// Where Moodle has the question that each student drew for this response, and its answer.
  std::optional<std::size_t> question;
  std::optional<std::size_t> right_answer;
};

struct ColumnMap {
  std::vector<Column> columns;
  std::vector<std::string> notices;  ///< The mapping, and what is left out.
  std::vector<Error> errors;         ///< With any, the table cannot be marked.
};

/// Whether a cell could be a heading. This finds the header below any title rows.
bool looks_like_heading(const std::string& cell, Scheme& scheme);

/// Each of `choices` is "HEADER=2b". The scheme gains the asks that columns bring, and in a problem
/// without points loses those that have no column.
ColumnMap map_columns(const CsvTable& table, const std::vector<std::string>& choices,
                      Scheme& scheme);

}  // namespace gradstep::marking
