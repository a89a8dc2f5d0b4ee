// The widths of characters in a terminal, and cutting text to a width.
#include "render/columns.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace gradstep::render {
namespace {

/// As first_glyph from `at` on, but quick for ASCII.
inline Glyph glyph_at(std::string_view text, std::size_t at) {
  return is_printable(text[at]) ? Glyph{1, 1} : first_glyph(text.substr(at));
}

}  // namespace

Glyph first_glyph(std::string_view text) {
  if (text[0] == mark::colour) return {text.find('m') + 1, 0};
  if (text[0] == mark::matrix_begin) {
    return {text.find(mark::matrix_end) + 1,
            display_width(text.substr(1, text.find(mark::next_row) - 1))};
  }
  const auto [code, bytes] = first_character(text);
  return {bytes, code < 0x80 ? 1 : columns_taken(code)};
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size();) {
    const Glyph glyph = glyph_at(text, at);
    width += glyph.width;
    at += glyph.bytes;
  }
  return width;
}

std::string_view take_line(std::string_view& text, std::size_t room) {
  std::size_t end = 0, last_space = 0, last_glue = 0;
  // No glyph is wider than its bytes, so short text needs no measuring.
  if (text.size() <= room) end = text.size();
  const std::size_t first_word = text.find_first_not_of(' ');
  for (std::size_t width = 0; end < text.size();) {
    if (text[end] == ' ' && end > first_word) last_space = end;
    if (text[end] == mark::glue) last_glue = end;
    const Glyph glyph = glyph_at(text, end);
    if (glyph.width > 0 && width + glyph.width > room && end > first_word) {
      end = last_space > 0 ? last_space : last_glue > 0 ? last_glue : end;
      break;
    }
    width += glyph.width;
    end += glyph.bytes;
  }
  const std::string_view line = text.substr(0, end);
  while (end < text.size() && (text[end] == ' ' || text[end] == mark::glue)) ++end;
  text.remove_prefix(end);
  return line;
}

std::vector<Group> group_columns(const std::vector<std::size_t>& widths, std::size_t first,
                                 std::size_t gap, std::size_t room) {
  std::vector<Group> groups{{first, first}};
  std::size_t used = 0;
  for (std::size_t column = first; column < widths.size(); ++column) {
    if (column > first && used + widths[column] > room) {
      groups.push_back({column, column});
      used = 0;
    }
    used += widths[column] + gap;
    ++groups.back().end;
  }
  return groups;
}

std::size_t room_left(std::size_t room, std::size_t used) {
  constexpr std::size_t least = 8;
  return std::max(room, used + least) - used;
}

bool is_plain_decimal(std::string_view number) {
  return !number.empty() && number.find_first_of("eE/") == number.npos;
}

std::size_t decimal_tail(std::string_view number) {
  return is_plain_decimal(number) ? number.size() - std::min(number.find('.'), number.size()) : 0;
}

std::string_view missing_tail(std::string_view number, std::size_t longest) {
  constexpr std::string_view zeros = ".00000000000000000000";
  if (!is_plain_decimal(number)) return {};
  const auto full = zeros.substr(0, longest);
  return full.substr(std::min(decimal_tail(number), full.size()));
}

}  // namespace gradstep::render
