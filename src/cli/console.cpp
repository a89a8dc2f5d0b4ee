#include "cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <string>

#include "base/diagnostic.hpp"

namespace gradstep::cli {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds first_delay{500};
constexpr std::chrono::milliseconds redraw_interval{100};
constexpr std::string_view wipe_line = "\r\x1b[K";

struct ProgressLine {
  std::mutex mutex;
  const bool enabled = is_terminal(STDERR_FILENO);
  Clock::time_point next_draw = Clock::now() + first_delay;
  bool visible = false;
  std::size_t problems = 0;

  void draw(std::int64_t step, std::int64_t steps) {
    if (Clock::now() < next_draw) return;
    std::string text(wipe_line);
    if (problems > 0) text += fmt::format("problems done: {}  ", problems);
    if (steps > 0) text += fmt::format("step {} of {}", step, steps);
    write_all(STDERR_FILENO, text);
    visible = true;
    next_draw = Clock::now() + redraw_interval;
  }

  void wipe() {
    if (visible) write_all(STDERR_FILENO, wipe_line);
    visible = false;
  }
};

ProgressLine& progress_line() {
  static ProgressLine line;
  return line;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

bool is_terminal(int descriptor) {
  return isatty(descriptor) == 1 && environment("TERM") != "dumb";
}

bool wants_colour(int descriptor) {
  return environment("NO_COLOR").empty() && is_terminal(descriptor);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

void tell(std::string_view text) {
  ProgressLine& line = progress_line();
  const std::lock_guard lock(line.mutex);
  line.wipe();
  write_all(STDERR_FILENO, text);
}

void report(const Error& error, const Source& source) {
  tell(format_diagnostic(error, source, wants_colour(STDERR_FILENO)));
}

void report(const Error& error) {
  if (error.source) return report(error, *error.source);
  std::string text = fmt::format("gradstep: error: {}\n", harmless(error.what()));
  if (!error.hint.empty()) text += fmt::format("hint: {}\n", harmless(error.hint));
  tell(text);
}

void show_problems_done(std::size_t count) {
  ProgressLine& line = progress_line();
  if (!line.enabled) return;
  const std::lock_guard lock(line.mutex);
  line.problems = count;
  line.draw(0, 0);
}

void show_steps_done(std::int64_t done, std::int64_t total) {
  ProgressLine& line = progress_line();
  if (!line.enabled) return;
  const std::lock_guard lock(line.mutex);
  line.draw(done, total);
}

void wipe_progress() {
  tell("");
}

}  // namespace gradstep::cli
