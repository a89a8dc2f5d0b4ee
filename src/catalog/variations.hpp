// How each source departs from an optimizer's plain equations.
#pragma once

#include <span>
#include <string_view>

namespace gradstep::catalog {

/// Rows apply in order. A convention has an optimizer if some row names both.
struct Variation {
  std::string_view optimizers;
  std::string_view conventions;
  std::string_view equations;  ///< These replace the ones of the same name, or are added.
  std::string_view defaults;
  bool epsilon_inside = false;
  std::string_view only_with;        ///< Settings or state that the problem must give.
  std::string_view velocity_letter;  ///< As in a Rule, where the source has its own.
  int state_lag = 0;
};

std::span<const Variation> variations();

}  // namespace gradstep::catalog
