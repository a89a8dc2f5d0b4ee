#include "base/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace gradstep {

Error unreadable(const std::string& path, int cause) {
  const std::string words = cause == ENOENT   ? "there is no such file"
                            : cause == EISDIR ? "it is a folder"
                                              : std::generic_category().message(cause);
  return Error(fmt::format("cannot read \"{}\": {}", name_of_file(path), words));
}

Source read_source(Files& files, const std::string& path) {
  const std::unique_ptr<InputStream> stream = files.open(path);
  Source source{name_of_file(path)};
  std::size_t size = 0;
  for (std::size_t count = 1; count > 0; size += count) {
    if (size > max_file_bytes) {
      throw Error(fmt::format("\"{}\" is larger than the limit of {} MB", source.name,
                              max_file_bytes >> 20));
    }
    if (size == source.text.size()) {
      source.text.resize(std::clamp<std::size_t>(2 * size, 4096, max_file_bytes + 1));
    }
    count = stream->read(std::span(source.text).subspan(size), without_time_limit).value_or(0);
  }
  source.text.resize(size);
  return source;
}

Source Folder::read(const std::string& name) const {
  // A problem that names the file "-" does not mean standard input.
  const std::string whole = (name == "-" ? path / "./-" : path / name).string();
  if (files == nullptr) throw unreadable(whole, ENOENT);
  return read_source(*files, whole);
}

}  // namespace gradstep
