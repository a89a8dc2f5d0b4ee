// gradstep new: a commented problem file to start from.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/diagnostic.hpp"
#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/examples.hpp"
#include "cli/help.hpp"
#include "cli/output.hpp"

namespace gradstep::cli {
namespace {

namespace fs = std::filesystem;

/// Saves the built-in data files that the problem names, but never over a file that is there.
void save_data_files(std::string_view problem, const fs::path& folder) {
  for (const BuiltInFile& file : built_in_files()) {
    if (problem.find(fmt::format("\"{}\"", file.name)) == std::string_view::npos) continue;
    const std::string path = folder / file.name;
    const bool is_there = fs::exists(fs::symlink_status(path));
    if (!is_there) write_whole(path, file.text);
    tell(fmt::format("gradstep: this problem reads {}, which {}\n", harmless(path),
                     is_there ? "is there already" : "has been written for you"));
  }
}

class New final : public Command {
 public:
  OptionList options() override {
    Option kind{"KIND", "", "The kind of question, or the start of its name", &kind_};
    for (const Kind& known : kinds_) kind.choices.push_back(known.name);
    return {kind, output_option(path_)};
  }

  std::vector<Example> examples() const override {
    return {{"See what each kind is", "gradstep new"},
            {"Start a file", "gradstep new backpropagation -o network.json"},
            {"See how a kind is solved", "gradstep new nesterov | gradstep solve -"}};
  }

  Status run() override {
    if (kind_.empty()) {
      if (!path_.empty()) throw Error("KIND is missing", {}, "gradstep new lists the kinds");
      std::string text = "Usage: gradstep new KIND [-o FILE]\n\nKinds:\n";
      for (const Kind& kind : kinds_) text += help_row(kind.name, kind.summary);
      write_whole(path_, text);
      return Done;
    }
    std::error_code absent;
    if (fs::is_regular_file(path_, absent) && !path_.starts_with("/dev/")) {
      throw Error(fmt::format("{} exists already, and may hold your work", path_), {},
                  "choose another name, or remove the file");
    }
    const std::string_view text = std::ranges::find(kinds_, kind_, &Kind::name)->text;
    Output output(path_);
    // First the data, which the next command in a pipe opens as soon as it has the problem.
    save_data_files(text, path_.starts_with("/dev/") ? "" : fs::path(path_).parent_path());
    output.write(text);
    output.commit();
    return Done;
  }

 private:
  const std::vector<Kind> kinds_ = kinds();
  std::string kind_;
  std::string path_;
};

}  // namespace

std::unique_ptr<Command> new_command() {
  return std::make_unique<New>();
}

}  // namespace gradstep::cli
