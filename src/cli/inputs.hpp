// The files that the arguments of a command stand for.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace gradstep::cli {

struct Input {
  enum class Kind {
    File,    ///< One problem.
    Lines,   ///< JSON Lines.
    Stream,  ///< Standard input or a pipe, which may hold either.
    Text,    ///< One problem, in `text`.
  };
  Kind kind = Kind::File;
  std::string path;  ///< "-" for standard input.
  std::string text;

  /// What messages call it.
  std::string name() const { return path == "-" ? "<stdin>" : path; }
  /// Where the paths in its problems start from.
  std::filesystem::path folder() const;
};

Input input_at(const std::string& path);

/// For a command that takes one problem.
Error holds_several(const std::string& name);

/// A folder stands for its .json and .jsonl files, with q2 before q10. Throws Error if it has none.
std::vector<Input> expand_inputs(const std::vector<std::string>& paths);

}  // namespace gradstep::cli
