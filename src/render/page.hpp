// Lines for a terminal: wrapped to its width, with matrices unfolded over several rows.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "document/document.hpp"
#include "render/math.hpp"

namespace gradstep::render {

/// Appends prose for a line of text. Its formulas hold together if they fit `room`.
void append_prose(std::string& line, const document::Prose& prose, Notation notation,
                  std::size_t room);

class Page {
 public:
  Page(std::string& out, std::size_t width) : out_(out), width_(width) {}

  /// The line being written. It may hold the marks of columns.hpp.
  std::string line;

  /// The width of the line so far. What it has measured must stay as it is until `end_line`.
  std::size_t column();
  /// Adds text whose width is known.
  void append(std::string_view text, std::size_t width);

  /// Writes out the line. What does not fit goes on below, indented by `hang`.
  void end_line(std::size_t hang = 0);

  /// Leaves one empty line before the next, unless that is the first.
  void skip_line() { skip_ = true; }

 private:
  void write(std::string_view text, std::size_t indent);
  void write_row(std::string_view text, std::size_t row, std::size_t middle);

  std::string& out_;
  std::size_t width_;
  std::size_t measured_ = 0;  ///< The bytes of the line that `column_` counts.
  std::size_t column_ = 0;
  bool started_ = false;
  bool skip_ = false;
};

}  // namespace gradstep::render
