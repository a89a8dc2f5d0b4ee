// The texts of the problems in a list of inputs, a few at a time.
#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/batch/inputs.hpp"
#include "api/batch/line_reader.hpp"
#include "base/error.hpp"

namespace gradstep::api {

/// Problems that follow each other in one input. A chunk is reused, so its memory is too.
struct Chunk {
  struct Piece {
    std::size_t offset;
    std::size_t size;
    std::size_t line;  ///< In a JSON Lines file; 0 where the problem is the whole input.
  };

  const Input* input = nullptr;
  std::size_t first_number = 1;  ///< Of its first problem among all, from 1.
  std::string text;
  std::vector<Piece> pieces;
  /// Why the input could not be read. Its one piece is then empty.
  std::exception_ptr failure;

  std::string_view text_of(const Piece& piece) const {
    return std::string_view(text).substr(piece.offset, piece.size);
  }
  Source source_of(const Piece& piece) const;
};

class ProblemReader {
 public:
  ProblemReader(Files& files, std::vector<Input> inputs)
      : files_(files), inputs_(std::move(inputs)) {}

  /// Waits for one problem, then adds those that have arrived, up to `most`. False at the end.
  bool read(Chunk& chunk, std::size_t most);

  /// Whether another problem is known to follow; an open pipe gets `milliseconds` to send one.
  bool more_ready(int milliseconds);

  /// Whether the inputs are known to hold nothing more.
  bool at_end() const { return next_input_ == inputs_.size() && (!lines_ || lines_->at_end()); }

 private:
  void open(Chunk& chunk);
  void add_lines(Chunk& chunk, std::size_t most);
  bool more_lines(int milliseconds);

  Files& files_;
  std::vector<Input> inputs_;
  std::size_t next_input_ = 0;
  std::size_t next_number_ = 1;
  std::optional<LineReader> lines_;
};

/// The one problem in an input, for the requests that take just one. Throws Error.
Source read_one_problem(Files& files, const Input& input);

/// All the problems in an input. Throws Error.
std::vector<Source> read_problems(Files& files, const Input& input);

}  // namespace gradstep::api
