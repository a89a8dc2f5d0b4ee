// The files that the paths of a request stand for.
#pragma once

#include <string>
#include <vector>

#include "api/host.hpp"

namespace gradstep::api {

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
  std::string name() const { return name_of_file(path); }
  /// Where the paths in its problems start from.
  Folder folder(Files& files) const;
};

/// For a request that takes one problem.
Error holds_several(const std::string& name);

/// A folder stands for its .json and .jsonl files, with q2 before q10. Throws Error if it has none.
std::vector<Input> expand_inputs(Host& host, const std::vector<std::string>& paths);

}  // namespace gradstep::api
