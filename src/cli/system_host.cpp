#include "cli/system_host.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "base/diagnostic.hpp"
#include "cli/output_file.hpp"

namespace gradstep::cli {
namespace {

namespace fs = std::filesystem;

class InputFile final : public InputStream {
 public:
  explicit InputFile(const std::string& path)
      : path_(path), descriptor_(path == "-" ? STDIN_FILENO : ::open(path.c_str(), O_RDONLY)) {
    if (descriptor_ < 0) throw unreadable(path_, errno);
  }
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() override {
    if (descriptor_ != STDIN_FILENO) close(descriptor_);
  }

  std::optional<std::size_t> read(std::span<char> bytes, int milliseconds) override {
    if (!wait_for_input(descriptor_, milliseconds)) return std::nullopt;
    const ssize_t count = ::read(descriptor_, bytes.data(), static_cast<unsigned>(bytes.size()));
    if (count < 0) throw unreadable(path_, errno);
    return count;
  }

 private:
  std::string path_;
  int descriptor_;
};

}  // namespace

void SystemHost::add_use(const FileFacts& file, std::string Uses::*role, const std::string& name) {
  const std::lock_guard lock(mutex_);
  Uses& uses = uses_[file.id];
  uses.*role = name;
  if (uses.input.empty() || uses.output.empty()) return;
  throw api::Stopped(fmt::format("writing {} would overwrite {}; send the output to another file",
                                 uses.output, uses.input));
}

void SystemHost::expect_input(const std::string& path) {
  const std::optional<FileFacts> file = path == "-" ? facts_of(STDIN_FILENO) : facts_of(path);
  if (!file || !file->is_regular) return;
  add_use(*file, &Uses::input, path == "-" ? "standard input" : "the input " + path);
}

std::unique_ptr<InputStream> SystemHost::open(const std::string& path) {
  expect_input(path);
  return std::make_unique<InputFile>(path);
}

Source SystemHost::read_to_replace(const std::string& path) {
  struct PlainFiles final : Files {
    std::unique_ptr<InputStream> open(const std::string& name) override {
      return std::make_unique<InputFile>(name);
    }
  } files;
  return read_source(files, path);
}

std::unique_ptr<api::Output> SystemHost::create(const std::string& path) {
  auto output = std::make_unique<OutputFile>(path, console);
  if (const auto& old = output->old_file()) add_use(*old, &Uses::output, output->name());
  return output;
}

api::Host::Kind SystemHost::kind_of(const std::string& path) {
  // These may lead to a regular file, but no other file lies beside them.
  if (path == "-" || path.starts_with("/dev/std") || path.starts_with("/dev/fd/")) {
    return Kind::Stream;
  }
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (!fs::exists(status)) return Kind::Missing;
  if (fs::is_directory(status)) return Kind::Folder;
  return fs::is_regular_file(status) ? Kind::File : Kind::Stream;
}

std::vector<std::string> SystemHost::files_in(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code fault;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, fault)) {
    if (!entry.is_directory()) paths.push_back(entry.path().string());
  }
  if (fault) throw Error(fmt::format("cannot read the folder {}: {}", folder, fault.message()));
  return paths;
}

std::string SystemHost::path_from(const std::string& output, const std::string& file) {
  const fs::path whole = fs::weakly_canonical(fs::absolute(file));
  if (api::is_main_output(output)) return whole.generic_string();
  return fs::proximate(whole, fs::absolute(output).parent_path()).generic_string();
}

void SystemHost::create_folder(const std::string& path) {
  std::error_code reported_by_writing;
  fs::create_directories(path, reported_by_writing);
}

void SystemHost::notify(std::string_view notice) {
  console.tell(fmt::format("gradstep: {}\n", harmless(notice)));
}

std::size_t SystemHost::threads() {
#ifdef __linux__
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace gradstep::cli
