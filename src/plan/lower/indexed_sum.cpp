// sum(term, i): the term for each value of i, added up. The range of i is the length of what it
// indexes.
//
// The term is first lowered with i as a named number, which is how the sum is printed and how its
// range is found, and then once for each value of i, which is what is computed.
#include <fmt/format.h>

#include "plan/graph/tensors.hpp"
#include "plan/limits.hpp"
#include "plan/lower/lower.hpp"

namespace gradstep::plan {
namespace {

/// The length of the axes from which `index` picks, among the nodes that were added after it.
std::size_t range_of(const Graph& graph, NodeId index, const std::string& name) {
  std::size_t count = 0;
  for (NodeId id = index; id < static_cast<NodeId>(graph.size()); ++id) {
    if (!graph[id].is(Primitive::OneHot) || graph[id].inputs[0] != index) continue;
    if (count != 0 && count != graph.size(id)) {
      throw Error(fmt::format("{} indexes both {} and {}", name, number::describe({count}),
                              number::describe({graph.size(id)})),
                  graph[id].span, "an index of a sum has one range");
    }
    count = graph.size(id);
  }
  if (count == 0) {
    throw Error(fmt::format("nothing shows how far {} runs", name), graph.here,
                fmt::format("use it as an index in the sum, as in sum(x[{0}]^2, {0})", name));
  }
  if (count > max_indexed_terms) {
    throw Error(fmt::format("a sum over an index may have at most {} terms", max_indexed_terms),
                graph.here, "write it with whole vectors, as in sum(x .* y)");
  }
  return count;
}

}  // namespace

bool is_indexed_sum(const formula::Expr& call) {
  return call->text == "sum" && call->args.size() == 2 && call[1]->kind == formula::Kind::Name &&
         !call[1]->text.starts_with("row") && !call[1]->text.starts_with("col");
}

NodeId Lowering::indexed_sum(const formula::Expr& expr) {
  const std::string& name = expr[1]->text;
  Scope inner = scope_.holds_arguments ? scope_ : Scope{.parent = &scope_, .holds_arguments = true};
  Dialect rules = dialect;
  rules.owner.clear();
  const auto term_at = [&](NodeId index) {
    inner.names[name] = index;
    return Lowering(builder, inner, rules, depth_)(expr[0]);
  };
  const NodeId index = graph.call(graph.literal(1), {formula::name(name)});
  const NodeId general = term_at(index);
  const auto count = static_cast<std::int64_t>(range_of(graph, index, name));
  NodeId total = term_at(graph.literal(1));
  for (std::int64_t i = 2; i <= count; ++i) {
    total = entrywise(graph, Operation::Add, total, term_at(graph.literal(i)));
  }
  return graph.call(total, {formula::call("sum", {placeholder(0), placeholder(1)}),
                            {general, index, graph.literal(count)}});
}

}  // namespace gradstep::plan
