// A class's marks for the instructor, for the course's site, for scripts and for each student.
// With `hint`, feedback gives no answer away.
#pragma once

#include <string>
#include <vector>

#include "marking/marks.hpp"
#include "marking/overrides.hpp"

namespace gradstep::exporting {

// class_report.cpp

/// The spread of the marks, each part's difficulty and commonest slips, and each student's mark.
document::Document class_report(const marking::Marks& marks);
/// Adds every student's feedback, for a report that has no files of feedback beside it.
void add_feedback(document::Document& report, const marking::Marks& marks, bool hint);
std::string class_json(const marking::Marks& marks, bool hint);
/// A row for each student, with each verdict and the feedback.
std::string class_csv(const marking::Marks& marks, bool hint);

// gradebook.cpp

void append_csv_row(std::string& out, const std::vector<std::string>& cells);
/// It starts with the columns that Canvas needs, and has those by which Moodle knows a student.
std::string gradebook(const marking::Marks& marks);
/// The totals alone, since Canvas takes every other column for a new assignment.
std::string canvas_gradebook(const marking::Marks& marks);

struct ReviewList {
  std::string csv;
  std::size_t open = 0;  ///< Its rows that have no override.
};

/// What a person should look at, and every override, `unmatched` ones included.
ReviewList review_list(const marking::Marks& marks,
                       const std::vector<marking::Override>& unmatched);

// feedback.cpp

/// What to say about one answer, with the asks by their letters; empty if it is simply correct.
std::string feedback_on(const marking::Marks& marks, const marking::MarkedAnswer& answer,
                        bool hint);
document::Document feedback_sheet(const marking::Marks& marks, const marking::Paper& paper,
                                  bool hint);
/// For each paper a different name without extension, of letters, digits and hyphens alone.
std::vector<std::string> feedback_names(const marking::Marks& marks);

}  // namespace gradstep::exporting
