#include "cli/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/error.hpp"

namespace gradstep::cli {
namespace {

namespace fs = std::filesystem;

/// For the signal handler. Few are open at once: an exam and its key, or a picture on each thread.
std::array<std::atomic<const char*>, 64> unfinished_drafts{};

void swap_draft(const char* old, const char* fresh) {
  for (std::atomic<const char*>& draft : unfinished_drafts) {
    if (const char* expected = old; draft.compare_exchange_strong(expected, fresh)) return;
  }
}

extern "C" void discard_and_stop(int signal_number) {
  discard_drafts();
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void discard_draft_on_signals() {
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(number, discard_and_stop) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// The standard stream that is open on this file, as for /dev/stdout, or -1.
int stream_of(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open_file {};
    if (fstat(stream, &open_file) == 0 && same_file(file, open_file)) return stream;
  }
  return -1;
}

/// Where a link leads, even if nothing is there yet.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

OutputFile::OutputFile(const std::string& path, Console& console) : console_(console), name_(path) {
  struct stat file {};
  if (api::is_main_output(path)) {
    name_ = "standard output";
    descriptor_ = STDOUT_FILENO;
    if (fstat(descriptor_, &file) != 0) fail();
  } else if (stat(path.c_str(), &file) == 0) {
    descriptor_ = stream_of(file);
  } else {
    if (errno != ENOENT) fail();
    open_draft();
    return;
  }
  if (S_ISREG(file.st_mode)) {
    old_file_ = file;
    if (descriptor_ < 0) open_draft();
    return;
  }
  if (descriptor_ < 0) descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail();
  is_terminal_ = is_terminal(descriptor_);
}

void OutputFile::open_draft() {
  if (old_file_ && access(name_.c_str(), W_OK) != 0) fail();
  target_ = follow_links(name_);
  draft_ = target_.parent_path() / ".gradstep-XXXXXX";
  discard_draft_on_signals();
  descriptor_ = mkstemp(draft_.data());
  if (descriptor_ < 0) fail();
  swap_draft(nullptr, draft_.c_str());
  // The mask can only be read by setting it, so that is done once.
  static const mode_t mask = [] {
    const mode_t found = umask(0);
    umask(found);
    return found;
  }();
  fchmod(descriptor_, old_file_ ? old_file_->st_mode & 0777 : 0666 & ~mask);
}

OutputFile::~OutputFile() {
  if (descriptor_ > STDERR_FILENO) close(descriptor_);
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  swap_draft(draft_.c_str(), nullptr);
}

void OutputFile::fail() const {
  const char* cause = std::strerror(errno);
  throw Error(fmt::format("cannot write {}: {}", name_, cause));
}

bool OutputFile::shows_on_terminal() const {
  return isatty(descriptor_) == 1;
}

bool OutputFile::wants_colour() const {
  return is_terminal_ && cli::wants_colour(descriptor_);
}

void OutputFile::write(std::string_view bytes) {
  if (is_terminal_) console_.wipe_progress();
  if (write_all(descriptor_, bytes)) return;
  if (errno != EPIPE) fail();
  // Nobody wants the rest, so don't wait for threads that are still reading or solving.
  console_.wipe_progress();
  std::_Exit(EXIT_SUCCESS);
}

void OutputFile::finish() {
  if (!draft_.empty() && descriptor_ >= 0 && close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::commit() {
  if (draft_.empty()) return;
  finish();
  if (rename(draft_.c_str(), target_.c_str()) != 0) fail();
  swap_draft(draft_.c_str(), nullptr);
  draft_.clear();
}

void discard_drafts() {
  for (std::atomic<const char*>& unfinished : unfinished_drafts) {
    if (const char* draft = unfinished.exchange(nullptr)) unlink(draft);
  }
}

}  // namespace gradstep::cli
