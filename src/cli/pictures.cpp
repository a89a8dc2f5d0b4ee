#include "cli/pictures.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <mutex>

#include "cli/output.hpp"

namespace gradstep::cli {
namespace {

namespace fs = std::filesystem;

/// A space or a bracket would end a Markdown link.
std::string percent_encoded(std::string_view name) {
  std::string address;
  for (const unsigned char c : name) {
    const bool is_plain = std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
    address += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return address;
}

void write_file(const fs::path& path, std::string_view bytes) {
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  std::error_code reported_by_writing;
  fs::create_directory(path.parent_path(), reported_by_writing);
  write_whole(path, bytes);
}

}  // namespace

decltype(render::Style::save_picture) picture_saver(const std::string& markdown_path) {
  const fs::path path = markdown_path;
  std::error_code missing;
  const bool is_file = !fs::exists(path, missing) || fs::is_regular_file(path, missing);
  if (is_standard_output(markdown_path) || markdown_path.starts_with("/dev/") || !is_file)
    return {};
  const fs::path folder = path.parent_path() / (path.stem().string() + "-figures");
  return [folder](const std::string& name, std::string_view svg) {
    write_file(folder / name, svg);
    return percent_encoded(folder.filename().string()) + "/" + name;
  };
}

}  // namespace gradstep::cli
