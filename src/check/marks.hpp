// A class's marks: one for each accepted answer, and part of one for following through.
#pragma once

#include "check/class_sheet.hpp"
#include "check/finding.hpp"

namespace gradstep::check {

struct Paper {
  const Student* student = nullptr;
  Findings findings;  ///< None if the row could not be marked.
  std::string fault;  ///< Why not.
};

struct Marks {
  const ClassSheet& sheet;
  std::vector<Paper> papers;
  double follow_through = 0.5;  ///< The mark for an answer that follows from a wrong one.
  bool hint = false;            ///< Feedback gives no answer away.

  /// As it is printed; empty for a paper that could not be marked.
  std::string mark_of(const Paper& paper) const;
  /// One line for each answer that is not simply correct.
  std::vector<std::string> feedback_on(const Paper& paper) const;
};

struct SlipCount {
  const Slip* slip;
  std::size_t students;
};

/// Commonest first. Where several slips give a student's number, the likeliest counts.
std::vector<SlipCount> count_slips(const Marks& marks);

document::Document class_report(const Marks& marks, std::string title);
std::string class_json(const Marks& marks);

/// The header, then a row for each student.
std::vector<std::vector<std::string>> class_rows(const Marks& marks);

}  // namespace gradstep::check
