// Heading each stage, and explaining the notation and the rules that its equations use.
#include "explain/stage_words.hpp"
#include "explain/tensor_formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace gradstep::explain {
namespace {

using document::Prose;
using document::Section;
using plan::Equation;
using plan::EquationId;
using plan::Phase;
using plan::Role;

/// What a reader should know about a function, on the way forward and on the way back.
struct Remark {
  std::string_view function;
  std::string_view forward;
  std::string_view backward;
};

constexpr Remark remarks[] = {
    {"conv", "Each entry of a convolution is the sum of one window times the kernel.",
     "A kernel entry collects the gradient from every window, and an input entry from every window "
     "that holds it."},
    {"conv_transpose",
     "In a transposed convolution each input entry adds its multiple of the kernel to the output, "
     "and overlaps add up.",
     "The gradient of a transposed convolution's input is an ordinary convolution of the output's "
     "gradient."},
    {"maxpool", "Max pooling keeps each window's largest entry.",
     "Max pooling hands each gradient to the entry that was largest."},
    {"avgpool", "Average pooling takes each window's mean.",
     "Average pooling shares each gradient evenly over its window."},
    {"softmax", "Softmax turns scores into shares that add up to 1.", ""}};

bool calls(const plan::Graph& graph, plan::NodeId id, std::string_view function, int depth = 0) {
  constexpr int deepest = 8;
  if (graph[id].op == plan::Op::Call && graph.call_of(id).look &&
      graph.call_of(id).look->text == function)
    return true;
  return depth < deepest && std::ranges::any_of(graph.operands(id), [&](plan::NodeId operand) {
           return calls(graph, operand, function, depth + 1);
         });
}

bool any(const Context& context, Run run, const std::function<bool(const Equation&)>& holds) {
  return std::ranges::any_of(
      run, [&](EquationId id) { return holds(context.plan.graph.equations[id]); });
}

void add_remarks(const Context& context, Run run, Prose& why) {
  const plan::Graph& graph = context.plan.graph;
  const bool is_backward = graph.equations[run[0]].role == Role::Gradient;
  for (const Remark& remark : remarks) {
    const std::string_view words = is_backward ? remark.backward : remark.forward;
    const auto uses_it = [&](const Equation& equation) {
      if (is_backward && equation.via == plan::none) return false;
      return calls(graph, (is_backward ? graph.equations[equation.via] : equation).definition,
                   remark.function);
    };
    if (!words.empty() && any(context, run, uses_it)) why.emplace_back(fmt::format(" {}", words));
  }
}

void explain_sums_along(const Context& context, Run run, Prose& why) {
  const plan::Graph& graph = context.plan.graph;
  std::set<plan::NodeId> pending;
  for (const EquationId id : run) pending.insert(graph.equations[id].definition);
  std::set<std::pair<plan::Pattern, char>> sums;
  while (!pending.empty()) {
    const plan::NodeId id = pending.extract(std::prev(pending.end())).value();
    const char index = index_of_sum(graph[id]);
    if (index != 0) sums.emplace(graph[id].pattern, index);
    // A call is written with its arguments, so the sums inside it are not seen.
    const bool is_closed = graph[id].op == plan::Op::Call && graph.call_of(id).look &&
                           graph.call_of(id).look->text != "mean";
    const plan::NodeIds inner =
        is_closed ? plan::NodeIds(graph.call_of(id).args) : graph.operands(id);
    pending.insert(inner.begin(), inner.end());
  }
  for (const auto& [pattern, index] : sums) {
    why.insert(why.end(), {" The index ", formula::name({index}),
                           pattern == plan::Pattern::PerRow ? " runs over a matrix's columns."
                                                            : " runs over a matrix's rows."});
  }
}

void explain_one_hot(const Context& context, Run run, Prose& why) {
  const auto& equations = context.plan.graph.equations;
  for (const EquationId id : run) {
    for (const EquationId used : equations[id].uses) {
      if (equations[used].symbol != "one_hot") continue;
      why.insert(why.end(), {" Here ", context.notation.symbol(used, {}),
                             " is 1 in the place whose logarithm is taken, and 0 elsewhere."});
      return;
    }
  }
}

Section forward_stage(const Context& context, Run run) {
  const Model model = context.structure.model;
  Prose why = {model == problem::Structure::Model::Neuron
                   ? "The neuron weighs its inputs and applies its activation."
               : model == problem::Structure::Model::Layers
                   ? "Each layer weighs the values below it and applies its activation."
                   : "Each value is worked out from those before it."};
  if (model == problem::Structure::Model::Equations) add_remarks(context, run, why);
  explain_sums_along(context, run, why);
  return {Section::Kind::Stage, "Forward pass", why};
}

/// The catalog functions whose slopes a stage writes as f′.
std::set<const catalog::Function*> primed_in(const plan::Graph& graph, Run run) {
  std::set<const catalog::Function*> functions;
  for (const EquationId id : run) {
    for (const plan::NodeId node : operands_shown(graph, id)) {
      if (graph[node].op == plan::Op::Call &&
          graph.call_of(node).style == plan::Call::Style::Slope) {
        functions.insert(graph.call_of(node).function);
      }
    }
  }
  return functions;
}

/// Whether a slope is written as a comparison, as that of max is.
bool compares(const plan::Graph& graph, Run run) {
  const auto is_comparison = [&](plan::NodeId node) {
    return graph.is_written(node, formula::Kind::Compare);
  };
  return std::ranges::any_of(run, [&](EquationId id) {
    return std::ranges::any_of(operands_shown(graph, id), is_comparison);
  });
}

Section gradient_stage(const Context& context, Run run) {
  const plan::Graph& graph = context.plan.graph;
  if (!any(context, run, [](const Equation& e) { return !e.is_supplied; })) {
    return {Section::Kind::Stage, "Gradient", {"The question supplies it."}};
  }
  const EquationId of = graph.equations[run[0]].of;
  if (context.plan.landmarks.output == plan::none && of == plan::none) {
    return {Section::Kind::Stage, "Gradient", {"Differentiate, then put in the current values."}};
  }
  Prose why = {"The chain rule carries the gradient back from "};
  if (of != plan::none) {
    why.emplace_back(context.notation.symbol(of, {}));
    why.emplace_back(".");
  } else {
    why.emplace_back(context.structure.gradients.empty() ? "the loss." : "where it is given.");
  }
  if (any(context, run, [&](const Equation& e) { return context.notation.is_delta(e); })) {
    why.emplace_back(" A layer's ");
    why.emplace_back(as_symbol(context.notation.letter("delta")));
    why.emplace_back(context.structure.delta_descends
                         ? " is minus the gradient at its weighted sums, so an update adds it, "
                           "times the rate and the input."
                         : " is the gradient at its weighted sums.");
  }
  const auto skips_output = [&](const Equation& e) {
    if (e.via == plan::none || graph.equations[e.via].role != Role::Forward) return false;
    const bool has_logarithm =
        (context.plan.landmarks.named_loss != nullptr && e.of == plan::none) ||
        calls(graph, graph.equations[e.via].definition, "softmax");
    return has_logarithm && std::ranges::none_of(e.uses, [&](EquationId used) {
             return graph.equations[used].role == Role::Gradient;
           });
  };
  if (any(context, run, skips_output)) {
    why.emplace_back(
        " The output's slope cancels against the logarithm's, which leaves the plain error.");
  }
  explain_one_hot(context, run, why);
  explain_sums_along(context, run, why);
  if (any(context, run, [](const Equation& e) { return e.is_share; })) {
    why.emplace_back(" A value that is used more than once gets the sum of its paths.");
  }
  if (context.structure.model == problem::Structure::Model::Equations)
    add_remarks(context, run, why);
  if (compares(graph, run))
    why.emplace_back(" A comparison counts as 1 where it holds, and else as 0.");
  for (const catalog::Function* function : primed_in(graph, run)) {
    why.emplace_back(" ");
    why.emplace_back(as_symbol(slope_of(function->name(), {})));
    why.emplace_back(fmt::format(" {}.", function->slope_in_words));
  }
  return {Section::Kind::Stage, "Backward pass", why};
}

Section rule_stage(const Context& context) {
  const catalog::Rule& rule = *context.plan.rule;
  if (rule.optimizer == nullptr)
    return {Section::Kind::Stage, "Optimizer", {"The rule's own values."}};
  return {Section::Kind::Stage,
          std::string(rule.optimizer->heading),
          {std::string(rule.optimizer->idea)}};
}

Section update_stage(const Context& context) {
  const catalog::Rule& rule = *context.plan.rule;
  const problem::Optimizer& optimizer = *context.structure.optimizer;
  const bool is_plain = rule.optimizer != nullptr && rule.equations.size() == 1;
  const catalog::Optimizer own_rule;
  const catalog::Optimizer& row = rule.optimizer != nullptr ? *rule.optimizer : own_rule;
  std::string why(!is_plain            ? row.update_idea
                  : optimizer.maximize ? "Each parameter moves up the slope."
                                       : row.idea);
  if (!optimizer.project.empty()) why += " It is then brought back into the allowed set.";
  return {Section::Kind::Stage, "Update", {why}};
}

}  // namespace

