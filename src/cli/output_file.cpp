#include "cli/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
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
#ifdef SIGHUP
  constexpr int hang_up = SIGHUP;
#else
  constexpr int hang_up = SIGBREAK;
#endif
  for (const int number : {hang_up, SIGINT, SIGTERM}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(number, discard_and_stop) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

/// The standard stream that is open on this file, as for /dev/stdout, or -1.
int stream_of(const FileFacts& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    const std::optional<FileFacts> open_file = facts_of(stream);
    if (open_file && open_file->id == file.id && file.id != FileFacts().id) return stream;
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
  const bool is_main = api::is_main_output(path);
  if (is_main) name_ = "standard output";
  const std::optional<FileFacts> file = is_main ? facts_of(STDOUT_FILENO) : facts_of(path);
  if (!file && (is_main || errno != ENOENT)) fail();
  if (file) descriptor_ = is_main ? STDOUT_FILENO : stream_of(*file);
  if (!file || file->is_regular) {
    old_file_ = file;
    if (descriptor_ < 0) open_draft();
    return;
  }
  if (descriptor_ < 0) descriptor_ = open(path.c_str(), O_WRONLY);
  if (descriptor_ < 0) fail();
  is_terminal_ = is_terminal(descriptor_);
}

void OutputFile::open_draft() {
  if (old_file_ && access(name_.c_str(), W_OK) != 0) fail();
  target_ = follow_links(name_);
  draft_ = (target_.parent_path() / ".gradstep-XXXXXX").string();
  discard_draft_on_signals();
  descriptor_ = create_unique_file(draft_, name_);
  if (descriptor_ < 0) fail();
  swap_draft(nullptr, draft_.c_str());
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
  std::error_code fault;
  fs::rename(draft_, target_, fault);
  if (fault) throw Error(fmt::format("cannot write {}: {}", name_, fault.message()));
  swap_draft(draft_.c_str(), nullptr);
  draft_.clear();
}

void discard_drafts() {
  for (std::atomic<const char*>& unfinished : unfinished_drafts) {
    if (const char* draft = unfinished.exchange(nullptr)) unlink(draft);
  }
}

}  // namespace gradstep::cli
