// Slips in the forward pass and the loss.
#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "check/rewriting.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::check {
namespace {

using catalog::Function;
using problem::Structure;

/// Whoever forgets to add the bias still takes its gradient to be that of the sum.
constexpr Function unbiased{
    .signature = "unbiased(sum, bias)", .kind = Function::Kind::Internal, .slopes = {"1", "1"}};

NodeId without_bias(Graph& graph, NodeId id) {
  if (!graph[id].is(Operation::Add)) return id;
  for (const std::size_t side : {1U, 0U}) {
    const NodeId bias = graph[id].inputs[side];
    const NodeId sum = graph[id].inputs[1 - side];
    if (is_bias(graph, named_in(graph, bias)) && named_in(graph, sum) == nullptr &&
        graph.size(sum) == graph.size(id)) {
      return graph.call(sum, {plan::placeholder(0), {sum, bias}, sum, &unbiased});
    }
  }
  return id;
}

Ways no_bias(const StatedProblem& stated) {
  const auto is_one = [&](const Equation& e) { return is_bias(stated.plan.graph, &e); };
  return only_if(has_equation(stated, is_one),
                 {{nodes_of(Role::Forward, Role::Forward, without_bias)}});
}

bool is_square_weight(const Graph& graph, const Equation& value) {
  const number::Shape& shape = graph[value.reference].shape;
  const bool is_weight = parameter_behind(graph, &value) != nullptr ||
                         (value.role == Role::Given && value.name.starts_with('W'));
  return is_weight && shape.size() == 2 && shape[0] == shape[1] && shape[0] > 1;
}

Ways transposed_weights(const StatedProblem& stated) {
  const auto turn = [](Graph& graph, NodeId id) {
    const Equation* value = graph[id].op == Op::Reference ? named_in(graph, id) : nullptr;
    return value != nullptr && is_square_weight(graph, *value) ? plan::transposed(graph, id) : id;
  };
  const auto turn_back = [turn](PlanBuilder& builder, plan::Link& link) {
    if (link.factor != none) link.factor = turn(builder.graph, link.factor);
  };
  const auto is_one = [&](const Equation& e) { return is_square_weight(stated.plan.graph, e); };
  if (!has_equation(stated, is_one)) return {};
  return Ways{{nodes_of(Role::Forward, Role::Forward, turn), "It happened in the forward pass."}} +
         only_if(differentiates(stated),
                 {{{.link = turn_back}, "The backward pass needs the transpose."}});
}

Ways sigmoid_sign(const StatedProblem& stated) {
  const auto mirror = [](Function& row) {
    row.kind = Function::Kind::Internal;  // So that it is written out, and not just named.
    row.definition = "1/(1 + exp(z))";
    row.operation.reset();
  };
  return only_if(calls(stated, "sigmoid"), {{row_of("sigmoid", mirror)}});
}

/// The logarithm `to` where the problem has one of `from`. Derivatives stay as they were learnt.
plan::Edit logarithm(std::string_view from, std::string_view to) {
  return {.function = [=](Function& row) {
    if (row.name() == "times_ln" && lists(from, "ln")) {
      row.operation.reset();
      row.stable = "p*ln(q + (p == 0))";
    } else if (lists(from, row.name())) {
      const auto slopes = row.slopes;
      row = *catalog::find_function(to);
      row.slopes = slopes;
    }
  }};
}

Ways log_base(const StatedProblem& stated) {
  return only_if(calls(stated, "ln log"),
                 {{logarithm("ln log", "log10"), "This is base 10; the ln key is the natural one."},
                  {logarithm("ln log", "log2"), "This is base 2, not the natural logarithm."}}) +
         only_if(calls(stated, "log2 log10"),
                 {{logarithm("log2 log10", "ln"), "This is the natural logarithm."}});
}

/// A convolution with each window of its kernel read backwards.
NodeId with_flipped_kernel(Graph& graph, NodeId id) {
  if (function_called(graph, id) != "conv") return id;
  const NodeId kernel = graph.call_of(id).args[1];
  const number::Shape& shape = graph[kernel].shape;
  const bool is_flat = graph[graph.call_of(id).args[0]].shape.size() == 1;
  const std::size_t area = shape.back() * (is_flat ? 1 : shape[shape.size() - 2]);
  std::vector<std::int32_t> table(graph.size(kernel));
  for (std::size_t i = 0; i < table.size(); ++i) {
    table[i] = static_cast<std::int32_t>(i / area * area + area - 1 - i % area);
  }
  const NodeId flipped = graph.gather(kernel, std::move(table), shape);
  return graph.rewritten(id, [&](NodeId part) { return part == kernel ? flipped : part; });
}

Ways flipped_kernel(const StatedProblem& stated) {
  return only_if(calls(stated, "conv"),
                 {{nodes_of(Role::Forward, Role::Forward, with_flipped_kernel)}});
}

/// Rewrites the division of the scores that go into a softmax. Returns whether there is one.
bool rescale_scores(Structure& structure, Expr (*rescale)(const Expr&)) {
  bool found = false;
  std::vector<std::string> scores;
  const std::function<Expr(const Expr&)> within = [&](const Expr& part) {
    if (part->kind == Kind::Name) scores.push_back(part->text);
    if (part->kind == Kind::Add) return formula::combine(Kind::Add, {within(part[0]), part[1]});
    found = found || part->kind == Kind::Divide;
    return part->kind == Kind::Divide ? rescale(part) : part;
  };
  for (auto line = structure.equations.rbegin(); line != structure.equations.rend(); ++line) {
    if (std::ranges::count(scores, line->name.text) > 0) line->formula = within(line->formula);
    line->formula = changed(line->formula, [&](const Expr& part) {
      if (part->kind != Kind::Call || part->text != "softmax") return part;
      std::vector<Expr> args = part->args;
      args[0] = within(args[0]);
      return formula::call("softmax", std::move(args));
    });
  }
  return found;
}

Ways no_attention_scale(const StatedProblem& stated) {
  if (!calls(stated, "softmax")) return {};
  const auto undivided = [](const Expr& quotient) { return quotient[0]; };
  const auto unrooted = [](const Expr& quotient) {
    const Expr& by = quotient[1];
    return by->text == "sqrt" ? formula::combine(Kind::Divide, {quotient[0], by[0]}) : quotient;
  };
  Structure trial = stated.structure;
  return only_if(rescale_scores(trial, undivided),
                 {{{.structure = [=](Structure& s) { rescale_scores(s, undivided); }}},
                  {{.structure = [=](Structure& s) { rescale_scores(s, unrooted); }},
                   "Here the square root of the divisor is missing."}});
}

bool is_spread(const Equation& equation) {
  const std::string name = to_lower(equation.name);
  return equation.role >= Role::Scaling && equation.role <= Role::Forward &&
         (name.starts_with("var") || name.ends_with("std") || name.starts_with("sigma"));
}

Ways unbiased_variance(const StatedProblem& stated) {
  const auto over_one_less = [](PlanBuilder& builder, const Equation& equation) {
    Graph& graph = builder.graph;
    if (!is_spread(equation)) return equation.definition;
    return graph.rewritten(equation.definition, [&](NodeId id) {
      const Node& node = graph[id];
      if (!node.is(Operation::Divide) || graph.literal_of(node.inputs[1]) == nullptr) return id;
      const std::int64_t count = graph.literal_of(node.inputs[1])->whole().value_or(0);
      if (count < 2) return id;
      return graph.elementwise(Operation::Divide, node.inputs[0], graph.literal(count - 1));
    });
  };
  return only_if(has_equation(stated, is_spread), {{{.definition = over_one_less}}});
}

Ways no_activation(const StatedProblem& stated) {
  const auto skip = [](PlanBuilder& builder, const Equation& equation) {
    const Graph& graph = builder.graph;
    const NodeId value = equation.definition;
    return is_activated(builder.structure, graph, equation) ? graph.call_of(value).args[0] : value;
  };
  return only_if(has_activation(stated, "sigmoid tanh relu leaky_relu"), {{{.definition = skip}}});
}

Ways softmax_twice(const StatedProblem& stated) {
  const auto again = [](Graph& graph, NodeId id) {
    if (function_called(graph, id) != "softmax") return id;
    const NodeId scores = graph.call_of(id).args[0];
    return graph.rewritten(id, [&](NodeId part) { return part == scores ? id : part; });
  };
  return only_if(calls(stated, "softmax"), {{nodes_of(Role::Forward, Role::Loss, again)}});
}

constexpr Slip forward_rows[] = {
    {"no-bias", 66, "The bias was left out of the weighted sum.",
     "What else goes into a unit's sum, besides weights times inputs?", no_bias},
    {"transposed-weights", 55, "A weight matrix was read with its rows and columns swapped.",
     "Which entries of the matrix lead into the first unit?", transposed_weights},
    {"sigmoid-sign", 58, "The sigmoid was taken as 1/(1 + e^z). Its exponent is -z.",
     "Should the sigmoid of a positive number be above one half or below it?", sigmoid_sign},
    {"log-base", 76, "The logarithm was taken to another base than the problem's.",
     "Which logarithm does the problem mean, and which key did you press?", log_base},
    {"flipped-kernel", 64,
     "The kernel was flipped, as in signal processing. A network slides it as it stands.",
     "Which entry of the kernel meets the top left of each window?", flipped_kernel},
    {"no-attention-scale", 77, "The scores were not scaled as stated before the softmax.",
     "What are the scores divided by before the softmax?", no_attention_scale},
    {"unbiased-variance", 75, "The variance was divided by N - 1. Normalization divides by N.",
     "What does the variance divide by here?", unbiased_variance},
    {"softmax-twice", 57,
     "The softmax was applied twice, as happens when probabilities go into a loss that takes "
     "scores.",
     "Are the numbers that go into your softmax scores, or probabilities already?", softmax_twice},
    {"no-activation", 25, "The weighted sum was passed on without its activation function.",
     "What happens to a unit's sum before it becomes its output?", no_activation},
};

}  // namespace

std::span<const Slip> forward_slips() {
  return forward_rows;
}

}  // namespace gradstep::check
