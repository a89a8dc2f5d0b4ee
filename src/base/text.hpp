// Small helpers for UTF-8 text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gradstep {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// ASCII, and no control character.
inline bool is_printable(char c) {
  return c >= ' ' && c <= '~';
}

inline char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// With its ASCII letters in lower case.
std::string to_lower(std::string_view text);
/// With a capital for its first letter, if that is an ASCII one.
std::string capitalized(std::string text);

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;
};

/// The first character of UTF-8 text: none if it is empty, and U+FFFD for a stray byte.
Character first_character(std::string_view text);
/// The bytes in the character that `text` starts with, or 0 if it does not start with valid UTF-8.
std::size_t character_size(std::string_view text);
void append_utf8(std::string& out, char32_t code);

/// The columns that it takes in a terminal: 0 for an accent, 2 for a Chinese character.
std::size_t columns_taken(char32_t code);
/// In any script, with the accents that go on a letter.
bool is_letter_or_digit(char32_t code);
/// With its letters of every script in lower case.
std::string case_folded(std::string_view text);

/// Throws an Error at the first byte, from `start` on, that is not part of UTF-8 text.
void require_utf8(std::string_view text, std::size_t start = 0);

/// Without the spaces, no-break spaces, tabs and line breaks at either end.
std::string_view trim(std::string_view text);

/// The pieces of a text between separators, without empty ones.
std::vector<std::string_view> split(std::string_view text, char separator = ' ');

void replace_all(std::string& text, std::string_view old, std::string_view with);

/// The text in double quotes for a message, cut short if it is long.
std::string in_quotes(std::string_view text);

/// "1 row" or "3 rows". `plural` is for nouns that do not just add an s.
std::string count_of(std::uint64_t count, std::string_view noun, std::string_view plural = {});

/// A number as people type it (" +.5", "−2,5" with a comma as `point`) in JSON's spelling, or
/// nothing if the text is not one number.
std::optional<std::string> as_decimal(std::string_view text, char point = '.');

/// The text as a whole number, if it is just digits, perhaps after a minus, and fits.
std::optional<std::int64_t> as_whole(std::string_view text);

}  // namespace gradstep
