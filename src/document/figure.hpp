// A picture, described once for every format. Lengths are in points, from the top left corner.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "document/prose.hpp"

namespace gradstep::document {

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

using Path = std::vector<Point>;

struct Box {
  Point centre;
  double width = 0;
  double height = 0;

  double left() const { return centre.x - width / 2; }
  double right() const { return centre.x + width / 2; }
  double top() const { return centre.y - height / 2; }
  double bottom() const { return centre.y + height / 2; }
};

/// What a colour means; each writer chooses the shade. Classes and conventions count on from
/// `Forward`.
enum class Ink : std::uint8_t {
  Text,
  Faint,
  Paper,
  Forward,
  Backward,
  Third,
  Fourth,
  Fifth,
  Sixth
};

struct Shape {
  enum class Kind : std::uint8_t {
    Line,
    Arrow,  ///< A line with its head at the last point.
    Area,   ///< Closed paths; one inside another is a hole.
    Disc,   ///< Around its one point.
    Card,   ///< A rectangle with round corners, between two opposite ones.
  };

  Kind kind = Kind::Line;
  std::vector<Path> paths;
  Ink ink = Ink::Text;
  double weight = 0.6;  ///< Of the outline; 0 for none.
  double fill = 0;      ///< From 0, for clear, to 1.
  double radius = 0;
  bool dashed = false;
};

struct Label {
  static constexpr double font_size = 9;
  static constexpr double line_height = 12;

  Prose text;
  Box box;  ///< The text is centred in it, and no other label's box meets it.
  Ink ink = Ink::Text;
};

/// A figure for the terminal has only lines and labels, on character cells of this size.
inline constexpr Point character_cell{6, 12};

struct Figure {
  double width = 0;
  double height = 0;
  std::vector<Shape> shapes;  ///< From the back to the front. Labels lie on top.
  std::vector<Label> labels;
  Prose caption;
  std::string description;  ///< For a reader who cannot see it.
  bool is_for_terminal = false;
};

/// Where the parameters went, if they are just one or two numbers. With one, `y` is 0.
struct Trail {
  Path points;
  std::vector<std::int64_t> steps;  ///< The step that left each point.
  Path ahead;                       ///< Each step's look-ahead point, if the run is short.
};

}  // namespace gradstep::document
