// Measuring text in terminal columns, and fitting it into a width.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace gradstep::render {

/// Control characters that carry layout inside a line of text, until a Page writes the line out.
/// Users' text is made harmless first, so it holds none of them.
namespace mark {
inline constexpr char glue = '\x01';  ///< A space where a line should not break.
/// A matrix is its rows, all of one width, between these marks.
inline constexpr char matrix_begin = '\x02', next_row = '\x03', matrix_end = '\x04';
inline constexpr char colour = '\x1B';  ///< Starts a terminal colour code, which ends in "m".
}  // namespace mark

/// A character, a colour code or a whole matrix.
struct Glyph {
  std::size_t bytes = 0;
  std::size_t width = 0;
};

Glyph first_glyph(std::string_view text);

/// Combining marks and colour codes take no column, and East Asian characters take two.
std::size_t display_width(std::string_view text);

/// Removes from `text` the longest start that fits, cut at a space if possible, and returns it.
std::string_view take_line(std::string_view& text, std::size_t room);

/// The columns from `begin` up to `end`.
struct Group {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Splits the columns from `first` on into groups that fit `room`, each with at least one column.
std::vector<Group> group_columns(const std::vector<std::size_t>& widths, std::size_t first,
                                 std::size_t gap, std::size_t room);

/// `room - used`, but never so little that nothing could be set in it.
std::size_t room_left(std::size_t room, std::size_t used);

/// Whether a number is neither a fraction nor has a power of ten.
bool is_plain_decimal(std::string_view number);

/// The characters of a number from its point on: 3 for "0.25" and 0 for "7".
std::size_t decimal_tail(std::string_view number);

/// What would fill `number` up to a tail of `longest`, so that a column lines up on the point:
/// ".00" for "7" beside "0.25". Fractions and powers of ten get nothing.
std::string_view missing_tail(std::string_view number, std::size_t longest);

}  // namespace gradstep::render
