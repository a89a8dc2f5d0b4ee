// The columns that Google Forms, Moodle, Canvas and Gradescope put round each question of an
// export.
#pragma once

#include <string>
#include <vector>

#include "marking/columns.hpp"

namespace gradstep::marking {

struct SiteColumns {
  /// With the roles of the site's own columns, and the links from a response to those beside it.
  std::vector<Column> columns;
  /// A column of responses, and its column of scores, are headed by the question's own words.
  std::vector<std::string> headings;
  std::vector<std::size_t> questions;  ///< The columns of a site's numbered questions.
};

SiteColumns read_site_columns(const CsvTable& table);

/// The cells that are neither blank nor Moodle's "-".
std::vector<std::string> filled_cells(const CsvTable& table, std::size_t column);

}  // namespace gradstep::marking
