// gradstep new: a commented problem file to start from.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "api/examples.hpp"
#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/help.hpp"

namespace gradstep::cli {
namespace {

namespace fs = std::filesystem;

/// Saves the built-in data files that the problem names, but never over a file that is there.
void save_data_files(api::Host& host, std::string_view problem, const fs::path& folder) {
  for (const api::BuiltInFile& file : api::built_in_files()) {
    if (problem.find(fmt::format("\"{}\"", file.name)) == std::string_view::npos) continue;
    const std::string path = (folder / file.name).string();
    const bool is_there = fs::exists(fs::symlink_status(path));
    if (!is_there) host.write_whole(path, file.text);
    host.notify(fmt::format("this problem reads {}, which {}", path,
                            is_there ? "is there already" : "has been written for you"));
  }
}

class New final : public api::Request {
 public:
  OptionList options() override {
    Option kind{"KIND", "", "The kind of question, or the start of its name", &kind_};
    for (const api::Example& known : kinds_) kind.choices.push_back(known.name);
    return {kind, api::output_option(path_)};
  }

 private:
  api::Status carry_out(api::Host& host) const override {
    if (kind_.empty()) {
      if (!path_.empty()) throw Error("KIND is missing", {}, "gradstep new lists the kinds");
      std::string text = "Usage: gradstep new KIND [-o FILE]\n\nKinds:\n";
      for (const api::Example& kind : kinds_) text += help_row(kind.name, kind.summary);
      host.write_whole(path_, text);
      return api::Done;
    }
    const api::Host::Kind there = host.kind_of(path_);
    if (there == api::Host::Kind::File) {
      throw Error(fmt::format("{} exists already, and may hold your work", path_), {},
                  "choose another name, or remove the file");
    }
    const std::string_view text = std::ranges::find(kinds_, kind_, &api::Example::name)->text;
    const std::unique_ptr<api::Output> output = host.create(path_);
    // First the data, which the next command in a pipe opens as soon as it has the problem.
    save_data_files(host, text,
                    there == api::Host::Kind::Stream ? "" : fs::path(path_).parent_path());
    output->write(text);
    output->commit();
    return api::Done;
  }

  const std::vector<api::Example> kinds_ = api::examples(true);
  std::string kind_;
  std::string path_;
};

}  // namespace

std::unique_ptr<api::Request> new_command() {
  return std::make_unique<New>();
}

}  // namespace gradstep::cli
