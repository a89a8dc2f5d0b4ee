#include "plan/asks/counts.hpp"

#include <fmt/format.h>

#include "base/size.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;

const problem::CountedLayer& layer_asked(Graph& graph, const Expr& call,
                                         const problem::Architecture& network) {
  const bool is_number = call->args.size() == 1 && call[0]->kind == formula::Kind::Number;
  const std::int64_t layer =
      is_number ? graph.literal_of(graph.literal(call[0]->text))->whole().value_or(0) : 0;
  const auto layers = static_cast<std::int64_t>(network.layers.size());
  if (layer < 1 || layer > layers) {
    throw Error(fmt::format("{} takes a layer's number, from 1 to {}", call->text, layers),
                graph.here);
  }
  return network.layers[to_size(layer - 1)];
}

NodeId count_of(Graph& graph, const Expr& call, const problem::Architecture& network) {
  if (call->text == "parameter_count") {
    return graph.literal(call->args.empty() ? network.parameters
                                            : layer_asked(graph, call, network).parameters);
  }
  if (call->text == "shape") {
    const problem::CountedLayer& layer = layer_asked(graph, call, network);
    const std::vector<number::Real> sizes(layer.shape.begin(), layer.shape.end());
    return graph.literal({sizes.size()}, sizes);
  }
  if (call->text != "receptive_field") return none;
  const std::int64_t field = layer_asked(graph, call, network).receptive_field;
  if (field > 0) return graph.literal(field);
  throw Error("this layer has no spatial axes, so it has no receptive field", graph.here);
}

}  // namespace

NodeId count_asked(PlanBuilder& builder, const Expr& call) {
  const std::optional<problem::Architecture>& network = builder.structure.architecture;
  const NodeId count = network ? count_of(builder.graph, call, *network) : none;
  if (count == none) return none;
  const std::string layer = call->args.empty() ? "" : call[0]->text;
  return builder.define({.name = fmt::format("{}({})", call->text, layer),
                         .role = Role::Given,
                         .definition = count,
                         .is_part = true});
}

}  // namespace gradstep::plan
