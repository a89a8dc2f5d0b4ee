// The text of --help, and the pieces that the man page shares with it.
#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace gradstep::cli {

inline constexpr std::string_view tagline =
    "solves gradient-descent and neural-network problems step by step";
inline constexpr std::string_view status_help =
    "0 if all went well, 1 if an answer that was checked is wrong, 2 for bad input or usage.";

std::string program_help();
std::string command_help(const Command& entry);

/// "gradstep solve [OPTION...] [INPUT...]"
std::string synopsis(std::string_view command, const OptionList& options);

/// "-o, --output FILE"
std::string label(const Option& option);

/// Its help, followed by its choices.
std::string explanation(const Option& option);

/// An indented row of a two-column list, with `text` wrapped to fit 80 columns.
std::string help_row(std::string_view term, std::string_view text);

}  // namespace gradstep::cli
