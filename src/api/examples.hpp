// The files of problems/, which the build puts into the binary.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gradstep::api {

struct BuiltInFile {
  std::string_view name;
  std::string_view text;
};

/// In the order of their names. CMake writes the definition.
std::span<const BuiltInFile> built_in_files();

/// A kind of question, which has one commented file.
struct Example {
  std::string name;
  std::string_view summary;  ///< The file's first line.
  std::string_view text;
};

/// The problems, and `with_exam` the exam file too.
std::vector<Example> examples(bool with_exam = false);

}  // namespace gradstep::api
