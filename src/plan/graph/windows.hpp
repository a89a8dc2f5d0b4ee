// Convolution and pooling. Both gather each window's entries into a row of a matrix first.
#pragma once

#include <array>

#include "plan/graph/graph.hpp"

namespace gradstep::plan {

/// A size, a stride or a padding: down and across. A 1-D input uses the second alone.
using Pair = std::array<std::size_t, 2>;

struct Convolution {
  Pair stride;
  Pair padding;
  Pair dilation;
  std::size_t groups = 1;
  bool is_transposed = false;
  Pair output_padding = {0, 0};
};

/// Cross-correlation, as in deep learning: the kernel is not flipped. `bias` may be none.
NodeId convolved(Graph& graph, NodeId x, NodeId kernel, const Convolution& how, NodeId bias);

struct Windows {
  NodeId entries;  ///< One window a row.
  Shape shape;     ///< Of the pooled result.
};

/// The pooling windows of each channel of `x`.
Windows pooling_windows(Graph& graph, NodeId x, Pair size, Pair stride);

}  // namespace gradstep::plan
