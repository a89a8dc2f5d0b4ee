#include "base/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>

#include "base/error.hpp"

namespace gradstep {
namespace {

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::find_if_not(text.begin(), text.end(), is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

/// Takes a sign, and says whether it is a minus. Typeset text has U+2212 or an en dash for one.
bool take_minus(std::string_view& text) {
  return !take(text, "+") && (take(text, "-") || take(text, "\u2212") || take(text, "\u2013"));
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = to_lower(c);
  return lowered;
}

std::string capitalized(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
    text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

Character first_character(std::string_view text) {
  if (text.empty()) return {};
  if (const auto lead = static_cast<unsigned char>(text[0]); lead < 0x80) return {lead, 1};
  utf8proc_int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      std::ssize(text), &code);
  if (bytes < 0) return {0xFFFD, 1};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(bytes)};
}

std::size_t character_size(std::string_view text) {
  const auto [code, bytes] = first_character(text);
  return code == 0xFFFD && bytes == 1 ? 0 : bytes;
}

void append_utf8(std::string& out, char32_t code) {
  utf8proc_uint8_t bytes[4];
  out.append(bytes, bytes + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes));
}

std::size_t columns_taken(char32_t code) {
  return static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(code)));
}

bool is_letter_or_digit(char32_t code) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
}

std::string case_folded(std::string_view text) {
  std::string lowered;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    append_utf8(lowered,
                static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(code))));
    text.remove_prefix(bytes);
  }
  return lowered;
}

void require_utf8(std::string_view text, std::size_t start) {
  for (std::size_t at = start; at < text.size();) {
    const std::size_t size = character_size(text.substr(at));
    if (size == 0 || text[at] == '\0') {
      throw Error("the file is not UTF-8 text", span_at(at, 1),
                  "save it again with the encoding UTF-8");
    }
    at += size;
  }
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00A0";
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty()) {
    if (is_space(text.front())) {
      text.remove_prefix(1);
    } else if (is_space(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(no_break_space)) {
      text.remove_prefix(no_break_space.size());
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(no_break_space.size());
    } else {
      break;
    }
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

void replace_all(std::string& text, std::string_view old, std::string_view with) {
  for (std::size_t at = text.find(old); at != text.npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  if (text.size() <= longest) return "\"" + std::string(text) + "\"";
  std::size_t cut = longest;
  while (cut > 0 && character_size(text.substr(cut)) == 0) --cut;
  return "\"" + std::string(text.substr(0, cut)) + "...\"";
}

std::string count_of(std::uint64_t count, std::string_view noun, std::string_view plural) {
  const std::string number = std::to_string(count) + " ";
  if (count == 1) return number + std::string(noun);
  return number + (plural.empty() ? std::string(noun) + "s" : std::string(plural));
}

std::optional<std::string> as_decimal(std::string_view text, char point) {
  text = trim(text);
  std::string decimal = take_minus(text) ? "-" : "";
  std::string_view whole = take_digits(text);
  const std::string_view fraction = take(text, {&point, 1}) ? take_digits(text) : "";
  if (whole.empty() && fraction.empty()) return std::nullopt;
  while (whole.starts_with('0')) whole.remove_prefix(1);
  decimal += whole.empty() ? "0" : whole;
  if (!fraction.empty()) decimal.append(1, '.').append(fraction);
  if (take(text, "e") || take(text, "E")) {
    decimal += take_minus(text) ? "e-" : "e";
    const std::string_view exponent = take_digits(text);
    if (exponent.empty()) return std::nullopt;
    decimal += exponent;
  }
  if (!text.empty()) return std::nullopt;
  return decimal;
}

std::optional<std::int64_t> as_whole(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  return failure == std::errc{} && end == text.data() + text.size() ? std::optional(number)
                                                                    : std::nullopt;
}

}  // namespace gradstep
