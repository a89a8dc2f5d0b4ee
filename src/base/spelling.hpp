// Matching the names that people type against the names that exist.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gradstep {

/// Whether two catalog names are the same apart from letter case, spaces, hyphens and underscores.
bool same_name(std::string_view typed, std::string_view known);

/// What is left of a name for `same_name` to compare.
std::string folded(std::string_view name);

/// `did you mean "beta"?` for the nearest known name, or an empty string if none is near.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& known);

/// As `did_you_mean`, but where no name is near and there are few, `choose "a", "b" or "c"`.
std::string suggest(std::string_view typed, const std::vector<std::string>& known);

/// "a, b and c", or with another last joiner such as "or".
std::string list_words(const std::vector<std::string>& words, std::string_view joiner = "and");

}  // namespace gradstep
