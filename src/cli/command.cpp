#include "cli/command.hpp"

namespace gradstep::cli {

std::span<const CommandEntry> commands() {
  static constexpr CommandEntry table[] = {
      {"solve", "Work problems out step by step", solve_command},
      {"check", "Mark your answers, and find where they went wrong", check_command},
      {"generate", "Make a different, fair version of an exam for each student", generate_command},
      {"compare", "Show a problem's answers under every course's convention", compare_command},
      {"new", "Print a commented problem file to start from", new_command},
      {"list", "Show what a problem file can name, with the equations", list_command},
      {"schema", "Print the problem file's JSON Schema, for editors", schema_command},
      {"manual", "Print the man page", manual_command},
      {"completions", "Print the completion script for a shell", completions_command},
  };
  return table;
}

}  // namespace gradstep::cli
