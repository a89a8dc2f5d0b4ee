#include "plan/asks/counts.hpp"

#include <fmt/format.h>

#include "base/size.hpp"
#include "base/text.hpp"

namespace gradstep::plan {

problem::Sizes sizes_asked(const problem::Architecture& network, const formula::Expr& call) {
  const problem::CountAsk& ask = *problem::find_count_ask(call->text);
  if (ask.has_total && call->args.empty()) return {network.total(ask.topic)};
  const std::size_t layer =
      call->args.size() == 1 ? to_size(as_whole(call[0]->text).value_or(0)) : 0;
  if (layer < 1 || layer > network.layers.size()) {
    throw Error(
        fmt::format("{} takes a layer's number, from 1 to {}", call->text, network.layers.size()),
        call->span);
  }
  const auto& results = network.layers[layer - 1].results;
  if (const auto found = results.find(ask.topic); found != results.end()) return found->second;
  throw Error(fmt::format("layer {} {}", layer, ask.lack), call->span,
              "layers count from 1, activations included");
}

NodeId count_asked(PlanBuilder& builder, const Scope& givens, const formula::Expr& call) {
  const problem::CountAsk* ask = problem::find_count_ask(call->text);
  if (ask == nullptr) return none;
  Graph& graph = builder.graph;
  if (!builder.structure.architecture) {
    throw Error(
        fmt::format("{} needs an \"architecture\"", call->text), graph.here,
        R"(describe the network like "architecture": {"input": [784], "layers": [{"dense": 10}]})");
  }
  std::vector<NodeId> sizes;
  for (const problem::Size& size : sizes_asked(*builder.structure.architecture, call)) {
    sizes.push_back(Lowering(builder, givens)(size.expr()));
  }
  return builder.define(
      {.name = fmt::format("{}({})", call->text, call->args.empty() ? "" : call[0]->text),
       .role = Role::Given,
       .definition = ask->is_shape ? graph.concat(sizes, {sizes.size()}) : sizes[0],
       .is_part = true});
}

}  // namespace gradstep::plan
