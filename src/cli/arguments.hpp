// From the words on the command line to a command's options.
#pragma once

#include <span>

#include "cli/command.hpp"

namespace gradstep::cli {

/// Fills the options' targets. Returns false if the words ask for help instead. Throws Error.
bool read_arguments(const OptionList& options, std::span<char* const> words);

}  // namespace gradstep::cli
