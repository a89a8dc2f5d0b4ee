// The marks that a person has set, which must survive marking again. They are typed into the
// Override column of the review list, or over a mark in the gradebook.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "marking/marks.hpp"

namespace gradstep::marking {

inline constexpr std::string_view whole_paper = "Total";  ///< In place of a part.

struct Override {
  std::string student;
  std::string key;  ///< An id or an email address; empty to go by the name.
  std::string part;
  double points = 0;
  std::string comment;
  Error blame{""};  ///< Points at its cell.
};

/// These throw an Error that points into a file.
std::vector<Override> overrides_in_review(const std::shared_ptr<const Source>& review);
/// The marks in `edited` that differ from those in `written`, the gradebook as we left it.
std::vector<Override> overrides_in_gradebook(const std::shared_ptr<const Source>& edited,
                                             const std::shared_ptr<const Source>& written);

/// Later ones win. Returns those whose student is not in the class, which must be kept too.
std::vector<Override> apply_overrides(const std::vector<Override>& overrides, Marks& marks);

}  // namespace gradstep::marking
