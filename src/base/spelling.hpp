// Matching the names that people type against the names that exist.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gradstep {

/// Whether two catalog names are the same apart from letter case, spaces, hyphens and underscores.
bool same_name(std::string_view typed, std::string_view known);

/// Whether a list of words parted by spaces has one that is the `same_name` as this.
bool lists(std::string_view words, std::string_view word);

/// What is left of a name for `same_name` to compare.
std::string folded(std::string_view name);

/// `did you mean "beta"?` for the nearest known name, or `otherwise` if none is near.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& known,
                         const std::string& otherwise = {});

/// As `did_you_mean`, but where no name is near and there are few, `choose "a", "b" or "c"`.
std::string suggest(std::string_view typed, const std::vector<std::string>& known);

/// "a, b and c", or with another last joiner such as "or".
std::string list_words(const std::vector<std::string>& words, std::string_view joiner = "and");

/// As `list_words`, but past `most` of them, "a, b and 7 more".
std::string list_few(std::vector<std::string> words, std::size_t most);

}  // namespace gradstep
