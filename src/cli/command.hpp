// A command as data. The parser, --help, the man page and the completions all read the same.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace gradstep::cli {

enum Status : std::uint8_t { Done = 0, WrongAnswer = 1, BadInput = 2 };

struct WholeNumber {
  std::optional<std::int64_t>* value;
  std::int64_t least = 0;
  std::int64_t most = INT64_MAX;
};

struct Option {
  /// "--format", or a word in capitals such as "INPUT" for an operand.
  std::string_view name;
  /// What the help calls its value; "FILE" completes to file names. Empty for flags and operands.
  std::string_view value;
  std::string_view help;
  /// A bool is a flag, and a vector may be given many times.
  std::variant<bool*, std::string*, std::vector<std::string>*, WholeNumber> target;
  /// The only values allowed; any letter case or unique prefix of one stands for it.
  std::vector<std::string> choices = {};
  char letter = '\0';     ///< Its short form.
  bool required = false;  ///< For an operand.

  bool is_operand() const { return !name.starts_with('-'); }
  bool is_flag() const { return std::holds_alternative<bool*>(target); }
  bool repeats() const { return std::holds_alternative<std::vector<std::string>*>(target); }
  bool takes_files() const { return is_operand() ? choices.empty() : value == "FILE"; }
};

using OptionList = std::vector<Option>;

struct Example {
  std::string_view purpose;
  std::string_view command;
};

class Command {
 public:
  virtual ~Command() = default;

  /// Their targets are this object's members.
  virtual OptionList options() = 0;
  virtual std::vector<Example> examples() const = 0;
  /// Throws Error for bad usage, and for what stops the whole command.
  virtual Status run() = 0;
};

struct CommandEntry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Command> (*make)();
};

/// Every command, in the order that the help lists them.
std::span<const CommandEntry> commands();

std::unique_ptr<Command> solve_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> generate_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> new_command();
std::unique_ptr<Command> list_command();
std::unique_ptr<Command> schema_command();
std::unique_ptr<Command> manual_command();
std::unique_ptr<Command> completions_command();

}  // namespace gradstep::cli
