// Reading files. The core has no file system of its own: whoever runs it supplies one.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/error.hpp"

namespace gradstep {

inline constexpr std::size_t max_file_bytes = std::size_t{64} << 20;
inline constexpr int without_time_limit = -1;

class InputStream {
 public:
  virtual ~InputStream() = default;

  /// How many bytes were read: 0 at the end, and nothing if none came in time. Throws Error.
  virtual std::optional<std::size_t> read(std::span<char> bytes, int milliseconds) = 0;
};

class Files {
 public:
  virtual ~Files() = default;

  /// "-" is standard input. Throws an Error, without a span, that names the file.
  virtual std::unique_ptr<InputStream> open(const std::string& path) = 0;
};

/// What messages call a file.
inline std::string name_of_file(const std::string& path) {
  return path == "-" ? "<stdin>" : path;
}

/// `cause` is an errno value.
Error unreadable(const std::string& path, int cause);

/// The whole file. Throws an Error, without a span, that names it.
Source read_source(Files& files, const std::string& path);

/// Where the paths in a problem start from. One without `files` is empty.
struct Folder {
  Files* files = nullptr;
  std::filesystem::path path;

  Source read(const std::string& name) const;
  bool operator==(const Folder&) const = default;
};

}  // namespace gradstep
