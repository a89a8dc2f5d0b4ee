// An Error as a compiler would print it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace gradstep {

/// Both count from 1, and the column counts characters, not bytes.
struct Position {
  std::size_t line = 1;
  std::size_t column = 1;
};

/// The error's own source if it has one, or else the problem's.
const Source& source_of(const Error& error, const Source& problem_source);

/// Where the error starts. One without a span is at the start of its source.
Position locate(const Error& error, const Source& problem_source);

/// "file:line:column: error: message", the line with carets under the fault, then the hint.
/// Ends with a line break.
std::string format_diagnostic(const Error& error, const Source& problem_source, bool colour);

/// The text as valid UTF-8 that cannot steer a terminal: a tab or line break becomes a space, and
/// any other control character or broken byte becomes U+FFFD.
std::string harmless(std::string_view text);

}  // namespace gradstep
