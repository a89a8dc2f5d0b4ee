// Placing labels by trying centres until one is free, and cropping the finished figure.
#include "figures/canvas.hpp"

#include <algorithm>
#include <cmath>

#include "figures/measure.hpp"

namespace gradstep::figures {
namespace {

using document::Box;
using document::Ink;
using document::Label;
using document::Path;
using document::Point;
using document::Shape;

constexpr Point card_padding{5, 3};
constexpr double card_radius = 4, outer_margin = 4;

bool meet(const Box& a, const Box& b) {
  constexpr double slack = 1e-6;
  return std::abs(a.centre.x - b.centre.x) < (a.width + b.width) / 2 - slack &&
         std::abs(a.centre.y - b.centre.y) < (a.height + b.height) / 2 - slack;
}

/// They are apart if an axis, or the segment's own line, parts them.
bool crosses(const Box& box, Point from, Point to) {
  const Point middle = between(from, to, 0.5);
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double off_line = dx * (box.centre.y - from.y) - dy * (box.centre.x - from.x);
  return meet(box, {middle, std::abs(dx), std::abs(dy)}) &&
         std::abs(off_line) <= (std::abs(dx) * box.height + std::abs(dy) * box.width) / 2;
}

Path corners_of(const Box& box) {
  return {{box.left(), box.top()}, {box.right(), box.bottom()}};
}

}  // namespace

double distance(Point a, Point b) {
  return std::hypot(a.x - b.x, a.y - b.y);
}

Ink series_ink(std::size_t number) {
  constexpr auto first = static_cast<std::size_t>(Ink::Forward);
  return static_cast<Ink>(first + number % (static_cast<std::size_t>(Ink::Sixth) - first + 1));
}

Box box_of(const TextLines& lines) {
  Box box{.height = Label::line_height * static_cast<double>(lines.size())};
  for (const TextLine& line : lines) box.width = std::max(box.width, width_of(line.text));
  return box;
}

Box card_box(const TextLines& lines) {
  const Box text = box_of(lines);
  return {{}, text.width + 2 * card_padding.x, text.height + 2 * card_padding.y};
}

void Canvas::draw(Shape shape) {
  for (const Path& path : shape.paths) {
    for (std::size_t i = 1; i < path.size(); ++i) segments_.emplace_back(path[i - 1], path[i]);
    if (shape.kind == Shape::Kind::Disc) {
      solids_.push_back({path[0], 2 * shape.radius, 2 * shape.radius});
    }
  }
  paint(std::move(shape));
}

void Canvas::card(const Box& box, const TextLines& lines, Ink ink) {
  paint({Shape::Kind::Card, {corners_of(box)}, ink, 0.7, 0.07, card_radius});
  solids_.push_back(box);
  write(lines, box.centre);
}

bool Canvas::meets_label(const Box& box) const {
  return std::ranges::any_of(figure_.labels, [&](const Label& it) { return meet(it.box, box); });
}

std::optional<Box> Canvas::free_place(Box box, std::span<const Point> centres, int lines) const {
  const auto meets_box = [&](const Box& solid) { return meet(solid, box); };
  const auto crosses_box = [&](const auto& it) { return crosses(box, it.first, it.second); };
  for (const Point centre : centres) {
    box.centre = centre;
    if (!meets_label({centre, box.width + 2 * outer_margin, box.height + outer_margin / 2}) &&
        std::ranges::none_of(solids_, meets_box) &&
        std::ranges::count_if(segments_, crosses_box) <= lines) {
      return box;
    }
  }
  return std::nullopt;
}

bool Canvas::write(const TextLines& lines, Point centre) {
  Box box = box_of(lines);
  box.centre = centre;
  if (meets_label(box)) return false;
  double y = box.top() + Label::line_height / 2;
  for (const TextLine& line : lines) {
    figure_.labels.push_back(
        {line.text, {{centre.x, y}, width_of(line.text), Label::line_height}, line.ink});
    y += Label::line_height;
  }
  return true;
}

bool Canvas::write_clear(const TextLines& lines, std::span<const Point> centres) {
  const std::optional<Box> box = free_place(box_of(lines), centres, 0);
  return box && write(lines, box->centre);
}

bool Canvas::write_on_line(const TextLines& lines, std::span<const Point> centres) {
  const std::optional<Box> box = free_place(box_of(lines), centres, 1);
  if (box) paint({Shape::Kind::Card, {corners_of(*box)}, Ink::Paper, 0, 1, card_radius});
  return box && write(lines, box->centre);
}

document::Figure Canvas::finish(document::Prose caption, std::string description) && {
  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};
  const auto cover = [&](const Path& path) {
    for (const Point point : path) {
      low = {std::min(low.x, point.x - outer_margin), std::min(low.y, point.y - outer_margin)};
      high = {std::max(high.x, point.x + outer_margin), std::max(high.y, point.y + outer_margin)};
    }
  };
  for (const Shape& shape : figure_.shapes) std::ranges::for_each(shape.paths, cover);
  for (const Label& label : figure_.labels) cover(corners_of(label.box));

  const auto shift = [&](Point& point) { point = {point.x - low.x, point.y - low.y}; };
  for (Shape& shape : figure_.shapes) {
    for (Path& path : shape.paths) std::ranges::for_each(path, shift);
  }
  for (Label& label : figure_.labels) shift(label.box.centre);
  figure_.width = high.x - low.x;
  figure_.height = high.y - low.y;
  figure_.caption = std::move(caption);
  figure_.description = std::move(description);
  return std::move(figure_);
}

}  // namespace gradstep::figures
