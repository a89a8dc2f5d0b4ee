// A figure while it is drawn. Every label goes through here, so that none overlaps another.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "document/figure.hpp"

namespace gradstep::figures {

struct TextLine {
  document::Prose text;
  document::Ink ink = document::Ink::Text;
};

using TextLines = std::vector<TextLine>;

inline document::Point between(document::Point from, document::Point to, double share) {
  return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

double distance(document::Point a, document::Point b);
/// The colour of the class or the convention with this number.
document::Ink series_ink(std::size_t number);

/// The box of some lines of text, and that of a card around them, centred on the origin.
document::Box box_of(const TextLines& lines);
document::Box card_box(const TextLines& lines);
/// The least box that holds either.
inline document::Box larger_of(const document::Box& a, const document::Box& b) {
  return {{}, std::max(a.width, b.width), std::max(a.height, b.height)};
}

class Canvas {
 public:
  /// Draws what labels may lie on.
  void paint(document::Shape shape) { figure_.shapes.push_back(std::move(shape)); }
  /// Draws what labels keep clear of.
  void draw(document::Shape shape);
  void line(document::Point from, document::Point to, document::Ink ink) {
    draw({.paths = {{from, to}}, .ink = ink});
  }
  void card(const document::Box& box, const TextLines& lines, document::Ink ink);

  /// Writes the lines around this centre, unless they would meet another label.
  bool write(const TextLines& lines, document::Point centre);
  /// Writes them at the first of the centres that is clear of labels and of all that is drawn.
  bool write_clear(const TextLines& lines, std::span<const document::Point> centres);
  /// The same for centres on a line, which a patch of paper then hides behind the text.
  bool write_on_line(const TextLines& lines, std::span<const document::Point> centres);

  /// The figure, moved and cut to what has been drawn.
  document::Figure finish(document::Prose caption, std::string description) &&;

 private:
  bool meets_label(const document::Box& box) const;
  /// The first place that meets nothing but this many lines.
  std::optional<document::Box> free_place(document::Box box,
                                          std::span<const document::Point> centres,
                                          int lines) const;

  document::Figure figure_;
  std::vector<document::Box> solids_;
  std::vector<std::pair<document::Point, document::Point>> segments_;
};

}  // namespace gradstep::figures
