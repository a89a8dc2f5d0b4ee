#include "api/batch/problem_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/file.hpp"

namespace gradstep::api {
namespace {

constexpr std::size_t max_chunk_bytes = 1 << 18;

void set_whole(Chunk& chunk, std::string text) {
  chunk.text = std::move(text);
  chunk.pieces = {{0, chunk.text.size(), 0}};
}

}  // namespace

Source Chunk::source_of(const Piece& piece) const {
  return {input->name(), std::string(text_of(piece)), std::max<std::size_t>(piece.line, 1)};
}

void ProblemReader::open(Chunk& chunk) {
  const Input& input = inputs_[next_input_++];
  if (input.kind == Input::Kind::Text) return set_whole(chunk, input.text);
  if (input.kind == Input::Kind::File)
    return set_whole(chunk, read_source(files_, input.path).text);
  LineReader& lines = lines_.emplace(files_.open(input.path));
  if (input.kind == Input::Kind::Stream && !lines.holds_json_lines()) {
    set_whole(chunk, lines.take_rest());
  } else if (!lines.line_ready(without_time_limit)) {
    throw Error("this file holds no problem", {}, "JSON Lines has one problem on each line");
  }
}

void ProblemReader::add_lines(Chunk& chunk, std::size_t most) {
  if (!lines_ || !lines_->line_ready(without_time_limit)) return lines_.reset();
  do {
    const std::size_t number = lines_->line_number();
    const std::string_view line = lines_->take_line();
    chunk.pieces.push_back({chunk.text.size(), line.size(), number});
    chunk.text += line;
  } while (chunk.pieces.size() < most && chunk.text.size() < max_chunk_bytes && more_lines(0));
}

bool ProblemReader::more_lines(int milliseconds) {
  try {
    return lines_ && lines_->line_ready(milliseconds);
  } catch (const Error&) {
    return false;  // The next read meets the failure again, and reports it in its turn.
  }
}

bool ProblemReader::read(Chunk& chunk, std::size_t most) {
  chunk.text.clear();
  chunk.pieces.clear();
  chunk.failure = nullptr;
  std::optional<Error> failure;
  try {
    while (chunk.pieces.empty()) {
      if (at_end()) return false;
      if (lines_) {
        add_lines(chunk, most);
      } else {
        open(chunk);
      }
    }
  } catch (const Error& error) {
    failure = error;
    chunk.pieces = {{0, 0, lines_ ? lines_->line_number() : 0}};
    lines_.reset();
  }
  chunk.input = &inputs_[next_input_ - 1];
  if (failure) {
    failure->source = std::make_shared<const Source>(chunk.source_of(chunk.pieces[0]));
    chunk.failure = std::make_exception_ptr(*failure);
  }
  chunk.first_number = next_number_;
  next_number_ += chunk.pieces.size();
  return true;
}

bool ProblemReader::more_ready(int milliseconds) {
  return next_input_ < inputs_.size() || more_lines(milliseconds);
}

Source read_one_problem(Files& files, const Input& input) {
  ProblemReader reader(files, {input});
  Chunk chunk;
  reader.read(chunk, 1);
  if (chunk.failure) std::rethrow_exception(chunk.failure);
  Source source = chunk.source_of(chunk.pieces.front());
  if (reader.more_ready(without_time_limit)) throw holds_several(source.name);
  return source;
}

std::vector<Source> read_problems(Files& files, const Input& input) {
  constexpr std::size_t at_a_time = 1024;
  std::vector<Source> problems;
  ProblemReader reader(files, {input});
  for (Chunk chunk; reader.read(chunk, at_a_time);) {
    if (chunk.failure) std::rethrow_exception(chunk.failure);
    for (const Chunk::Piece& piece : chunk.pieces) problems.push_back(chunk.source_of(piece));
  }
  return problems;
}

}  // namespace gradstep::api
