// The tables that gather windows. An axis of length n, with padding p, a window of k and stride s,
// has floor((n + 2p - k)/s) + 1 of them.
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
  Pair dilation;
  Pair output;
  bool flat = false;

  std::size_t places() const { return output[0] * output[1]; }
  std::size_t area() const { return window[0] * window[1]; }
  Shape plane() const { return flat ? Shape{output[1]} : Shape{output[0], output[1]}; }

  /// The input entry under one cell of one window, or none in the padding.
  std::int32_t source(std::size_t channel, std::size_t place, std::size_t cell) const {
    // Left of or above the input, the unsigned difference wraps round to a huge number.
    const std::size_t row =
        place / output[1] * stride[0] + cell / window[1] * dilation[0] - padding[0];
    const std::size_t column =
        place % output[1] * stride[1] + cell % window[1] * dilation[1] - padding[1];
    if (row >= input[0] || column >= input[1]) return none;
    return static_cast<std::int32_t>((channel * input[0] + row) * input[1] + column);
  }
};

/// For a transposed convolution, `input` is its result and `output` its argument: it is the
/// ordinary convolution between those two, run backwards.
Sliding slide(const Graph& graph, NodeId x, Pair window, const Convolution& how) {
  const Shape& shape = graph[x].shape;
  if (shape.empty() || shape.size() > 3) {
    throw Error(fmt::format("windows slide over a vector, a matrix or channels of matrices, not {}",
                            describe(graph, x)),
                graph.here);
  }
  Sliding sliding{.window = window,
                  .stride = how.stride,
                  .padding = how.padding,
                  .dilation = how.dilation,
                  .flat = shape.size() == 1};
  sliding.channels = shape.size() == 3 ? shape[0] : 1;
  const Pair given = {sliding.flat ? 1 : shape[shape.size() - 2], shape.back()};
  Pair extra = how.output_padding;
  if (sliding.flat) {
    sliding.window[0] = 1;
    sliding.padding[0] = extra[0] = 0;
  }
  for (const std::size_t axis : {0U, 1U}) {
    check_size({sliding.window[axis], sliding.dilation[axis]}, graph.here);
    const std::size_t span = (sliding.window[axis] - 1) * sliding.dilation[axis] + 1;
    const std::size_t borders = 2 * sliding.padding[axis];
    if (how.is_transposed) {
      check_size({given[axis], how.stride[axis]}, graph.here);
      const std::size_t spread = (given[axis] - 1) * how.stride[axis] + span + extra[axis];
      if (spread <= borders) throw Error("this padding cuts off the whole output", graph.here);
      sliding.input[axis] = spread - borders;
      sliding.output[axis] = given[axis];
    } else if (span > given[axis] + borders) {
      throw Error(fmt::format("a window of {} does not fit in {}", span, describe(graph, x)),
                  graph.here);
    } else {
      sliding.input[axis] = given[axis];
      sliding.output[axis] = (given[axis] + borders - span) / how.stride[axis] + 1;
    }
  }
  check_size({sliding.channels, sliding.output[0], sliding.output[1], sliding.window[0],
              sliding.window[1]},
             graph.here);
  return sliding;
}

/// For each cell of a window over `channels` channels, and each place, the input entry under it.
std::vector<std::int32_t> patch_table(const Sliding& sliding, std::size_t channels) {
  std::vector<std::int32_t> table;
  for (std::size_t cell = 0; cell < channels * sliding.area(); ++cell) {
    for (std::size_t place = 0; place < sliding.places(); ++place) {
      table.push_back(sliding.source(cell / sliding.area(), place, cell % sliding.area()));
    }
  }
  return table;
}

/// Each window's entries are gathered into a column, so that all filters are one matrix product.
NodeId correlated(Graph& graph, const Sliding& sliding, NodeId x, NodeId kernel,
                  std::size_t filters) {
  const std::size_t cells = graph.size(kernel) / filters;
  const NodeId patches =
      graph.gather(x, patch_table(sliding, cells / sliding.area()), {cells, sliding.places()});
  return graph.matmul(graph.view(kernel, {filters, cells}), patches, filters, cells,
                      {filters, sliding.places()});
}

/// Each input entry times each kernel entry is added to the output entry that the two point at.
NodeId spread_out(Graph& graph, const Sliding& sliding, NodeId x, NodeId kernel,
                  std::size_t filters) {
  const std::size_t area = sliding.area(), channels = graph.size(x) / sliding.places();
  check_size({filters, area, sliding.places()}, graph.here);
  check_size({filters, sliding.input[0], sliding.input[1]}, graph.here);
  std::vector<std::int32_t> order;
  for (std::size_t row = 0; row < filters * area; ++row) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      order.push_back(
          static_cast<std::int32_t>((row / area * channels + channel) * area + row % area));
    }
  }
  const NodeId taps = graph.gather(kernel, std::move(order), {filters * area, channels});
  const NodeId products =
      graph.matmul(taps, graph.view(x, {channels, sliding.places()}), filters * area, channels,
                   {filters * area, sliding.places()});
  return graph.scatter_add(products, patch_table(sliding, filters),
                           {filters, sliding.input[0] * sliding.input[1]});
}

}  // namespace

NodeId convolved(Graph& graph, NodeId x, NodeId kernel, const Convolution& how, NodeId bias) {
  const Shape& input = graph[x].shape;
  const Shape& taps = graph[kernel].shape;
  const bool several = taps.size() == input.size() + 1;
  if (taps.empty() || (!several && taps.size() != input.size()) ||
      (input.size() == 3 ? taps[several ? 1 : 0] * how.groups != input[0] : how.groups > 1)) {
    throw Error(fmt::format("the kernel {} does not suit the input {}", describe(graph, kernel),
                            describe(graph, x)),
                graph.here,
                "a kernel has the input's axes and the channels of one group, which come first; "
                "several filters make a list of kernels");
  }
  const Pair window = {input.size() < 2 ? 1 : taps[taps.size() - 2], taps.back()};
  const Sliding sliding = slide(graph, x, window, how);
  const std::size_t filters = several ? taps[0] : 1;
  if (filters % how.groups != 0) {
    throw Error(
        fmt::format("{} filters cannot be shared evenly among {} groups", filters, how.groups),
        graph.here);
  }
  std::vector<NodeId> groups;
  for (std::size_t group = 0; group < how.groups; ++group) {
    const auto share_of = [&](NodeId whole) {
      const std::size_t size = graph.size(whole) / how.groups;
      return how.groups == 1 ? whole : slice(graph, whole, group * size, {size});
    };
    const NodeId channels = share_of(x), own = share_of(kernel);
    groups.push_back((how.is_transposed ? spread_out : correlated)(graph, sliding, channels, own,
                                                                   filters / how.groups));
  }
  const Pair& plane = how.is_transposed ? sliding.input : sliding.output;
  NodeId result = graph.concat(groups, {filters, plane[0] * plane[1]});
  if (bias != none) {
    if (graph.size(bias) != 1 && graph.size(bias) != filters) {
      throw Error(fmt::format("conv takes one bias a filter, so {} here, not {}", filters,
                              describe(graph, bias)),
                  graph.here);
    }
    result = entrywise(graph, Operation::Add, result, graph.view(bias, {graph.size(bias), 1}));
  }
  Shape shape = sliding.flat ? Shape{plane[1]} : Shape{plane[0], plane[1]};
  if (several) shape.insert(shape.begin(), filters);
  return graph.view(result, shape);
}

Windows pooling_windows(Graph& graph, NodeId x, Pair size, Pair stride) {
  const Sliding sliding = slide(graph, x, size, {stride, {0, 0}, {1, 1}});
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
