// What a piece of work throws, as text that a test can compare whole.
#pragma once

#include <string>

#include "base/diagnostic.hpp"

namespace gradstep::testing {

/// "line:column: message | hint", after the file's name if it is not `source`; or "no error".
template <class Work>
std::string failure_of(const Source& source, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    const Position position = locate(error, source);
    const std::string& file = source_of(error, source).name;
    return (file == source.name ? "" : file.substr(file.rfind('/') + 1) + ":") +
           std::to_string(position.line) + ":" + std::to_string(position.column) + ": " +
           error.what() + (error.hint.empty() ? "" : " | " + error.hint);
  }
  return "no error";
}

}  // namespace gradstep::testing
