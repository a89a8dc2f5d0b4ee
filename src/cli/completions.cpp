// gradstep completions: scripts that teach bash, zsh and fish the commands and their options.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.hpp"

namespace gradstep::cli {
namespace {

/// For the inside of a single-quoted word. `special` are the characters that take a backslash.
std::string escape(std::string_view text, std::string_view special = "") {
  std::string out;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) out += '\\';
    out += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return out;
}

std::string choices_of(const Option& option) {
  return fmt::to_string(fmt::join(option.choices, " "));
}

std::string bash_case(std::string_view command, const OptionList& options) {
  std::string names = "--help";
  std::string after_option;
  std::string operand = "words=''";
  for (const Option& option : options) {
    const std::string offer =
        option.takes_files() ? "files=1" : fmt::format("words='{}'", choices_of(option));
    if (option.is_operand()) {
      operand = offer;
      continue;
    }
    names += fmt::format(" {}", option.name);
    if (option.is_flag()) continue;
    const std::string letter = option.letter == '\0' ? "" : fmt::format(" | -{}", option.letter);
    after_option += fmt::format("        {}{}) {} ;;\n", option.name, letter, offer);
  }
  return fmt::format(
      "    {})\n      case $3 in\n{}"
      "        *) if [[ $2 == -* ]]; then words='{}'; else {}; fi ;;\n      esac ;;\n",
      command, after_option, names, operand);
}

std::string bash_script() {
  std::string names = "--help --version";
  std::string cases;
  for (const Command& entry : commands()) {
    names += fmt::format(" {}", entry.name);
    cases += bash_case(entry.name, entry.make()->options());
  }
  return fmt::format(R"(# shellcheck shell=bash
_gradstep() {{
  local words='' files=''
  if ((COMP_CWORD == 1)); then
    words='{}'
  else case ${{COMP_WORDS[1]}} in
{}  esac fi
  COMPREPLY=()
  if [[ $files ]]; then
    compopt -o default
  else
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
  fi
}}
complete -F _gradstep gradstep
)",
                     names, cases);
}

std::string zsh_argument(const Option& option) {
  const std::string_view many = option.repeats() ? "*" : "";
  const std::string offer = option.takes_files()     ? "_files"
                            : option.choices.empty() ? " "
                                                     : "(" + choices_of(option) + ")";
  if (option.is_operand()) return fmt::format("'{}:{}:{}'", many, option.name, offer);
  const std::string names = option.letter == '\0'
                                ? std::string(option.name)
                                : fmt::format("'{{-{},{}}}'", option.letter, option.name);
  const std::string value = option.is_flag() ? "" : fmt::format(":{}:{}", option.value, offer);
  return fmt::format("'{}{}[{}]{}'", many, names, escape(option.help, "[]"), value);
}

std::string zsh_script() {
  std::string names;
  std::string cases;
  for (const Command& entry : commands()) {
    names += fmt::format("  '{}:{}'\n", entry.name, escape(entry.summary));
    cases += fmt::format("  {}) _arguments '--help[Show the help]'", entry.name);
    const std::unique_ptr<api::Request> command = entry.make();
    for (const Option& option : command->options()) cases += " \\\n    " + zsh_argument(option);
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef gradstep
local -a subcommands=(
{})
if ((CURRENT == 2)); then
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string fish_line(std::string_view command, const Option& option) {
  std::string out =
      fmt::format("complete -c gradstep -n '__fish_seen_subcommand_from {}'", command);
  if (!option.is_operand()) {
    out += fmt::format(" -l {} -d '{}'", option.name.substr(2), escape(option.help));
    if (option.letter != '\0') out += fmt::format(" -s {}", option.letter);
    if (!option.is_flag()) out += option.takes_files() ? " -r" : " -x";
  }
  if (option.takes_files()) out += " -F";
  if (!option.choices.empty()) out += fmt::format(" -a '{}'", choices_of(option));
  return out + '\n';
}

std::string fish_script() {
  std::string out = "complete -c gradstep -f\ncomplete -c gradstep -s h -l help\n";
  for (const Command& entry : commands()) {
    out += fmt::format("complete -c gradstep -n __fish_use_subcommand -a {} -d '{}'\n", entry.name,
                       escape(entry.summary));
    const std::unique_ptr<api::Request> command = entry.make();
    for (const Option& option : command->options()) out += fish_line(entry.name, option);
  }
  return out;
}

class Completions final : public api::Request {
 public:
  OptionList options() override {
    return {{.name = "SHELL",
             .help = "Your shell",
             .target = &shell_,
             .choices = {"bash", "zsh", "fish"},
             .required = true},
            api::output_option(path_)};
  }

 private:
  api::Status carry_out(api::Host& host) const override {
    host.write_whole(path_, shell_ == "bash"  ? bash_script()
                            : shell_ == "zsh" ? zsh_script()
                                              : fish_script());
    return api::Done;
  }

  std::string shell_;
  std::string path_;
};

}  // namespace

std::unique_ptr<api::Request> completions_command() {
  return std::make_unique<Completions>();
}

}  // namespace gradstep::cli
