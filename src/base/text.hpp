// Small helpers for UTF-8 text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gradstep {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// The bytes in the character that `text` starts with, or 0 if it does not start with valid UTF-8.
std::size_t character_size(std::string_view text);

/// Without the spaces, no-break spaces, tabs and line breaks at either end.
std::string_view trim(std::string_view text);

/// The text in double quotes for a message, cut short if it is long.
std::string in_quotes(std::string_view text);

}  // namespace gradstep
