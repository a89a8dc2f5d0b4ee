// The commands: the library's requests, and those that only a command line has.
#pragma once

#include "api/commands.hpp"

namespace gradstep::cli {

using api::Command;
using api::Option;
using api::OptionList;

/// In the order that the help lists them.
std::span<const Command> commands();

struct Example {
  std::string_view purpose;
  std::string_view command;
};

/// For the help and the man page.
std::vector<Example> examples_of(const Command& command);

std::unique_ptr<api::Request> new_command();
std::unique_ptr<api::Request> manual_command();
std::unique_ptr<api::Request> completions_command();

}  // namespace gradstep::cli
