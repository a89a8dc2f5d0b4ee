// A bar from 0 to past the largest rate, with the best rate above it and the problem's own below.
#include "figures/rates.hpp"

#include <algorithm>
#include <cmath>

#include "figures/canvas.hpp"
#include "figures/measure.hpp"

namespace gradstep::figures {

std::optional<document::Figure> draw_rates(const Rates& rates) {
  using document::Ink;
  using document::Shape;
  constexpr double length = 320, half_height = 9, line = document::Label::line_height;
  if (!std::isnormal(rates.largest) || rates.largest < 0) return std::nullopt;
  // A rate far past the limit is drawn at the end of the bar.
  const double end =
      std::clamp(1.15 * rates.own.value_or(0), 1.5 * rates.largest, 3 * rates.largest);
  const auto place = [&](double rate) { return length * std::min(rate / end, 0.97); };
  const double limit = place(rates.largest);

  Canvas canvas;
  const auto draw_stretch = [&](double from, double to, Ink ink, const char* words) {
    canvas.paint({Shape::Kind::Card, {{{from, -half_height}, {to, half_height}}}, ink, 0, 0.16});
    canvas.write({{{words}, ink}}, {(from + to) / 2, 0});
  };
  draw_stretch(0, limit, Ink::Third, "converges");
  draw_stretch(limit, length, Ink::Backward, "diverges");
  canvas.draw(
      {Shape::Kind::Arrow, {{{0, half_height}, {length + 10, half_height}}}, Ink::Faint, 0.8});
  canvas.write({{{rates.symbol}}}, {length + 14 + width_of({rates.symbol}) / 2, half_height});

  // `level` counts lines of text from the bar: down, or up if negative.
  const auto mark = [&](double rate, const char* name, double level, Ink ink) {
    const double side = level < 0 ? -1 : 1;
    const double y = side * (half_height + 2) + level * line;
    canvas.line({place(rate), side * half_height}, {place(rate), y - side * line / 2}, ink);
    canvas.write({{{name, short_number(rate, 4)}, ink}}, {place(rate), y});
  };
  mark(0, "", 0.8, Ink::Faint);
  mark(rates.largest, "limit ", 0.8, Ink::Text);
  if (rates.best) mark(*rates.best, "fastest ", -0.8, Ink::Third);
  if (rates.own && *rates.own > 0) {
    const double own = place(*rates.own);
    canvas.paint({Shape::Kind::Disc, {{{own, half_height}}}, Ink::Forward, 0, 1, 3});
    const bool is_crowded = std::abs(own - limit) < 80 || own < 50;
    canvas.write({{{"this problem's ", short_number(*rates.own, 4)}, Ink::Forward}},
                 {own, half_height + 2 + (is_crowded ? 1.9 : 0.8) * line});
  }
  const std::string words = "The learning rates at which the steps converge.";
  return std::move(canvas).finish({words}, words);
}

}  // namespace gradstep::figures
