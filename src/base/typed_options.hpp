// Spans for what was typed on the command line, so that an error can point into an option as it
// points into a file. They lie past the end of the largest file, and last as long as the process.
#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"

namespace gradstep {

/// The span of `value` in a line such as `--ask 'value'`.
Span span_in_option(std::string_view option, std::string_view value);

bool is_in_option(Span span);

inline bool is_in_file(Span span) {
  return span.known() && !is_in_option(span);
}

/// The line that holds a span for which `is_in_option`, with the span's place in that line.
Text option_at(Span span);

}  // namespace gradstep
