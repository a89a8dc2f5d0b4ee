// A figure while it is drawn. Every label goes through here, so that none overlaps another.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "solution/figure.hpp"

namespace gradstep::solution {

struct TextLine {
  Prose text;
  Ink ink = Ink::Text;
};

using TextLines = std::vector<TextLine>;

inline Point between(Point from, Point to, double share) {
  return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

double distance(Point a, Point b);
/// The colour of the class or the convention with this number.
Ink series_ink(std::size_t number);

/// The box of some lines of text, and that of a card around them, centred on the origin.
Box box_of(const TextLines& lines);
Box card_box(const TextLines& lines);
/// The least box that holds either.
inline Box larger_of(const Box& a, const Box& b) {
  return {{}, std::max(a.width, b.width), std::max(a.height, b.height)};
}

class Canvas {
 public:
  /// Draws what labels may lie on.
  void paint(Shape shape) { figure_.shapes.push_back(std::move(shape)); }
  /// Draws what labels keep clear of.
  void draw(Shape shape);
  void line(Point from, Point to, Ink ink) { draw({.paths = {{from, to}}, .ink = ink}); }
  void card(const Box& box, const TextLines& lines, Ink ink);

  /// Writes the lines around this centre, unless they would meet another label.
  bool write(const TextLines& lines, Point centre);
  /// Writes them at the first of the centres that is clear of labels and of all that is drawn.
  bool write_clear(const TextLines& lines, std::span<const Point> centres);
  /// The same for centres on a line, which a patch of paper then hides behind the text.
  bool write_on_line(const TextLines& lines, std::span<const Point> centres);

  /// The figure, moved and cut to what has been drawn.
  Figure finish(Prose caption, std::string description) &&;

 private:
  bool meets_label(const Box& box) const;
  /// The first place that meets nothing but this many lines.
  std::optional<Box> free_place(Box box, std::span<const Point> centres, int lines) const;

  Figure figure_;
  std::vector<Box> solids_;
  std::vector<std::pair<Point, Point>> segments_;
};

}  // namespace gradstep::solution
