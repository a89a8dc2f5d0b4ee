#include "cli/console.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <string>
#include <utility>

#include "base/diagnostic.hpp"

namespace gradstep::cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";

}  // namespace

bool wants_colour(int descriptor) {
  const char* refusal = std::getenv("NO_COLOR");
  return (refusal == nullptr || *refusal == '\0') && takes_escape_codes(descriptor);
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
