// The characters of mathematics beyond ASCII, and their ASCII spellings.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/text.hpp"

namespace gradstep::formula {

/// What a look-alike stands for: '-' for a true minus, 'w' for a mathematical italic w.
char32_t plain_form(char32_t code);

/// "theta" for θ; "" for what is not a Greek letter.
std::string_view greek_name(char32_t code);

/// The ASCII character that `code` shows above or below the line, or 0.
char from_superscript(char32_t code);
char from_subscript(char32_t code);

/// The raised or lowered form of an ASCII character, or 0 where Unicode has none.
char32_t to_superscript(char plain);
char32_t to_subscript(char plain);

inline bool is_digit(char32_t code) {
  return code >= '0' && code <= '9';
}

inline bool is_letter(char32_t code) {
  return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
}

inline bool is_alphanumeric(char32_t code) {
  return is_letter(code) || is_digit(code);
}

}  // namespace gradstep::formula