Section stage_for(const Context& context, const Frame& frame, Run run) {
  const Equation& first = context.plan.graph.equations[run[0]];
  const auto stage = [](const char* heading, Prose why) {
    return Section{Section::Kind::Stage, heading, std::move(why)};
  };
  switch (first.role) {
    case Role::Scaling:
      return stage("Scale the features",
                   {"Each has the training rows' mean taken off and is divided by "
                    "their standard deviation; x is scaled from here on."});
    case Role::Lookahead:
      return stage("Look ahead", {"The gradient is taken here, not at ",
                                  context.notation.symbol(first.subject, frame.time), "."});
    case Role::Forward:
      if (first.phase == Phase::Test)
        return stage("Test samples", {"The same model, on samples it never trained on."});
      if (first.phase == Phase::After) {
        return stage("Forward pass", {frame.time.step == context.plan.schedule.start
                                          ? "At the starting parameters."
                                          : "The same model, with the new parameters."});
      }
      return forward_stage(context, run);
    case Role::Loss:
      return stage(first.phase == Phase::Test ? "Test loss" : "Loss",
                   {context.plan.landmarks.target != plan::none &&
                            context.plan.landmarks.output != plan::none
                        ? "How far the output is from the target."
                        : "Its value at this point."});
    case Role::Gradient: return gradient_stage(context, run);
    case Role::Curvature:
      return stage(
          "Curvature",
          {any(context, run, [](auto& e) { return e.name == "newton_step"; })
               ? "The Hessian H holds the second derivatives, and the step d solves H d = g."
               : "The Hessian H holds the second derivatives."});
    case Role::Adjustment:
      return stage("Adjust the gradient", {"The rule then uses this in its place."});
    case Role::Rate:
      return stage("Learning rate",
                   {context.structure.optimizer->line_search
                        ? "The rate that reaches the lowest point along the gradient."
                        : "It depends on the step."});
    case Role::Rule: return rule_stage(context);
    case Role::Update: return update_stage(context);
    case Role::Classification:
      return stage(first.phase == Phase::Test ? "Classify the test samples" : "Classify",
                   {context.plan.graph.value_of(context.plan.landmarks.output).size() > 1
                        ? "A sample's class is that of its largest output."
                        : "A sample's class is the one nearer to its output."});
    default: return stage("What is asked", {});
  }
}

}  // namespace gradstep::explain
