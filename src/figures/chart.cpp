// Axes with round ticks, marks and a key.
#include "figures/chart.hpp"

#include <algorithm>
#include <numbers>

#include "figures/measure.hpp"

namespace gradstep::figures {
namespace {

using document::Box;
using document::Ink;
using document::Label;
using document::Point;
using document::Shape;

constexpr double tick_length = 3, label_gap = 3, mark_radius = 2.4;

/// About five round values.
std::vector<double> ticks_of(const Axis& axis) {
  const double rough = axis.range.span() / 6.5;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
  if (axis.scale != Axis::Scale::Plain) step = std::max(step, 1.0);
  std::vector<double> ticks;
  for (auto i = std::llround(std::ceil(axis.range.low / step));
       static_cast<double>(i) * step <= axis.range.high; ++i) {
    ticks.push_back(static_cast<double>(i) * step);
  }
  return ticks;
}

TextLines tick_text(const Axis& axis, double tick) {
  const double value = axis.scale == Axis::Scale::PowersOfTen ? std::pow(10, tick) : tick;
  const bool is_huge = std::abs(value) >= 1e7 && axis.range.span() > std::abs(tick) / 100;
  return {{{short_number(value, is_huge ? 4 : 13)}, Ink::Faint}};
}

}  // namespace

void Range::cover(double value) {
  low = std::fmin(low, value);
  high = std::fmax(high, value);
}

Range Range::padded(double share) const {
  const double size = std::max(std::abs(low), std::abs(high));
  const double more = span() > size * 1e-9 ? span() * share : size > 0 ? size / 2 : 1;
  return {low - more, high + more};
}

bool Range::is_drawable() const {
  return span() > 1e-200 && span() < 1e200 && span() > std::abs(low) * 1e-11;
}

Chart::Chart(Axis across, Axis up, double height)
    : area{{usual_width / 2, height / 2}, usual_width, height},
      across_(std::move(across)),
      up_(std::move(up)),
      next_in_key_{0, height + 3.4 * Label::line_height} {}

Point Chart::place(Point value) const {
  return {area.width * (value.x - across_.range.low) / across_.range.span(),
          area.height * (up_.range.high - value.y) / up_.range.span()};
}

Point Chart::value_at(Point place) const {
  return {across_.range.low + across_.range.span() * place.x / area.width,
          up_.range.high - up_.range.span() * place.y / area.height};
}

void Chart::draw_axes() {
  const double right = area.width;
  const double bottom = area.height;
  draw({.paths = {{{0, 0}, {right, 0}, {right, bottom}, {0, bottom}, {0, 0}}}, .ink = Ink::Faint});
  for (const double tick : ticks_of(across_)) {
    const double x = place({tick, 0}).x;
    line({x, bottom}, {x, bottom + tick_length}, Ink::Faint);
    write(tick_text(across_, tick), {x, bottom + tick_length + 1 + Label::line_height / 2});
  }
  for (const double tick : ticks_of(up_)) {
    const double y = place({0, tick}).y;
    const TextLines text = tick_text(up_, tick);
    line({0, y}, {-tick_length, y}, Ink::Faint);
    write(text, {-tick_length - label_gap / 2 - box_of(text).width / 2, y});
  }
  write({{across_.title}}, {right / 2, bottom + tick_length + 1 + 1.5 * Label::line_height});
  write({{up_.title}}, {std::max(0.0, width_of(up_.title) / 2 - 20), -Label::line_height});
}

void Chart::mark(Point place, Ink ink, std::size_t number, bool hollow) {
  constexpr int corner_counts[] = {0, 4, 3, 4};
  const int corners = corner_counts[number % std::size(corner_counts)];
  if (corners == 0) {
    if (hollow) paint({Shape::Kind::Disc, {{place}}, Ink::Paper, 0, 1, mark_radius});
    return draw(
        {Shape::Kind::Disc, {{place}}, ink, hollow ? 0.9 : 0, hollow ? 0.0 : 1, mark_radius});
  }
  document::Path outline;
  for (int corner = 0; corner < corners; ++corner) {
    const double angle = 2 * std::numbers::pi * (corner + (number == 1 ? 0.5 : 0)) / corners;
    outline.push_back({place.x + 1.3 * mark_radius * std::sin(angle),
                       place.y - 1.3 * mark_radius * std::cos(angle)});
  }
  draw({Shape::Kind::Area, {outline}, ink, hollow ? 0.9 : 0, hollow ? 0.0 : 1});
}

bool Chart::holds(const Box& box) const {
  return box.left() > label_gap && box.right() < area.width - label_gap && box.top() > 1 &&
         box.bottom() < area.height - 1;
}

void Chart::annotate(Point place, const TextLine& name) {
  constexpr Point directions[] = {{1, -1}, {-1, -1}, {0, -1}, {1, 0},
                                  {-1, 0}, {0, 1},   {1, 1},  {-1, 1}};
  Box box = box_of({name});
  std::vector<Point> centres;
  for (const double away : {label_gap, 2.5 * label_gap}) {
    for (const auto [x, y] : directions) {
      box.centre = {place.x + x * (box.width / 2 + away + (y == 0 ? 1 : -1)),
                    place.y + y * (box.height / 2 + away + (x == 0 ? 0 : -1))};
      if (holds(box)) centres.push_back(box.centre);
    }
  }
  write_clear({name}, centres);
}

Point Chart::add_to_key(const document::Prose& name) {
  constexpr double mark_room = 14, spacing = 8;
  const double width = width_of(name);
  if (next_in_key_.x > 0 && next_in_key_.x + mark_room + width > area.width) {
    next_in_key_ = {0, next_in_key_.y + Label::line_height};
  }
  const Point start = next_in_key_;
  write({{name}}, {start.x + mark_room + width / 2, start.y});
  next_in_key_.x += mark_room + width + spacing;
  return {start.x + mark_room / 2, start.y};
}

}  // namespace gradstep::figures
