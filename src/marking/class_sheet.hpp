// A class's responses, as a spreadsheet, a form or a course site saves them: a row an attempt.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "marking/columns.hpp"

namespace gradstep::marking {

struct Cell {
  Place place;
  std::string text;          ///< Empty where it is blank.
  std::string right_answer;  ///< As Moodle gives it, which tells the version if nothing else does.
};

struct Student {
  std::vector<std::string> identity;  ///< One for each of the sheet's `identity_columns`.
  std::string name;                   ///< Never empty. The next three may be.
  std::string id;
  std::string email;
  std::string section;
  std::string version;  ///< As typed.
  std::vector<Cell> cells;
  std::size_t attempts = 1;
  std::string fault;  ///< Why the row as a whole cannot be marked, if it cannot.

  /// What tells this student from others, as far as the table can.
  const std::string& key() const { return !id.empty() ? id : !email.empty() ? email : name; }
};

struct ClassSheet {
  std::vector<std::string> identity_columns;
  bool has_versions = false;
  bool has_decimal_commas = false;
  std::vector<Student> students;  ///< Each once, with the last attempt.
  std::vector<std::string> notices;
  std::vector<Error> errors;  ///< All that stops the marking.
};

/// See map_columns. Throws Error only if the file is no table at all.
ClassSheet read_class_sheet(const std::shared_ptr<const Source>& source,
                            const std::vector<std::string>& choices, std::size_t versions,
                            Scheme& scheme);

/// A cell without the apostrophe that keeps a spreadsheet from running it as a formula.
std::string without_apostrophe(std::string cell);
/// A student's key as it is compared: a spreadsheet drops an id's leading zeros.
std::string comparable(std::string_view key);

}  // namespace gradstep::marking
