#include "api/option.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"

namespace gradstep::api {
namespace {

std::string in_message(const Option& option) {
  return option.is_operand() ? std::string(option.name)
                             : fmt::format("`{}`", option.name.substr(2));
}

std::int64_t read_whole_number(const Option& option, const WholeNumber& range,
                               const std::string& word) {
  const std::optional<std::int64_t> number = as_whole(word);
  if (number && *number >= range.least && *number <= range.most) return *number;
  const std::string bounds = range.most == INT64_MAX
                                 ? fmt::format("of {} or more", range.least)
                                 : fmt::format("from {} to {}", range.least, range.most);
  throw Error(fmt::format("{} takes a whole number {}, not {}", in_message(option), bounds,
                          in_quotes(word)));
}

/// The choice that `typed` names or alone begins.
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

}  // namespace

std::string Option::key() const {
  std::string spelt = to_lower(is_operand() ? name : name.substr(2));
  replace_all(spelt, "-", "_");
  return spelt;
}

void Option::store(const std::string& typed) const {
  const std::string word = choices.empty() ? typed : choose(typed, choices, in_message(*this));
  if (auto* const* flag = std::get_if<bool*>(&target)) {
    **flag = true;
  } else if (auto* const* text = std::get_if<std::string*>(&target)) {
    if (word.empty()) throw Error(fmt::format("{} is empty", in_message(*this)));
    **text = word;
  } else if (auto* const* list = std::get_if<std::vector<std::string>*>(&target)) {
    (*list)->push_back(word);
  } else {
    const auto& number = std::get<WholeNumber>(target);
    *number.value = read_whole_number(*this, number, word);
  }
}

Option output_option(std::string& path) {
  return {.name = "--output",
          .value = "FILE",
          .help = "Write to this file, whole or not at all",
          .target = &path,
          .letter = 'o'};
}

}  // namespace gradstep::api
