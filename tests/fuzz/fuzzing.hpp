// What the fuzz targets share. Bad input may throw an Error; anything else ends the run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/diagnostic.hpp"

namespace gradstep::fuzzing {

inline Source source_from(const std::uint8_t* data, std::size_t size) {
  return {"input", {data, data + size}};
}

inline void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", claim);
  std::abort();
}

/// An Error must point inside its source, and be printable.
inline void check_error(const Error& error, const Source& source) {
  const std::size_t size = source_of(error, source).text.size();
  require(!error.span.known() || error.span.offset <= size, "an error lies inside its source");
  require(!format_diagnostic(error, source, false).empty(), "an error has a message");
}

}  // namespace gradstep::fuzzing
