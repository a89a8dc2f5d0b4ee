#include "base/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/json_escapes.hpp"
#include "base/text.hpp"

namespace gradstep {
namespace {

constexpr std::size_t excerpt_width = 68;
constexpr std::size_t lead_in = 30;

/// The offset of the character `count` on from the start. A broken byte counts as one character.
std::size_t skip(std::string_view text, std::size_t count) {
  std::size_t at = 0;
  for (; count > 0 && at < text.size(); --count) {
    at += std::max<std::size_t>(character_size(text.substr(at)), 1);
  }
  return at;
}

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(skip(text, 1));
  return count;
}

/// C0, DEL, C1, and the marks that reverse the direction of the text.
bool is_control(std::string_view c) {
  return c < " " || (c >= "\x7F" && c <= "\xC2\x9F") || (c > "\u2029" && c < "\u202F") ||
         (c > "\u2065" && c < "\u206A");
}

/// The line that holds `offset`, without its line break.
std::string_view line_at(std::string_view text, std::size_t offset) {
  std::size_t start = text.substr(0, offset).rfind('\n') + 1;
  if (start == 0 && text.starts_with(byte_order_mark)) start = byte_order_mark.size();
  std::string_view line = text.substr(start, text.find('\n', start) - start);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::size_t column_at(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return count_characters(line_at(before, before.size())) + 1;
}

Position position_in(const Source& source, Span span) {
  if (!span.is_in_file()) return {source.first_line, 1};
  const std::string_view before = std::string_view(source.text).substr(0, span.offset);
  const auto breaks = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
  return {source.first_line + breaks, column_at(source.text, span.offset)};
}

std::string paint(std::string_view text, std::string_view code, bool colour) {
  return colour ? fmt::format("\x1B[{}m{}\x1B[0m", code, text) : std::string(text);
}

/// The line, or a window on it if it is long, over a run of carets.
std::string excerpt(std::string_view text, Span span, const std::string& number, bool colour) {
  const std::string_view line = line_at(text, span.offset);
  const std::size_t length = count_characters(line);
  const std::size_t before = std::min(column_at(text, span.offset) - 1, length);
  std::size_t first = 0;
  if (length > excerpt_width && before > lead_in) {
    first = std::min(before - lead_in, length - excerpt_width);
  }
  const std::string_view rest = line.substr(skip(line, first));
  const std::string_view window = rest.substr(0, skip(rest, excerpt_width));
  const std::string_view fault = window.substr(skip(window, before - first), span.length);
  const std::string_view opening = first > 0 ? "..." : "";
  const std::string carets(std::max<std::size_t>(count_characters(fault), 1), '^');
  return fmt::format(" {} | {}{}{}\n {} | {}{}\n", number, opening, harmless(window),
                     window.size() < rest.size() ? "..." : "", std::string(number.size(), ' '),
                     std::string(opening.size() + before - first, ' '),
                     paint(carets, "1;31", colour));
}

}  // namespace

const Source& source_of(const Error& error, const Source& problem_source) {
  return error.source ? *error.source : problem_source;
}

Position locate(const Error& error, const Source& problem_source) {
  const Source& source = source_of(error, problem_source);
  return position_in(source, span_as_typed(source.text, error.span));
}

std::string format_diagnostic(const Error& error, const Source& problem_source, bool colour) {
  const Source& source = source_of(error, problem_source);
  const Span span = span_as_typed(source.text, error.span);
  const Position position = position_in(source, span);
  const std::string place =
      fmt::format("{}:{}:{}:", harmless(source.name), position.line, position.column);
  std::string out = fmt::format("{} {} {}\n", paint(place, "1", colour),
                                paint("error:", "1;31", colour), harmless(error.what()));
  if (!error.option.text.empty()) {
    out += excerpt(error.option.text, error.option.span, " ", colour);
  } else if (span.known() && span.offset <= source.text.size()) {
    out += excerpt(source.text, span, std::to_string(position.line), colour);
  }
  if (!error.hint.empty()) {
    out += fmt::format("{} {}\n", paint("hint:", "1;36", colour), harmless(error.hint));
  }
  return out;
}

std::string harmless(std::string_view text) {
  std::string safe(text.begin(), std::ranges::find_if_not(text, is_printable));
  for (text.remove_prefix(safe.size()); !text.empty();) {
    const std::string_view character = text.substr(0, skip(text, 1));
    if (character == "\t" || character == "\n" || character == "\r") {
      safe += ' ';
    } else {
      safe += character_size(character) == 0 || is_control(character) ? "\uFFFD" : character;
    }
    text.remove_prefix(character.size());
  }
  return safe;
}

}  // namespace gradstep
