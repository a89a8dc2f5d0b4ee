// Picks the command, runs it, and turns whatever it throws into a message and a status.
#include <fmt/format.h>
#include <gmp.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/output_file.hpp"
#include "cli/system_host.hpp"

namespace gradstep::cli {
namespace {

[[noreturn]] void stop_out_of_memory() {
  discard_drafts();
  write_all(STDERR_FILENO, "gradstep: error: out of memory\n");
  std::_Exit(api::BadInput);
}

void* or_stop(void* memory) {
  if (memory == nullptr) stop_out_of_memory();
  return memory;
}

/// Failures that would kill the process become errors that it can report.
void prepare_for_failures() {
  prepare_streams();
  // GMP cannot unwind, and by itself it aborts.
  mp_set_memory_functions(
      [](std::size_t size) { return or_stop(std::malloc(size)); },
      [](void* old, std::size_t, std::size_t size) { return or_stop(std::realloc(old, size)); },
      nullptr);
}

const Command& find_command(std::string_view typed) {
  try {
    return api::command_named(typed, commands());
  } catch (Error& error) {
    if (std::error_code ignored; std::filesystem::exists(typed, ignored)) {
      error.hint = fmt::format("to solve it, run: gradstep solve {}", typed);
    }
    throw;
  }
}

api::Status run(SystemHost& host, std::span<char* const> words) {
  if (words.empty()) {
    host.console.tell(program_help());
    return api::BadInput;
  }
  const std::string_view first = words.front();
  if (first == "--version") {
    host.write_whole("-", "gradstep " GRADSTEP_VERSION "\n");
  } else if (first == "--help" || first == "-h" || first == "help") {
    host.write_whole("-", words.size() > 1 ? command_help(find_command(words[1])) : program_help());
  } else {
    const Command& command = find_command(first);
    const std::unique_ptr<api::Request> request = command.make();
    if (read_arguments(request->options(), words.subspan(1))) {
      const api::Response response = api::Session(host).run(*request);
      host.console.wipe_progress();
      return response.status;
    }
    host.write_whole("-", command_help(command));
  }
  return api::Done;
}

}  // namespace
}  // namespace gradstep::cli

int main(int count, char** words) {
  using namespace gradstep;
  cli::prepare_for_failures();
  cli::SystemHost host;
  try {
    return cli::run(host, {words + 1, words + count});
  } catch (const Error& error) {
    host.report(api::in_host_words(error, host));
  } catch (const std::bad_alloc&) {
    cli::stop_out_of_memory();
  } catch (const std::exception& error) {
    host.report(Error(error.what()));
  }
  return api::BadInput;
}
