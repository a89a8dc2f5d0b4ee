// Reading a whole file.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>

#include "base/error.hpp"

namespace gradstep {

inline constexpr std::size_t max_file_bytes = std::size_t{64} << 20;

/// The file's bytes under the name `path`. Throws an Error, without a span, that names the file.
Source read_source(const std::filesystem::path& path);

/// The same for what is left of an open stream, such as standard input.
Source read_source(std::FILE* stream, std::string name);

}  // namespace gradstep
