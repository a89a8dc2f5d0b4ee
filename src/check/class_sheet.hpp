// A class's answers, as a spreadsheet or a web form saves them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "problem/problem.hpp"

namespace gradstep::check {

struct Student {
  std::vector<std::string> identity;  ///< One for each of the sheet's `identity_columns`.
  std::string variant;                ///< As typed.
  std::vector<std::string> answers;   ///< One for each ask; empty where the cell is blank.
  std::string fault;                  ///< Why the row as a whole cannot be marked, if it cannot.
};

struct ClassSheet {
  std::vector<std::string> identity_columns;
  bool has_variants = false;
  std::vector<problem::Ask> asks;
  std::vector<std::string> ignored_columns;  ///< They hold text, and are no asks.
  std::vector<Student> students;
};

/// The columns' asks are read against `structure`. Throws an Error that points into the file.
ClassSheet read_class_sheet(const std::shared_ptr<const Source>& source,
                            const problem::Structure& structure);

}  // namespace gradstep::check
