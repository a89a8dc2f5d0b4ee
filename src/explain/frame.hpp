// The values that the working of one moment shows.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "engine/machine.hpp"
#include "engine/watch.hpp"

namespace gradstep::explain {

/// One moment that the solution works through.
struct Scene {
  plan::Moment moment;
  std::vector<plan::EquationId> equations;  ///< In the order in which they are shown.
  std::size_t watch = 0;
  /// Where each recorded node starts in the watch's reading.
  std::unordered_map<plan::NodeId, std::size_t> offsets;
  std::size_t most_samples = 0;  ///< Later samples' values are not recorded.
  bool is_carried = false;       ///< Values are also recorded as they were before being rounded.
};

/// A scene with the values of one run.
class Frame {
 public:
  Frame(const plan::Plan& plan, const Scene& shown, const engine::Recording& recording)
      : scene(shown),
        time{recording.readings[shown.watch].back().step, shown.moment.after},
        plan_(plan),
        values_(recording.values_of(recording.readings[shown.watch].back())) {}

  bool has(plan::NodeId node) const { return scene.offsets.contains(node); }

  std::span<const number::Real> values(plan::NodeId node, std::size_t sample = 0) const {
    const plan::Node& recorded = plan_.graph[node];
    const std::size_t size = recorded.size();
    const std::size_t skipped = recorded.samples == plan::Samples::None ? 0 : sample * size;
    return values_.subspan(scene.offsets.at(node) + skipped, size);
  }

  std::size_t count(plan::Samples samples) const {
    return samples == plan::Samples::Batch ? plan_.schedule.samples_in(time.step)
                                           : plan_.count(samples);
  }

  std::size_t recorded(plan::Samples samples) const {
    return std::min(count(samples), scene.most_samples);
  }

  const Scene& scene;
  const engine::Time time;

 private:
  const plan::Plan& plan_;
  std::span<const number::Real> values_;
};

}  // namespace gradstep::explain
