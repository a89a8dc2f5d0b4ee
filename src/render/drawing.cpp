// Arrows as a shaft and a head, and lengths as text.
#include "render/drawing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace gradstep::render {

using document::Point;
using document::Shape;

namespace {

std::array<Shape, 2> parts_of_arrow(const Shape& arrow) {
  const double length = 3.6 + 1.6 * arrow.weight;
  const double half_width = 0.4 * length;
  Shape shaft = arrow;
  shaft.kind = Shape::Kind::Line;
  document::Path& path = shaft.paths[0];
  const Point tip = path.back();
  const Point from = path[path.size() - 2];
  const double angle = std::atan2(tip.y - from.y, tip.x - from.x);
  const Point base{tip.x - length * std::cos(angle), tip.y - length * std::sin(angle)};
  const Point side{-half_width * std::sin(angle), half_width * std::cos(angle)};
  path.back() = base;
  const document::Path head = {
      tip, {base.x + side.x, base.y + side.y}, {base.x - side.x, base.y - side.y}};
  return {shaft, Shape{Shape::Kind::Area, {head}, arrow.ink, 0, 1}};
}

}  // namespace

void append_length(std::string& out, double points) {
  const long tenths = std::lround(points * 10);
  if (tenths < 0) out += '-';
  out += std::to_string(std::labs(tenths) / 10);
  if (tenths % 10 != 0) (out += '.') += static_cast<char>('0' + std::labs(tenths) % 10);
}

std::vector<Shape> plain_shapes(const document::Figure& figure) {
  std::vector<Shape> shapes;
  for (const Shape& shape : figure.shapes) {
    if (shape.kind == Shape::Kind::Arrow) {
      std::ranges::move(parts_of_arrow(shape), std::back_inserter(shapes));
    } else {
      shapes.push_back(shape);
    }
  }
  return shapes;
}

}  // namespace gradstep::render
