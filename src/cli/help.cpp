#include "cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"

namespace gradstep::cli {
namespace {

std::string examples_help(const std::vector<Example>& examples) {
  std::string out = "\nExamples:\n";
  for (const Example& example : examples) {
    out += fmt::format("  # {}\n  {}\n", example.purpose, example.command);
  }
  return out;
}

}  // namespace

std::string help_row(std::string_view term, std::string_view text) {
  constexpr std::size_t indent = 24;
  constexpr std::size_t room = 80 - indent;
  std::string out = fmt::format("  {:{}} ", term, indent - 3);
  while (text.size() > room) {
    const std::size_t space = text.rfind(' ', room);
    if (space == std::string_view::npos) break;
    out += fmt::format("{}\n{:{}}", text.substr(0, space), "", indent);
    text.remove_prefix(space + 1);
  }
  return out.append(text) + '\n';
}

std::string synopsis(std::string_view command, const OptionList& options) {
  std::string out = fmt::format("gradstep {}", command);
  if (!std::ranges::all_of(options, &Option::is_operand)) out += " [OPTION...]";
  for (const Option& option : options) {
    if (!option.is_operand()) continue;
    const std::string word = fmt::format("{}{}", option.name, option.repeats() ? "..." : "");
    out += option.required ? " " + word : " [" + word + "]";
  }
  return out;
}

std::string label(const Option& option) {
  std::string out = option.letter == '\0' ? "" : fmt::format("-{}, ", option.letter);
  out += option.name;
  if (!option.value.empty()) out += fmt::format(" {}", option.value);
  return out;
}

std::string explanation(const Option& option) {
  if (option.choices.empty()) return std::string(option.help);
  return fmt::format("{}: {}", option.help, list_words(option.choices, "or"));
}

std::string program_help() {
  std::string out =
      fmt::format("gradstep {}.\n\nUsage: gradstep COMMAND [ARGUMENT...]\n\nCommands:\n", tagline);
  for (const Command& entry : commands()) out += help_row(entry.name, entry.summary);
  out += "\nOptions:\n";
  out += help_row("-h, --help", "Show this help; after a command, that command's");
  out += help_row("--version", "Show the version");
  return out + examples_help({
                   {"Descend a formula", "gradstep solve --loss '(w-3)^2' --start w=0 --rate 0.1"},
                   {"Start a problem file, then put your own numbers in it",
                    "gradstep new nesterov -o problem.json"},
                   {"Solve it", "gradstep solve problem.json"},
               });
}

std::string command_help(const Command& entry) {
  const std::unique_ptr<api::Request> command = entry.make();
  const OptionList options = command->options();
  std::string out =
      fmt::format("{}.\n\nUsage: {}\n\n", entry.summary, synopsis(entry.name, options));
  for (const Option& option : options) out += help_row(label(option), explanation(option));
  out += help_row("-h, --help", "Show this help");
  return out + examples_help(examples_of(entry));
}

}  // namespace gradstep::cli
