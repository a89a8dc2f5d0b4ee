// Wrapping lines, and giving each row of a matrix in them a line of its own.
#include "render/page.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "render/columns.hpp"
#include "render/escape.hpp"

namespace gradstep::render {
namespace {

std::size_t count_rows(std::string_view matrix) {
  return std::ranges::count(matrix, mark::next_row);
}

/// The row of a matrix that stands on the line of the formula around it.
std::size_t middle_row(std::size_t rows) {
  return (rows - 1) / 2;
}

std::string_view row_of(std::string_view matrix, std::size_t row) {
  matrix.remove_prefix(1);
  for (; row > 0; --row) matrix.remove_prefix(matrix.find(mark::next_row) + 1);
  return matrix.substr(0, matrix.find(mark::next_row));
}

std::size_t height_of(std::string_view text) {
  std::size_t height = 1;
  for (auto at = text.find(mark::matrix_begin); at != text.npos;
       at = text.find(mark::matrix_begin, at + 1)) {
    height = std::max(height, count_rows(text.substr(at, text.find(mark::matrix_end, at) - at)));
  }
  return height;
}

/// A shape such as "m × n" is mathematics, though it stands among words.
std::string with_ascii_shapes(std::string words) {
  replace_all(words, "×", "x");
  return words;
}

}  // namespace

void append_prose(std::string& line, const document::Prose& prose, Notation notation,
                  std::size_t room) {
  Math math;
  for (const auto& piece : prose) {
    if (const auto* text = std::get_if<std::string>(&piece)) {
      if (notation == Notation::Ascii) {
        append_plain(line, with_ascii_shapes(*text));
      } else {
        append_plain(line, *text);
      }
      continue;
    }
    if (const auto* stressed = std::get_if<document::Emphasis>(&piece)) {
      append_plain(line, stressed->words);
      continue;
    }
    typeset(math, std::get<formula::Expr>(piece), notation, room);
    for (const std::string_view part : break_lines(math, room)) {
      const std::size_t start = line.size();
      line += part;
      std::replace(line.begin() + start, line.end(), ' ', mark::glue);
      line += ' ';
    }
    line.pop_back();
  }
}

std::size_t Page::column() {
  if (measured_ < line.size()) column_ += display_width(std::string_view(line).substr(measured_));
  measured_ = line.size();
  return column_;
}

void Page::append(std::string_view text, std::size_t width) {
  column_ = column() + width;
  measured_ = (line += text).size();
}

void Page::end_line(std::size_t hang) {
  std::string_view rest = line;
  if (rest.size() <= width_ || column() <= width_) {
    write(rest, 0);
  } else {
    write(take_line(rest, width_), 0);
    while (!rest.empty()) write(take_line(rest, room_left(width_, hang)), hang);
  }
  line.clear();
  measured_ = column_ = 0;
}

void Page::write(std::string_view text, std::size_t indent) {
  const bool has_matrix = text.find(mark::matrix_begin) != text.npos;
  const std::size_t height = has_matrix ? height_of(text) : 1;
  if (started_ && (skip_ || height > 1)) out_ += '\n';
  for (std::size_t row = 0; row < height; ++row) {
    const std::size_t start = out_.size();
    if (indent > 0) out_.append(indent, ' ');
    if (has_matrix) {
      write_row(text, row, middle_row(height));
    } else {
      out_ += text;
    }
    for (auto at = out_.find(mark::glue, start); at != out_.npos; at = out_.find(mark::glue, at))
      out_[at] = ' ';
    while (out_.size() > start && out_.back() == ' ') out_.pop_back();
    out_ += '\n';
  }
  started_ = true;
  skip_ = height > 1;
}

void Page::write_row(std::string_view text, std::size_t row, std::size_t middle) {
  while (!text.empty()) {
    const auto [bytes, width] = first_glyph(text);
    std::string_view glyph = text.substr(0, bytes);
    text.remove_prefix(bytes);
    bool seen = row == middle || glyph[0] == mark::colour;
    if (glyph[0] == mark::matrix_begin) {
      const std::size_t rows = count_rows(glyph), top = middle - middle_row(rows);
      seen = row >= top && row < top + rows;
      if (seen) glyph = row_of(glyph, row - top);
    }
    if (seen) {
      out_ += glyph;
    } else {
      out_.append(width, ' ');
    }
  }
}

}  // namespace gradstep::render
