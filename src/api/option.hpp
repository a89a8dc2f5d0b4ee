// A request's options as data. The argument parser, --help, the man page, the completions and the
// JSON form all read the same table.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace gradstep::api {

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

  /// Its key in the JSON form: "answers_only" for "--answers-only", and "input" for "INPUT".
  std::string key() const;
  /// Checks one value, as typed, and puts it in the target. Throws Error.
  void store(const std::string& typed) const;

  bool is_operand() const { return !name.starts_with('-'); }
  bool is_flag() const { return std::holds_alternative<bool*>(target); }
  bool repeats() const { return std::holds_alternative<std::vector<std::string>*>(target); }
  bool takes_files() const { return is_operand() ? choices.empty() : value == "FILE"; }
};

using OptionList = std::vector<Option>;

/// -o FILE
Option output_option(std::string& path);

}  // namespace gradstep::api
