#include "cli/console.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <utility>

#include "base/diagnostic.hpp"

namespace gradstep::cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";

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

void Console::tell(std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(is_progress_visible_, false)) write_all(STDERR_FILENO, wipe_line);
  write_all(STDERR_FILENO, text);
}

void Console::report(const Error& error) {
  if (error.source)
    return tell(format_diagnostic(error, *error.source, wants_colour(STDERR_FILENO)));
  std::string text = fmt::format("gradstep: error: {}\n", harmless(error.what()));
  if (!error.hint.empty()) text += fmt::format("hint: {}\n", harmless(error.hint));
  tell(text);
}

void Console::show_progress(const api::Progress& done) {
  if (!shows_progress_) return;
  const std::lock_guard lock(mutex_);
  problems_ = std::max(problems_, done.problems);
  if (Clock::now() < next_draw_) return;
  std::string text(wipe_line);
  if (problems_ > 0) text += fmt::format("problems done: {}  ", problems_);
  if (done.steps > 0) text += fmt::format("step {} of {}", done.step, done.steps);
  write_all(STDERR_FILENO, text);
  is_progress_visible_ = true;
  next_draw_ = Clock::now() + std::chrono::milliseconds(100);
}

}  // namespace gradstep::cli
