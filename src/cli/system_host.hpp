// The operating system as the library's host: its files, its cores and the terminal.
#pragma once

#include <map>
#include <mutex>

#include "api/host.hpp"
#include "cli/console.hpp"

namespace gradstep::cli {

class SystemHost final : public api::Host {
 public:
  Console console;

  std::unique_ptr<InputStream> open(const std::string& path) override;
  Kind kind_of(const std::string& path) override;
  std::vector<std::string> files_in(const std::string& folder) override;
  std::string path_from(const std::string& output, const std::string& file) override;
  void expect_input(const std::string& path) override;
  Source read_to_replace(const std::string& path) override;
  std::unique_ptr<api::Output> create(const std::string& path) override;
  void create_folder(const std::string& path) override;

  void report(const Error& error) override { console.report(error); }
  void notify(std::string_view notice) override;
  void progress(const api::Progress& done) override { console.show_progress(done); }
  bool is_interactive() override { return is_terminal(STDIN_FILENO); }
  std::optional<std::string> read_line() override { return read_edited_line(); }

  std::size_t threads() override;
  std::string option_name(std::string_view name) const override { return "--" + std::string(name); }

 private:
  /// The names under which one regular file is read and written; it must not be both.
  struct Uses {
    std::string input;
    std::string output;
  };

  void add_use(const FileFacts& file, std::string Uses::*role, const std::string& name);

  std::mutex mutex_;
  std::map<decltype(FileFacts::id), Uses> uses_;
};

}  // namespace gradstep::cli
