#include "base/file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>

namespace gradstep {
namespace {

Error unreadable(const std::string& name, int code) {
  const std::string cause = code == ENOENT   ? "there is no such file"
                            : code == EISDIR ? "it is a folder"
                                             : std::generic_category().message(code);
  return Error(fmt::format("cannot read \"{}\": {}", name, cause));
}

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

Source read_source(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
  if (!file) throw unreadable(path.string(), errno);
  return read_source(file.get(), path.string());
}

Source read_source(std::FILE* stream, std::string name) {
  std::string text;
  std::size_t size = 0;
  while (size == text.size()) {
    if (size > max_file_bytes) {
      throw Error(
          fmt::format("\"{}\" is larger than the limit of {} MB", name, max_file_bytes >> 20));
    }
    text.resize(std::clamp<std::size_t>(2 * size, 4096, max_file_bytes + 1));
    size += std::fread(text.data() + size, 1, text.size() - size, stream);
  }
  if (std::ferror(stream) != 0) throw unreadable(name, errno);
  text.resize(size);
  return {std::move(name), std::move(text)};
}

}  // namespace gradstep
