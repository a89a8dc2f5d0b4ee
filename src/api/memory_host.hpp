// A host with no file system and no terminal: its files are strings, and it keeps what it is told.
#pragma once

#include <functional>
#include <map>

#include "api/host.hpp"

namespace gradstep::api {

class MemoryHost : public Host {
 public:
  /// By path, without "." or "..". A folder is there while it has a file.
  std::map<std::string, std::string> files;
  /// The paths that have been written, in order.
  std::vector<std::string> written;
  std::string main_output;
  std::vector<Error> errors;
  std::vector<std::string> notices;
  /// May throw Stopped.
  std::function<void(const Progress&)> on_progress;

  std::unique_ptr<InputStream> open(const std::string& path) override;
  Kind kind_of(const std::string& path) override;
  std::vector<std::string> files_in(const std::string& folder) override;
  std::string path_from(const std::string& output, const std::string& file) override;
  std::unique_ptr<Output> create(const std::string& path) override;
  void report(const Error& error) override { errors.push_back(error); }
  void notify(std::string_view notice) override { notices.emplace_back(notice); }
  void progress(const Progress& done) override {
    if (on_progress) on_progress(done);
  }
  std::string option_name(std::string_view name) const override;
};

}  // namespace gradstep::api
