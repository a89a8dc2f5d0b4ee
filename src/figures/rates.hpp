// The learning rates at which an optimizer converges, as a stretch of the number line.
#pragma once

#include <optional>

#include "document/figure.hpp"

namespace gradstep::figures {

struct Rates {
  formula::Expr symbol;
  double largest = 0;  ///< It converges at every rate between 0 and this.
  std::optional<double> best;
  std::optional<double> own;  ///< The problem's.
};

std::optional<document::Figure> draw_rates(const Rates& rates);

}  // namespace gradstep::figures
