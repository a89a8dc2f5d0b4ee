// A canvas with two axes.
#pragma once

#include <cmath>

#include "figures/canvas.hpp"

namespace gradstep::figures {

struct Range {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  /// Grows to hold a value, unless that is NaN.
  void cover(double value);
  double span() const { return high - low; }
  /// With this share of its span added at each end. A range of one value gets some width.
  Range padded(double share) const;
  /// Whether it has a width that doubles can divide finely.
  bool is_drawable() const;
};

struct Axis {
  enum class Scale { Plain, Whole, PowersOfTen };

  Range range;
  document::Prose title;
  Scale scale = Scale::Plain;
};

class Chart : public Canvas {
 public:
  static constexpr double usual_width = 290;

  Chart(Axis across, Axis up, double height);

  /// From values to the page, and back.
  document::Point place(document::Point value) const;
  document::Point value_at(document::Point place) const;

  /// The frame, the ticks and the titles. They go over what has been painted so far.
  void draw_axes();
  /// A dot, or with a higher `number` a square, a triangle or a diamond.
  void mark(document::Point place, document::Ink ink, std::size_t number = 0, bool hollow = false);
  /// Names a point from close by, inside the frame, if there is room.
  void annotate(document::Point place, const TextLine& name);
  /// Adds an entry to the key below the chart, and returns the place for its mark.
  document::Point add_to_key(const document::Prose& name);

  bool holds(const document::Box& box) const;

  const document::Box area;

 private:
  Axis across_;
  Axis up_;
  document::Point next_in_key_;
};

}  // namespace gradstep::figures
