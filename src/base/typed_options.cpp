#include "base/typed_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/file.hpp"

namespace gradstep {
namespace {

constexpr std::size_t first_offset = 2 * max_file_bytes;

struct Lines {
  std::mutex mutex;
  std::map<std::string, std::size_t> offsets;
  std::size_t end = first_offset;
};

Lines& lines() {
  static Lines all;
  return all;
}

}  // namespace

Span span_in_option(std::string_view option, std::string_view value) {
  Lines& all = lines();
  const std::lock_guard lock(all.mutex);
  const auto [line, is_new] =
      all.offsets.try_emplace(fmt::format("{} '{}'", option, value), all.end);
  if (is_new) all.end += line->first.size();
  return span_at(line->second + line->first.size() - value.size() - 1, value.size());
}

bool is_in_option(Span span) {
  return span.known() && span.offset >= first_offset;
}

Text option_at(Span span) {
  Lines& all = lines();
  const std::lock_guard lock(all.mutex);
  const auto& [text, offset] = *std::ranges::find_if(all.offsets, [span](const auto& line) {
    return span.offset - line.second < line.first.size();
  });
  const Span place = span_at(span.offset - offset, span.length);
  // A span that takes in the closing quote has also taken the character before the value.
  const bool is_wide = place.offset + place.length == text.size() && place.length > 1;
  return {text, is_wide ? part_of(place, 1, place.length - 2) : place};
}

}  // namespace gradstep
