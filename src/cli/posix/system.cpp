// The command line on Linux and macOS.
#include "cli/system.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace gradstep::cli {
namespace {

FileFacts facts_from(const struct stat& file) {
  return {{file.st_dev, file.st_ino}, S_ISREG(file.st_mode)};
}

}  // namespace

void prepare_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

std::optional<FileFacts> facts_of(int descriptor) {
  struct stat file {};
  return fstat(descriptor, &file) == 0 ? std::optional(facts_from(file)) : std::nullopt;
}

std::optional<FileFacts> facts_of(const std::string& path) {
  struct stat file {};
  return stat(path.c_str(), &file) == 0 ? std::optional(facts_from(file)) : std::nullopt;
}

std::vector<std::string> expand_wildcards(const std::string& path) {
  return {path};
}

int create_unique_file(std::string& path, const std::string& like) {
  // The mask can only be read by setting it, so that is done once.
  static const mode_t mask = [] {
    const mode_t found = umask(0);
    umask(found);
    return found;
  }();
  struct stat old {};
  const mode_t mode = stat(like.c_str(), &old) == 0 ? old.st_mode & 0777 : 0666 & ~mask;
  const int descriptor = mkstemp(path.data());
  if (descriptor >= 0) fchmod(descriptor, mode);
  return descriptor;
}

bool wait_for_input(int descriptor, int milliseconds) {
  pollfd request{descriptor, POLLIN, 0};
  return poll(&request, 1, milliseconds) != 0;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

bool is_terminal(int descriptor) {
  return isatty(descriptor) == 1;
}

bool takes_escape_codes(int descriptor) {
  const char* kind = std::getenv("TERM");
  return is_terminal(descriptor) && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace gradstep::cli
