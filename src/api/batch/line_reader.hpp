// Lines from a file or a pipe, as they arrive, in memory that does not grow with the file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"

namespace gradstep::api {

/// Its methods throw Error where reading fails or a line is longer than a problem may be.
class LineReader {
 public:
  explicit LineReader(std::unique_ptr<InputStream> stream) : stream_(std::move(stream)) {}

  /// Whether the text is JSON Lines rather than one problem over several lines. Consumes nothing.
  bool holds_json_lines();

  /// Passes blank lines and comments, and tells whether a whole line has arrived after them.
  /// Waits for that no longer than `milliseconds` at a time.
  bool line_ready(int milliseconds);

  /// The line that is ready, without its ending. It lasts until the next call of any method.
  std::string_view take_line();

  /// Of the line that is ready, from 1.
  std::size_t line_number() const { return line_number_; }

  bool at_end() const { return ended_ && start_ == buffer_.size(); }

  /// Everything that has not been taken.
  std::string take_rest();

 private:
  /// Returns false at the end of the file, or if nothing came in time.
  bool fill(int milliseconds);
  /// The line that starts `offset` bytes after `start_`, with its line break.
  std::optional<std::string_view> line_at(std::size_t offset, int milliseconds);
  /// Moves `offset` past the next line that is not blank or a comment, and returns it trimmed.
  std::string_view peek(std::size_t& offset);

  std::unique_ptr<InputStream> stream_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t ready_size_ = 0;
  std::size_t line_number_ = 1;
  bool ended_ = false;
};

}  // namespace gradstep::api
