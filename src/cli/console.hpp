// Standard error: messages, and a line of progress that they wipe. Any thread may call these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/error.hpp"

namespace gradstep::cli {

/// Whether the descriptor is a terminal that understands escape codes.
bool is_terminal(int descriptor);

/// A terminal gets colour unless NO_COLOR is set.
bool wants_colour(int descriptor);

/// Writes all of `bytes`. Returns false, with errno set, if it cannot.
bool write_all(int descriptor, std::string_view bytes);

/// Wipes the progress line and writes `text`, which ends with a line break.
void tell(std::string_view text);

/// Tells of an error in `source` as a compiler would.
void report(const Error& error, const Source& source);

/// Tells of an error that belongs to no file, such as bad usage.
void report(const Error& error);

/// Progress shows on a terminal alone, and only once the work has proved long.
void show_problems_done(std::size_t count);
void show_steps_done(std::int64_t done, std::int64_t total);
void wipe_progress();

}  // namespace gradstep::cli
