#include "base/json_escapes.hpp"

#include <optional>

#include "base/json.hpp"
#include "base/text.hpp"

namespace gradstep {
namespace {

bool holds(Span span, std::size_t offset) {
  return span.known() && offset - span.offset < span.length;
}

/// The content of the key or string that holds this offset, with its span as typed.
std::optional<Text> string_at(const Json& json, std::size_t offset) {
  if (holds(json.key.span, offset)) return json.key;
  if (json.is_string() && holds(json.content_span(), offset)) {
    return Text{json.text, json.content_span()};
  }
  for (const Json& item : json.items) {
    if (std::optional<Text> found = string_at(item, offset)) return found;
  }
  return std::nullopt;
}

/// How many bytes of `typed` give the first `count` bytes of its `content`.
std::size_t typed_length(std::string_view typed, std::string_view content, std::size_t count) {
  std::size_t length = 0;
  for (std::size_t at = 0; at < count && at < content.size();) {
    const std::size_t size = character_size(content.substr(at));
    const std::size_t escape = size == 4 ? 12 : 6;  // Four bytes take a surrogate pair.
    length += typed[length] != '\\' ? size : typed[length + 1] == 'u' ? escape : 2;
    at += size;
  }
  return length;
}

std::optional<Text> string_at(std::string_view text, std::size_t offset) {
  try {
    return string_at(parse_json(text), offset);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Span span_as_typed(std::string_view text, Span span) {
  if (text.find('\\') == std::string_view::npos) return span;
  const std::optional<Text> string = string_at(text, span.offset);
  if (!string) return span;
  const std::size_t start = string->span.offset;
  const std::size_t skipped = span.offset - start;
  const std::size_t first = typed_length(text.substr(start), string->text, skipped);
  const std::size_t end = typed_length(text.substr(start), string->text, skipped + span.length);
  return span_at(start + first, end - first);
}

}  // namespace gradstep
