#include "api/batch/line_reader.hpp"

#include <fmt/format.h>

#include <array>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

namespace gradstep::api {
namespace {

std::string_view content_of(std::string_view line) {
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return trim(line);
}

bool is_empty_or_comment(std::string_view line) {
  if (line.starts_with('{')) return false;
  const std::string_view content = content_of(line);
  return content.empty() || content.starts_with("//");
}

/// What a line does outside its strings and comments.
struct LineSummary {
  bool whole_object = false;
  bool continues = false;  ///< An object may follow it, as a value or inside a comment.
};

LineSummary summary_of(std::string_view line) {
  int depth = 0;
  int lists = 0;
  char last = '\0';
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (line.substr(i).starts_with("//")) break;
    if (line.substr(i).starts_with("/*")) {
      i = line.find("*/", i + 2);
      if (i++ == std::string_view::npos) return {.continues = true};
      continue;
    }
    if (c == '"') {
      for (++i; i < line.size() && line[i] != '"'; ++i) i += line[i] == '\\' ? 1 : 0;
    }
    depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
    lists += static_cast<int>(c == '[') - static_cast<int>(c == ']');
    if (c != ' ' && c != '\t') last = c;
  }
  return {.whole_object = line.starts_with('{') && depth == 0 && last == '}',
          .continues = last == '\0' || last == ':' || last == '{' || lists > 0};
}

}  // namespace

bool LineReader::fill(int milliseconds) {
  if (ended_) return false;
  if (buffer_.size() - start_ > max_file_bytes) {
    throw Error(fmt::format("a problem may have at most {} MB", max_file_bytes >> 20));
  }
  std::array<char, 1 << 16> block;
  const std::optional<std::size_t> arrived = stream_->read(block, milliseconds);
  if (!arrived) return false;
  const std::size_t count = *arrived;
  buffer_.erase(0, start_).append(block.data(), count);
  start_ = 0;
  // A carriage return alone ends a line too. One that ended the last block is only now seen to be
  // alone.
  const std::size_t fresh = buffer_.size() - std::min(count + 1, buffer_.size());
  for (std::size_t at = buffer_.find('\r', fresh); at < buffer_.size() - 1;
       at = buffer_.find('\r', at + 1)) {
    if (buffer_[at + 1] != '\n' && buffer_[at + 1] != '\r') buffer_[at] = '\n';
  }
  ended_ = count == 0;
  return !ended_;
}

std::optional<std::string_view> LineReader::line_at(std::size_t offset, int milliseconds) {
  std::size_t searched = offset;
  do {
    const std::string_view held = std::string_view(buffer_).substr(start_);
    const std::size_t end = held.find('\n', searched);
    if (end != std::string_view::npos) return held.substr(offset, end + 1 - offset);
    searched = std::max(offset, held.size() - (held.ends_with('\r') ? 1 : 0));
  } while (fill(milliseconds));
  if (!ended_ || start_ + offset == buffer_.size()) return std::nullopt;
  return std::string_view(buffer_).substr(start_ + offset);
}

std::string_view LineReader::peek(std::size_t& offset) {
  while (const std::optional<std::string_view> line = line_at(offset, without_time_limit)) {
    offset += line->size();
    if (!is_empty_or_comment(*line)) return content_of(*line);
  }
  return {};
}

bool LineReader::holds_json_lines() {
  std::size_t offset = 0;
  const LineSummary first = summary_of(peek(offset));
  // A broken first line must not hide the good lines after it.
  return first.whole_object || (!first.continues && summary_of(peek(offset)).whole_object);
}

bool LineReader::line_ready(int milliseconds) {
  while (const std::optional<std::string_view> line = line_at(0, milliseconds)) {
    ready_size_ = line->size();
    if (!is_empty_or_comment(*line)) return true;
    take_line();
  }
  return false;
}

std::string_view LineReader::take_line() {
  std::string_view line = std::string_view(buffer_).substr(start_, ready_size_);
  start_ += ready_size_;
  ++line_number_;
  while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return line;
}

std::string LineReader::take_rest() {
  while (fill(without_time_limit)) continue;
  std::string rest = buffer_.substr(start_);
  start_ = buffer_.size();
  return rest;
}

}  // namespace gradstep::api
