#include "api/commands.hpp"

#include <fmt/format.h>

#include "api/requests/check.hpp"
#include "api/requests/compare.hpp"
#include "api/requests/derive.hpp"
#include "api/requests/generate.hpp"
#include "api/requests/list.hpp"
#include "api/requests/schema.hpp"
#include "api/requests/solve.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"

namespace gradstep::api {

std::span<const Command> commands() {
  static constexpr Command rows[] = {
      {"solve", "Work problems out step by step", make_request<SolveRequest>},
      {"derive", "Differentiate a formula in letters, step by step", make_request<DeriveRequest>},
      {"check", "Mark your answers, and find where they went wrong", make_request<CheckRequest>},
      {"generate", "Make a different, fair version of an exam for each student",
       make_request<GenerateRequest>},
      {"compare", "Show a problem's answers under every course's convention",
       make_request<CompareRequest>},
      {"list", "Show what a problem file can name, with the equations", make_request<ListRequest>},
      {"schema", "Print the problem file's JSON Schema, for editors", make_request<SchemaRequest>},
  };
  return rows;
}

const Command& command_named(std::string_view name, std::span<const Command> among) {
  std::vector<std::string> names;
  for (const Command& command : among) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  throw Error(fmt::format("there is no command {}", in_quotes(name)), {},
              did_you_mean(name, names, "the commands are " + list_words(names)));
}

}  // namespace gradstep::api
