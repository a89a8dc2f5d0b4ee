// Where results go: standard output, or a file that appears whole or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "api/host.hpp"
#include "cli/console.hpp"

namespace gradstep::cli {

/// If a pipe's reader has gone, the program ends quietly.
class OutputFile final : public api::Output {
 public:
  OutputFile(const std::string& path, Console& console);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Without `commit`, the file stays as it was.
  ~OutputFile() override;

  /// The regular file that this replaces or adds to, if there is one.
  const std::optional<FileFacts>& old_file() const { return old_file_; }
  const std::string& name() const { return name_; }

  bool shows_on_terminal() const override { return is_terminal_; }
  bool wants_colour() const override;
  void write(std::string_view bytes) override;
  void finish() override;
  void commit() override;

 private:
  void open_draft();
  [[noreturn]] void fail() const;

  Console& console_;
  std::string name_;
  int descriptor_ = -1;
  bool is_terminal_ = false;
  std::optional<FileFacts> old_file_;  ///< The regular file that is there already.
  std::filesystem::path target_;
  std::string draft_;  ///< Written beside `target_`, then renamed to it.
};

/// Removes the unfinished files. Safe in a signal handler.
void discard_drafts();

}  // namespace gradstep::cli
