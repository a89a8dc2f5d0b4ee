// Standard error: messages, and a line of progress that they wipe.
#pragma once

#include <unistd.h>

#include <chrono>
#include <mutex>
#include <string_view>

#include "api/host.hpp"
#include "cli/system.hpp"

namespace gradstep::cli {

/// A terminal gets colour unless NO_COLOR is set.
bool wants_colour(int descriptor);

/// Any thread may call its methods.
class Console {
 public:
  /// Wipes the progress line and writes `text`, which ends with a line break.
  void tell(std::string_view text);
  /// Tells of an error as a compiler would.
  void report(const Error& error);
  /// Progress shows on a terminal alone, and only once the work has proved long.
  void show_progress(const api::Progress& done);
  void wipe_progress() { tell(""); }

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  const bool shows_progress_ = takes_escape_codes(STDERR_FILENO);
  Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(500);
  bool is_progress_visible_ = false;
  std::size_t problems_ = 0;
};

}  // namespace gradstep::cli
