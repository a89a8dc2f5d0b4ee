// One way in which a student might have got to an answer: with which slips, and going on from
// which of their own earlier answers.
#pragma once

#include <cstdint>
#include <vector>

namespace gradstep::check {

/// An ask's place among those that a Checker marks.
using AskId = std::size_t;
/// A place among `Reruns::mistakes`.
using MistakeId = std::size_t;
inline constexpr MistakeId no_mistake = SIZE_MAX;

/// What a run takes for one ask's value.
enum class ValueSource : std::uint8_t {
  Computed,
  Typed,
  Unrounded,  ///< What was in the student's calculator, where a run has reproduced that.
};

/// One for each ask.
using ValueSources = std::vector<ValueSource>;

struct Scenario {
  ValueSources sources;
  MistakeId first = no_mistake;
  MistakeId second = no_mistake;

  bool operator==(const Scenario&) const = default;
};

}  // namespace gradstep::check
