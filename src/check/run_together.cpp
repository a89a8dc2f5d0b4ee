#include "check/run_together.hpp"

#include <optional>

#include "base/text.hpp"
#include "formula/characters.hpp"

namespace gradstep::check {
namespace {

/// In bytes. A longer word is left as it is.
constexpr std::size_t longest_word_parted = 16;

bool starts_name(char32_t code) {
  return formula::is_letter(code) || !formula::greek_name(code).empty() || code == U'ŷ';
}

bool continues_name(char32_t code) {
  const bool is_accent = code >= 0x300 && code <= 0x304;
  return starts_name(code) || formula::is_digit(code) || code == '_' || is_accent ||
         formula::from_subscript(code) != '\0';
}

/// The longest name at the front is tried first.
std::optional<std::string> parted(std::string_view word, bool is_called,
                                  const KindOfWord& kind_of) {
  if (const WordKind kind = kind_of(word, is_called); kind != WordKind::Unknown) {
    return kind == WordKind::ValueName && is_called ? "(" + std::string(word) + ")"
                                                    : std::string(word);
  }
  for (std::size_t cut = word.size() - 1; cut > 0; --cut) {
    if (word[cut - 1] == '_' || !starts_name(first_character(word.substr(cut)).code) ||
        kind_of(word.substr(0, cut), false) == WordKind::Unknown) {
      continue;
    }
    if (const std::optional<std::string> rest = parted(word.substr(cut), is_called, kind_of)) {
      return std::string(word.substr(0, cut)) + " " + *rest;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string with_names_parted(std::string_view text, const KindOfWord& kind_of) {
  std::string out;
  while (!text.empty()) {
    std::size_t length = first_character(text).bytes;
    const bool is_word = starts_name(first_character(text).code);
    while (is_word && continues_name(first_character(text.substr(length)).code)) {
      length += first_character(text.substr(length)).bytes;
    }
    const std::string word(text.substr(0, length));
    text.remove_prefix(length);
    const bool is_command = out.ends_with('\\');
    const bool is_called = text.starts_with('(') || text.starts_with('\'') || text.starts_with("′");
    const bool may_part = is_word && !is_command && length <= longest_word_parted;
    out += may_part ? parted(word, is_called, kind_of).value_or(word) : word;
  }
  return out;
}

}  // namespace gradstep::check
