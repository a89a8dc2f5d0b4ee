// The one file that includes CLI11, which is slow to compile.
#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"

namespace gradstep::cli {
namespace {

std::int64_t read_whole_number(const Option& option, const WholeNumber& range,
                               const std::string& word) {
  const std::optional<std::int64_t> number = as_whole(word);
  if (number && *number >= range.least && *number <= range.most) return *number;
  const std::string bounds = range.most == INT64_MAX
                                 ? fmt::format("of {} or more", range.least)
                                 : fmt::format("from {} to {}", range.least, range.most);
  throw Error(
      fmt::format("{} takes a whole number {}, not {}", option.name, bounds, in_quotes(word)));
}

void store(const Option& option, const std::string& typed) {
  const std::string word =
      option.choices.empty() ? typed : choose(typed, option.choices, option.name);
  if (auto* const* flag = std::get_if<bool*>(&option.target)) {
    **flag = true;
  } else if (auto* const* text = std::get_if<std::string*>(&option.target)) {
    if (word.empty()) throw Error(fmt::format("{} is empty", option.name));
    **text = word;
  } else if (auto* const* list = std::get_if<std::vector<std::string>*>(&option.target)) {
    (*list)->push_back(word);
  } else {
    const auto& number = std::get<WholeNumber>(option.target);
    *number.value = read_whole_number(option, number, word);
  }
}

/// Declaring every option would take a tenth of the time of a small problem.
bool may_be_given(const Option& option, std::span<char* const> words) {
  return option.is_operand() || option.required ||
         std::ranges::any_of(words, [&](std::string_view word) {
           return word.starts_with("--") ? word.starts_with(option.name) : word.starts_with('-');
         });
}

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
    declared.push_back(may_be_given(option, words) ? declare(app, option) : nullptr);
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
    if (declared[i] == nullptr) continue;
    if (options[i].required && declared[i]->count() == 0) {
      throw Error(fmt::format("{} is missing", options[i].name), {}, "--help has examples");
    }
    for (const std::string& word : declared[i]->results()) store(options[i], word);
  }
  return true;
}

std::string choose(std::string_view typed, const std::vector<std::string>& choices,
                   std::string_view what) {
  std::vector<std::string> begun;
  for (const std::string& choice : choices) {
    if (same_name(typed, choice)) return choice;
    if (same_name(typed, std::string_view(choice).substr(0, typed.size()))) begun.push_back(choice);
  }
  if (begun.size() == 1) return begun.front();
  std::string hint = begun.empty() ? did_you_mean(typed, choices) : "";
  if (hint.empty()) hint = "choose " + list_words(begun.empty() ? choices : begun, "or");
  throw Error(fmt::format("{} cannot be {}", what, in_quotes(typed)), {}, hint);
}

}  // namespace gradstep::cli
