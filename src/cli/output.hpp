// Where results go: standard output, or a file that appears whole or not at all.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace gradstep::cli {

inline bool is_standard_output(const std::string& path) {
  return path.empty() || path == "-";
}

/// Every method throws Error on failure. If a pipe's reader has gone, the program ends quietly.
class Output {
 public:
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  /// Without `commit`, the file stays as it was.
  ~Output();

  /// Refuses to go on if `input` is the file being written, by whatever name. "-" is standard
  /// input.
  void protect(const std::filesystem::path& input) const;

  bool shows_on_terminal() const;
  bool wants_colour() const;
  void write(std::string_view bytes);
  /// Ends the writing, so that little is left that could make `commit` fail.
  void finish();
  void commit();

 private:
  void open_draft();
  [[noreturn]] void fail() const;

  std::string name_;
  int descriptor_ = -1;
  bool is_terminal_ = false;
  std::optional<struct stat> old_file_;  ///< The regular file that is there already.
  std::filesystem::path target_;
  std::string draft_;  ///< Written beside `target_`, then renamed to it.
};

/// Writes and commits at once.
void write_whole(const std::string& path, std::string_view bytes);

/// -o FILE
Option output_option(std::string& path);

/// Removes the unfinished files. Safe in a signal handler.
void discard_drafts();

}  // namespace gradstep::cli
