#include "plan/graph/windows.hpp"

#include <fmt/format.h>

#include "plan/graph/tensors.hpp"

namespace gradstep::plan {
namespace {

/// An input seen as channels x height x width, and the windows that slide over it.
struct Sliding {
  std::size_t channels = 1;
  Pair input;
  Pair window;
  Pair stride;
  Pair padding;
  Pair output;
  bool flat = false;

  std::size_t places() const { return output[0] * output[1]; }
  std::size_t area() const { return window[0] * window[1]; }
  Shape plane() const { return flat ? Shape{output[1]} : Shape{output[0], output[1]}; }

  /// The input entry under one cell of one window, or none in the padding.
  std::int32_t source(std::size_t channel, std::size_t place, std::size_t cell) const {
    // Left of or above the input, the unsigned difference wraps round to a huge number.
    const std::size_t row = place / output[1] * stride[0] + cell / window[1] - padding[0];
    const std::size_t column = place % output[1] * stride[1] + cell % window[1] - padding[1];
    if (row >= input[0] || column >= input[1]) return none;
    return static_cast<std::int32_t>((channel * input[0] + row) * input[1] + column);
  }
};

Sliding slide(const Graph& graph, NodeId x, Pair window, Pair stride, Pair padding) {
  const Shape& shape = graph[x].shape;
  if (shape.empty() || shape.size() > 3) {
    throw Error(fmt::format("windows slide over a vector, a matrix or channels of matrices, not {}",
                            describe(graph, x)),
                graph.here);
  }
  Sliding sliding{
      .window = window, .stride = stride, .padding = padding, .flat = shape.size() == 1};
  sliding.channels = shape.size() == 3 ? shape[0] : 1;
  sliding.input = {sliding.flat ? 1 : shape[shape.size() - 2], shape.back()};
  if (sliding.flat) {
    sliding.window[0] = 1;
    sliding.padding[0] = 0;
  }
  for (const std::size_t axis : {0U, 1U}) {
    const std::size_t room = sliding.input[axis] + 2 * sliding.padding[axis];
    if (sliding.window[axis] > room) {
      throw Error(fmt::format("a window of {} does not fit in {}", sliding.window[axis],
                              describe(graph, x)),
                  graph.here);
    }
    sliding.output[axis] = (room - sliding.window[axis]) / stride[axis] + 1;
  }
  check_size({sliding.channels, sliding.output[0], sliding.output[1], sliding.window[0],
              sliding.window[1]},
             graph.here);
  return sliding;
}

}  // namespace

/// Each window's entries are gathered into a column, so that all filters are one matrix product.
NodeId convolved(Graph& graph, NodeId x, NodeId kernel, Pair stride, Pair padding, NodeId bias) {
  const Shape& input = graph[x].shape;
  const Shape& taps = graph[kernel].shape;
  const bool several = taps.size() == input.size() + 1;
  if (taps.empty() || (!several && taps.size() != input.size()) ||
      (input.size() == 3 && taps[several ? 1 : 0] != input[0])) {
    throw Error(fmt::format("the kernel {} does not suit the input {}", describe(graph, kernel),
                            describe(graph, x)),
                graph.here,
                "a kernel has the input's axes and its number of channels, which come first; "
                "several filters make a list of kernels");
  }
  const Pair window = {input.size() < 2 ? 1 : taps[taps.size() - 2], taps.back()};
  const Sliding sliding = slide(graph, x, window, stride, padding);
  const std::size_t filters = several ? taps[0] : 1;
  const std::size_t cells = sliding.channels * sliding.area();

  std::vector<std::int32_t> table;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    for (std::size_t place = 0; place < sliding.places(); ++place) {
      table.push_back(sliding.source(cell / sliding.area(), place, cell % sliding.area()));
    }
  }
  const NodeId patches = graph.gather(x, std::move(table), {cells, sliding.places()});
  NodeId result = graph.matmul(graph.view(kernel, {filters, cells}), patches, filters, cells,
                               {filters, sliding.places()});
  if (bias != none) {
    if (graph.size(bias) != 1 && graph.size(bias) != filters) {
      throw Error(fmt::format("conv takes one bias a filter, so {} here, not {}", filters,
                              describe(graph, bias)),
                  graph.here);
    }
    result = entrywise(graph, Operation::Add, result, graph.view(bias, {graph.size(bias), 1}));
  }
  Shape shape = sliding.plane();
  if (several) shape.insert(shape.begin(), filters);
  return graph.view(result, shape);
}

Windows pooling_windows(Graph& graph, NodeId x, Pair size, Pair stride) {
  const Sliding sliding = slide(graph, x, size, stride, {0, 0});
  const std::size_t count = sliding.channels * sliding.places();
  std::vector<std::int32_t> table;
  for (std::size_t window = 0; window < count; ++window) {
    for (std::size_t cell = 0; cell < sliding.area(); ++cell) {
      table.push_back(sliding.source(window / sliding.places(), window % sliding.places(), cell));
    }
  }
  Shape shape = sliding.plane();
  if (graph[x].shape.size() == 3) shape.insert(shape.begin(), sliding.channels);
  return {graph.gather(x, std::move(table), {count, sliding.area()}), shape};
}

}  // namespace gradstep::plan
