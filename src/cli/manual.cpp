// gradstep manual: the man page, in roff.
#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/help.hpp"

namespace gradstep::cli {
namespace {

/// Keeps hyphens, quotes and carets as typed, so that a command can be copied from the page.
std::string roff(std::string_view text) {
  std::string out = "\\&";
  for (const char c : text) {
    switch (c) {
      case '-': out += "\\-"; break;
      case '\'': out += "\\(aq"; break;
      case '^': out += "\\(ha"; break;
      case '\\': out += "\\e"; break;
      default: out += c;
    }
  }
  return out;
}

std::string command_section(const Command& entry) {
  const std::unique_ptr<api::Request> command = entry.make();
  const OptionList options = command->options();
  std::string out =
      fmt::format(".SS {}\n{}.\n", roff(synopsis(entry.name, options)), roff(entry.summary));
  for (const Option& option : options) {
    out += fmt::format(".TP\n.B {}\n{}.\n", roff(label(option)), roff(explanation(option)));
  }
  for (const Example& example : examples_of(entry)) {
    out += fmt::format(".PP\n{}:\n.RS 4\n.EX\n{}\n.EE\n.RE\n", roff(example.purpose),
                       roff(example.command));
  }
  return out;
}

class Manual final : public api::Request {
 public:
  OptionList options() override { return {api::output_option(path_)}; }

 private:
  api::Status carry_out(api::Host& host) const override {
    std::string page = fmt::format(
        ".TH GRADSTEP 1 \"\" \"gradstep {}\" \"User Commands\"\n"
        ".SH NAME\ngradstep \\- {}\n"
        ".SH SYNOPSIS\n.B gradstep\n.I COMMAND\n.RI [ ARGUMENT ...]\n"
        ".SH DESCRIPTION\nA problem is a short JSON file, and\n.B gradstep new\n"
        "prints one to start from. Results go to standard output, and errors and progress to\n"
        "standard error.\n.SH COMMANDS\n",
        GRADSTEP_VERSION, tagline);
    for (const Command& entry : commands()) page += command_section(entry);
    page += fmt::format(
        ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf set and not empty, a terminal gets no colour.\n"
        ".SH EXIT STATUS\n{}\n",
        status_help);
    host.write_whole(path_, page);
    return api::Done;
  }

  std::string path_;
};

}  // namespace

std::unique_ptr<api::Request> manual_command() {
  return std::make_unique<Manual>();
}

}  // namespace gradstep::cli
