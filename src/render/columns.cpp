#include "render/columns.hpp"

#include <algorithm>

#include "formula/characters.hpp"

namespace gradstep::render {
namespace {

struct Range {
  char32_t first, last;
  std::size_t width;
};

// The main blocks of combining, invisible and wide characters, in order (Unicode annex 11).
constexpr Range unusual_widths[] = {
    {0x300, 0x36F, 0},   {0x1100, 0x115F, 2},   {0x1AB0, 0x1AFF, 0},  {0x1DC0, 0x1DFF, 0},
    {0x200B, 0x200F, 0}, {0x20D0, 0x20FF, 0},   {0x2E80, 0xA4CF, 2},  {0xAC00, 0xD7A3, 2},
    {0xF900, 0xFAFF, 2}, {0xFE00, 0xFE0F, 0},   {0xFE30, 0xFE6F, 2},  {0xFF00, 0xFF60, 2},
    {0xFFE0, 0xFFE6, 2}, {0x1F300, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2}};

std::size_t width_of(char32_t code) {
  for (const Range& range : unusual_widths) {
    if (code < range.first) break;
    if (code <= range.last) return range.width;
  }
  return 1;
}

/// As first_glyph from `at` on, but quick for most of a solution: ASCII, Latin and Greek letters,
/// and the scripts, signs and lines that start at U+2040 and U+2100.
inline Glyph glyph_at(std::string_view text, std::size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  if (lead >= ' ' && lead < 0x80) return {1, 1};
  if (at + 2 < text.size()) {
    const auto next = static_cast<unsigned char>(text[at + 1]);
    if (lead >= 0xC2 && lead <= 0xCF && lead != 0xCC && lead != 0xCD) return {2, 1};
    if (lead == 0xE2 && next > 0x80 && next != 0x83 && next < 0xBA) return {3, 1};
  }
  return first_glyph(text.substr(at));
}

}  // namespace

Glyph first_glyph(std::string_view text) {
  if (text[0] == mark::colour) return {text.find('m') + 1, 0};
  if (text[0] == mark::matrix_begin) {
    return {text.find(mark::matrix_end) + 1,
            display_width(text.substr(1, text.find(mark::next_row) - 1))};
  }
  const auto [code, bytes] = formula::first_character(text);
  return {bytes, width_of(code)};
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
