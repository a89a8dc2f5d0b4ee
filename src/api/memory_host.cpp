#include "api/memory_host.hpp"

#include <algorithm>
#include <cerrno>

#include "base/text.hpp"

namespace gradstep::api {
namespace {

std::string normal_path(const std::string& path) {
  return std::filesystem::path(path).lexically_normal().generic_string();
}

/// What the paths of the files in a folder start with.
std::string folder_prefix(const std::string& folder) {
  const std::string prefix = normal_path(folder + "/");
  return prefix == "." ? "" : prefix;
}

class MemoryInput final : public InputStream {
 public:
  explicit MemoryInput(std::string text) : text_(std::move(text)) {}

  std::optional<std::size_t> read(std::span<char> bytes, int /*milliseconds*/) override {
    const std::size_t count = text_.copy(bytes.data(), bytes.size(), taken_);
    taken_ += count;
    return count;
  }

 private:
  std::string text_;
  std::size_t taken_ = 0;
};

class MemoryOutput final : public Output {
 public:
  MemoryOutput(MemoryHost& host, std::string path) : host_(host), path_(std::move(path)) {}

  void write(std::string_view bytes) override {
    (is_main_output(path_) ? host_.main_output : draft_) += bytes;
  }

  void commit() override {
    if (is_main_output(path_)) return;
    host_.files[path_] = std::move(draft_);
    host_.written.push_back(path_);
  }

 private:
  MemoryHost& host_;
  std::string path_;
  std::string draft_;
};

}  // namespace

std::unique_ptr<InputStream> MemoryHost::open(const std::string& path) {
  const auto file = files.find(normal_path(path));
  if (file == files.end()) throw unreadable(path, kind_of(path) == Kind::Folder ? EISDIR : ENOENT);
  return std::make_unique<MemoryInput>(file->second);
}

Host::Kind MemoryHost::kind_of(const std::string& path) {
  if (path == "-") return Kind::Stream;
  if (files.contains(normal_path(path))) return Kind::File;
  const std::string prefix = folder_prefix(path);
  const auto next = files.lower_bound(prefix);
  return next != files.end() && next->first.starts_with(prefix) ? Kind::Folder : Kind::Missing;
}

std::vector<std::string> MemoryHost::files_in(const std::string& folder) {
  const std::string prefix = folder_prefix(folder);
  std::vector<std::string> paths;
  for (const auto& [path, text] : files) {
    if (path.starts_with(prefix) && path.find('/', prefix.size()) == std::string::npos) {
      paths.push_back(path);
    }
  }
  return paths;
}

std::string MemoryHost::path_from(const std::string& output, const std::string& file) {
  const std::filesystem::path folder = std::filesystem::path(normal_path(output)).parent_path();
  return std::filesystem::path(normal_path(file)).lexically_proximate(folder).generic_string();
}

std::unique_ptr<Output> MemoryHost::create(const std::string& path) {
  return std::make_unique<MemoryOutput>(*this, normal_path(path));
}

std::string MemoryHost::option_name(std::string_view name) const {
  std::string key(name);
  replace_all(key, "-", "_");
  return in_quotes(key);
}

}  // namespace gradstep::api
