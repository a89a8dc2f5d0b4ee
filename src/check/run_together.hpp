// Books, and our own solutions, write a product of letters with nothing between them: 2ηw, XᵀXw.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace gradstep::check {

enum class WordKind { Unknown, ValueName, FunctionName };

/// It is also told whether a bracket follows the word; only then can that be a function.
using KindOfWord = std::function<WordKind(std::string_view, bool)>;

/// Puts spaces into each word that is no name itself, but is made of names. A value that stands
/// before a bracket gets brackets of its own, so that it is not read as a function.
std::string with_names_parted(std::string_view text, const KindOfWord& kind_of);

}  // namespace gradstep::check
