// Pictures of matrices as grids of numbers: a window on its input, and attention as a heat map.
#pragma once

#include <optional>
#include <vector>

#include "figures/readout.hpp"

namespace gradstep::figures {

/// A call in the forward pass that gets a picture.
struct GridCall {
  plan::NodeId call;
  /// What the picture shows. For a window: its input, any kernel, and the result.
  std::vector<plan::NodeId> nodes;
  std::size_t watch = 0;  ///< On those nodes, for the first sample of the first step.
};

/// The first few convolutions, poolings and attention weights of a scene that are small enough.
std::vector<GridCall> grid_calls(const plan::Graph& graph, const explain::Scene& scene);

/// `numbers` holds the entries of the call's nodes, end to end.
std::optional<document::Figure> draw_grids(const Readout& values, const GridCall& shown,
                                           std::span<const number::Real> numbers);

}  // namespace gradstep::figures
