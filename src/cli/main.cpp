// Picks the command, runs it, and turns whatever it throws into a message and a status.
#include <fmt/core.h>
#include <gmp.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/output.hpp"

namespace gradstep::cli {
namespace {

[[noreturn]] void stop_out_of_memory() {
  discard_drafts();
  write_all(STDERR_FILENO, "gradstep: error: out of memory\n");
  std::_Exit(BadInput);
}

void* or_stop(void* memory) {
  if (memory == nullptr) stop_out_of_memory();
  return memory;
}

/// Failures that would kill the process become errors that it can report.
void prepare_for_failures() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // GMP cannot unwind, and by itself it aborts.
  mp_set_memory_functions(
      [](std::size_t size) { return or_stop(std::malloc(size)); },
      [](void* old, std::size_t, std::size_t size) { return or_stop(std::realloc(old, size)); },
      nullptr);
}

const CommandEntry& find_command(std::string_view typed) {
  std::vector<std::string> names;
  for (const CommandEntry& entry : commands()) {
    if (entry.name == typed) return entry;
    names.emplace_back(entry.name);
  }
  std::string hint = did_you_mean(typed, names, "the commands are " + list_words(names));
  if (std::error_code ignored; std::filesystem::exists(typed, ignored)) {
    hint = fmt::format("to solve it, run: gradstep solve {}", typed);
  }

  throw Error(fmt::format("there is no command {}", in_quotes(typed)), {}, hint);
}

Status run(std::span<char* const> words) {
  if (words.empty()) {
    tell(program_help());
    return BadInput;
  }
  const std::string_view first = words.front();
  if (first == "--version") {
    write_whole("-", "gradstep " GRADSTEP_VERSION "\n");
  } else if (first == "--help" || first == "-h" || first == "help") {
    write_whole("-", words.size() > 1 ? command_help(find_command(words[1])) : program_help());
  } else {
    const CommandEntry& entry = find_command(first);
    const std::unique_ptr<Command> command = entry.make();
    if (read_arguments(command->options(), words.subspan(1))) return command->run();
    write_whole("-", command_help(entry));
  }
  return Done;
}

}  // namespace
}  // namespace gradstep::cli

int main(int count, char** words) {
  using namespace gradstep;
  cli::prepare_for_failures();
  try {
    return cli::run({words + 1, words + count});
  } catch (const Error& error) {
    cli::report(error);
  } catch (const std::bad_alloc&) {
    cli::stop_out_of_memory();
  } catch (const std::exception& error) {
    cli::report(Error(error.what()));
  }
  return cli::BadInput;
}
