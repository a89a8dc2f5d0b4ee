// The folders of an exam: the one that `generate` writes, and the one that marking writes.
#pragma once

#include <filesystem>
#include <optional>

#include "api/output_options.hpp"
#include "generate/exam.hpp"
#include "generate/record.hpp"

namespace gradstep::api {

/// Chooses the versions, and writes the sheets, the keys and the rubrics or else a quiz, with the
/// record that marking needs. Throws Error.
void write_exam_folder(Host& host, generate::Exam& exam, const OutputOptions& output,
                       generate::ItemStyle items);

/// The folder, if `path` is one, or is the record in one.
std::optional<std::filesystem::path> exam_folder_at(Host& host, const std::string& path);

/// Throws Error.
generate::Record read_exam_record(Host& host, const std::filesystem::path& folder);

/// Whether an output is a folder: it is one already or ends in a slash; or, `for_exam`, it is new
/// and has no extension.
bool names_folder(Host& host, const std::string& path, bool for_exam);

/// A file that an earlier run wrote and this one will replace; null if it is not there.
std::shared_ptr<const Source> read_own_output(Host& host, const std::string& path);

}  // namespace gradstep::api
