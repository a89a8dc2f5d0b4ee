// From the words on the command line to a command's options.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace gradstep::cli {

/// Fills the options' targets. Returns false if the words ask for help instead. Throws Error.
bool read_arguments(const OptionList& options, std::span<char* const> words);

/// The choice that `typed` names or alone begins. Throws Error, calling the choices `what`.
std::string choose(std::string_view typed, const std::vector<std::string>& choices,
                   std::string_view what);

}  // namespace gradstep::cli
