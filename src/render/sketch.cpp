// A figure in the characters of a terminal: axes in box drawing, and curves in Braille dots.
#include <algorithm>
#include <cmath>

#include "render/drawing.hpp"
#include "render/letters.hpp"

namespace gradstep::render {
namespace {

using document::character_cell;
using document::Point;

constexpr int dots_across = 2, dots_down = 4;

class Sketch {
 public:
  Sketch(const document::Figure& figure, bool ascii)
      : ascii_(ascii),
        columns_(std::lround(figure.width / character_cell.x)),
        cells_(columns_ * std::lround(figure.height / character_cell.y)) {
    for (const document::Shape& shape : figure.shapes) {
      const document::Path& path = shape.paths[0];
      for (std::size_t i = 1; i < path.size(); ++i) {
        shape.ink == document::Ink::Faint ? axis(path[i - 1], path[i])
                                          : curve(path[i - 1], path[i]);
      }
    }
    for (const document::Label& label : figure.labels) {
      Cell* cell = &cell_at({label.box.left() + character_cell.x / 2, label.box.centre.y});
      for (const char c : std::get<std::string>(label.text[0])) (cell++)->code = c;
    }
  }

  std::vector<std::string> rows() const {
    std::vector<std::string> rows(cells_.size() / columns_);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const char32_t code = cells_[i].dots != 0 ? code_of_dots(cells_[i].dots) : cells_[i].code;
      append_utf8(rows[i / columns_], code);
    }
    for (std::string& row : rows) row.erase(row.find_last_not_of(' ') + 1);
    return rows;
  }

 private:
  struct Cell {
    char32_t code = ' ';
    unsigned dots = 0;
  };

  Cell& cell_at(Point point) {
    return cells_.at(static_cast<std::size_t>(point.y / character_cell.y) * columns_ +
                     static_cast<std::size_t>(point.x / character_cell.x));
  }

  template <class Visit>
  static void along(Point from, Point to, Visit visit) {
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const int steps = static_cast<int>(std::max(std::abs(dx), std::abs(dy)) / 3) + 1;
    for (int i = 0; i <= steps; ++i) visit(Point{from.x + dx * i / steps, from.y + dy * i / steps});
  }

  void axis(Point from, Point to) {
    const bool turns = cell_at(from).code != ' ';
    const char32_t code = from.x == to.x ? (ascii_ ? U'|' : U'│') : (ascii_ ? U'-' : U'─');
    along(from, to, [&](Point point) { cell_at(point).code = code; });
    if (turns) cell_at(from).code = ascii_ ? U'+' : U'└';
  }

  void curve(Point from, Point to) {
    constexpr unsigned bits[dots_down][dots_across] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    along(from, to, [&](Point point) {
      const auto column = static_cast<int>(point.x / character_cell.x * dots_across);
      const auto row = static_cast<int>(point.y / character_cell.y * dots_down);
      cell_at(point).dots |= bits[row % dots_down][column % dots_across];
    });
  }

  char32_t code_of_dots(unsigned dots) const {
    if (!ascii_) return U'\u2800' + dots;
    constexpr unsigned upper_half = 1 | 2 | 8 | 16;
    return (dots & upper_half) == 0 ? U'.' : (dots & ~upper_half) == 0 ? U'\'' : U':';
  }

  bool ascii_;
  std::size_t columns_;
  std::vector<Cell> cells_;
};

}  // namespace

std::vector<std::string> sketch_rows(const document::Figure& figure, bool ascii) {
  return Sketch(figure, ascii).rows();
}

}  // namespace gradstep::render
