// The one file that includes CLI11, which is slow to compile.
#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "cli/system.hpp"

namespace gradstep::cli {
namespace {

CLI::Option* declare(CLI::App& app, const Option& option) {
  std::string names(option.name);
  if (option.letter != '\0') names += fmt::format(",-{}", option.letter);
  if (option.is_flag()) return app.add_flag(names)->disable_flag_override();
  CLI::Option* declared = app.add_option(names)->take_all();
  if (option.is_operand() && option.repeats()) declared->expected(1, -1)->allow_extra_args();
  return declared;
}

[[noreturn]] void refuse_extra(const std::string& word, const OptionList& options) {
  if (word.size() < 2 || !word.starts_with('-')) {
    throw Error(fmt::format("{} is one argument too many", in_quotes(word)), {},
                "put quotes round a value that holds spaces");
  }
  std::vector<std::string> names;
  for (const Option& option : options) {
    if (!option.is_operand()) names.emplace_back(option.name);
  }
  const std::string name = word.substr(0, word.find('='));
  throw Error(fmt::format("there is no option {}", in_quotes(name)), {},
              did_you_mean(name, names, "--help lists the options"));
}

}  // namespace

bool read_arguments(const OptionList& options, std::span<char* const> words) {
  CLI::App app;
  app.allow_extras();
  std::vector<const CLI::Option*> declared;
  declared.reserve(options.size());
  for (const Option& option : options) {
    declared.push_back(declare(app, option));
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return false;
  } catch (const CLI::ParseError& error) {
    // CLI11 says "--ask: 1 required  missing" where the last word is an option that takes a value.
    if (std::string_view(error.what()).ends_with("missing")) {
      throw Error(fmt::format("{} needs a value", words.back()), {}, "--help has examples");
    }
    throw Error(error.what(), {}, "--help lists the options");
  }
  for (const std::string& word : app.remaining()) {
    if (word != "--") refuse_extra(word, options);
  }
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (options[i].required && declared[i]->count() == 0) {
      throw Error(fmt::format("{} is missing", options[i].name), {}, "--help has examples");
    }
    const bool lists_files = options[i].is_operand() && options[i].repeats();
    for (const std::string& word : declared[i]->results()) {
      for (const std::string& each : lists_files ? expand_wildcards(word) : std::vector{word}) {
        options[i].store(each);
      }
    }
  }
  return true;
}

}  // namespace gradstep::cli
