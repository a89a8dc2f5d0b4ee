// f'(z) and f''(z), for any function that works on each entry alone.
//
// The slopes of all entries are the gradient of their sum, so one reverse pass over the nodes of
// f(z), seeded with 1, gives them.
#include <fmt/format.h>

#include "plan/derive/adjoint.hpp"
#include "plan/graph/algebra.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/lower/lower.hpp"

namespace gradstep::plan {
namespace {

/// `result` was built from `x` alone among the nodes from x on. None if it mixes x's entries.
NodeId entrywise_slope(PlanBuilder& builder, NodeId result, NodeId x) {
  Graph& graph = builder.graph;
  std::vector<bool> varies(static_cast<std::size_t>(std::max(result, x) - x) + 1);
  const auto depends = [&](NodeId id) {
    return id >= x && varies[static_cast<std::size_t>(id - x)];
  };
  for (NodeId id = x; id <= result; ++id) {
    varies[static_cast<std::size_t>(id - x)] =
        id == x || std::ranges::any_of(graph[id].inputs, depends);
  }
  std::map<NodeId, NodeId> gradients = {{x, graph.literal(0)}};
  if (depends(result)) gradients[result] = graph.literal(1);
  while (gradients.size() > 1) {
    const auto [id, upstream] = *gradients.rbegin();
    gradients.erase(id);
    const Node& node = graph[id];
    const bool is_entrywise =
        node.op == Op::Call
            ? graph.call_of(id).function == nullptr || graph.call_of(id).function->adjoint.empty()
            : node.op == Op::View || node.is(Primitive::Elementwise);
    if (!is_entrywise || node.size() != graph.size(x)) return none;
    const NodeIds operands = graph.operands(id);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (!depends(operands[i])) continue;
      const NodeId share = pull_back(builder, id, i, upstream, id);
      const auto [sum, is_first] = gradients.try_emplace(operands[i], share);
      if (!is_first) sum->second = plus(graph, sum->second, share);
    }
  }
  return graph.spread(expanded(graph, gradients.at(x), graph[x].shape), graph[result].samples);
}

}  // namespace

NodeId Lowering::primed(const formula::Expr& expr) {
  constexpr std::size_t most_primes = 3;
  const std::string function = expr->text.substr(0, expr->text.find('\''));
  const std::size_t primes = expr->text.size() - function.size();
  if (expr->args.size() != 1 || primes > most_primes) {
    throw Error(
        fmt::format("a function with ' takes one argument, and at most {} primes", most_primes),
        graph.here);
  }
  const NodeId argument = short_operand((*this)(expr[0]));
  // A node of its own, so that other uses of the argument inside f are held constant.
  const NodeId x = graph.call(argument, {});
  const Scope inner{.parent = scope_.holds_arguments ? scope_.parent : &scope_,
                    .names = {{"#", x}},
                    .holds_arguments = true};
  Dialect rules = dialect;
  rules.owner.clear();
  NodeId slope =
      Lowering(builder, inner, rules, depth_)(formula::call(function, {formula::name("#")}));
  const ScopedValue<Sweep*> outside_any_pass(builder.sweep, nullptr);
  for (std::size_t i = 0; i < primes; ++i) {
    slope = entrywise_slope(builder, slope, x);
    if (slope == none) {
      throw Error(fmt::format("{} mixes entries, so it has no slope for each", function),
                  graph.here, "name its result, and ask for derivative(p, q)");
    }
  }
  return graph.call(slope, {formula::call(expr->text, {placeholder(0)}), {argument}});
}

}  // namespace gradstep::plan
