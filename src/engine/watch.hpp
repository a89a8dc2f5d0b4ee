// What to keep of a run. Nothing else is kept, so a long run needs no more memory than a short one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "number/real.hpp"
#include "plan/plan.hpp"

namespace gradstep::engine {

/// Shared nodes to read at some moments.
struct Watch {
  plan::Moment moment;
  std::vector<plan::NodeId> nodes;
  /// What to read instead during a step whose batch is short; empty if the same.
  std::vector<plan::NodeId> on_short_batch;
};

Watch watch_for(const plan::Plan& plan, const plan::Question& question);
/// One for each of the plan's questions, in order.
std::vector<Watch> watches_for_asks(const plan::Plan& plan);

/// One watch's nodes at one moment, their entries end to end.
struct Reading {
  std::int64_t step = 0;
  std::size_t first = 0;
  std::size_t count = 0;
};

struct Recording {
  std::int64_t last_step = 0;
  bool met_until = false;
  std::vector<std::vector<Reading>> readings;  ///< For each watch.
  std::vector<number::Real> values;

  std::span<const number::Real> values_of(const Reading& reading) const {
    return std::span(values).subspan(reading.first, reading.count);
  }
};

}  // namespace gradstep::engine
