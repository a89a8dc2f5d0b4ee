// Breaking a typeset formula into lines: outside brackets and between terms, where it can.
#include <algorithm>

#include "base/text.hpp"
#include "render/columns.hpp"
#include "render/math.hpp"

namespace gradstep::render {
namespace {

using Place = std::vector<Break>::const_iterator;

/// Where to end the line that starts at `column`, given the breaks after it; `last` if nowhere.
Place best_break(Place first, Place last, std::size_t column, std::size_t room, bool rest_fits) {
  // A line that is less than a third full is a last resort, whatever its break.
  const auto cost = [&](Place place) {
    return place->rank + (place->column - column < room / 3 ? 1000 : 0);
  };
  auto best = first;
  for (auto place = first; place != last && place->column - column <= room; ++place) {
    if (place->rank == Break::forced) return place;
    if (cost(place) <= cost(best)) best = place;
  }
  return rest_fits ? last : best;
}

}  // namespace

std::vector<std::string_view> break_lines(const Math& math, std::size_t room) {
  const std::string_view text = math.text;
  std::vector<std::string_view> lines;
  Break start;
  for (auto next = math.breaks.begin();; ++next) {
    next =
        best_break(next, math.breaks.end(), start.column, room, math.width - start.column <= room);
    const std::size_t end = next == math.breaks.end() ? text.size() : next->offset;
    std::string_view line = text.substr(start.offset, end - start.offset);
    if (line.ends_with("\\ "))
      line.remove_suffix(2);  // Trimming the space of TeX's "\ " would leave a bare backslash.
    lines.push_back(trim(line));
    if (next == math.breaks.end()) return lines;
    start = *next;
  }
}

}  // namespace gradstep::render
