// An exam file: the problems that it gathers, and how they are to be printed and marked.
#pragma once

#include "generate/exam.hpp"

namespace gradstep::generate {

inline constexpr std::int64_t max_exam_versions = 1000;
inline constexpr std::int64_t max_choices = 10;

bool is_exam_file(const Json& root);

/// Sets the exam's settings and adds its problems. `root` was parsed from `source`, and its paths
/// start from `folder`. Throws a located Error.
void read_exam_file(Exam& exam, const std::shared_ptr<const Source>& source, const Json& root,
                    const Folder& folder, const problem::Overrides& overrides);

/// Allows the fault with this name, "kinks", "ties" or "no-gradient"; false if there is none.
bool allow(Allowances& allowed, std::string_view fault);

/// Rules out the variants that the exam in this folder has.
void exclude(Allowances& allowed, const Folder& from, const std::string& exam_folder);

}  // namespace gradstep::generate
