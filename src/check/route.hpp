// One way in which a student might have got to an answer.
#pragma once

#include <cstdint>
#include <vector>

namespace gradstep::check {

/// What a run takes for one ask's value.
enum class Held : std::uint8_t {
  Computed,
  Typed,
  Unrounded,  ///< What was in the student's calculator, where that has been retraced.
};

/// One for each ask.
using Holding = std::vector<Held>;

inline constexpr std::size_t no_mistake = SIZE_MAX;

struct Route {
  Holding holding;
  /// Up to two places among `Reruns::mistakes`.
  std::size_t first = no_mistake;
  std::size_t second = no_mistake;

  bool operator==(const Route&) const = default;
};

}  // namespace gradstep::check
