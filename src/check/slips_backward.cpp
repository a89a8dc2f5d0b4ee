// Slips in the chain rule.
#include <algorithm>

#include "check/rewriting.hpp"
#include "plan/derive/sweep.hpp"
#include "plan/graph/algebra.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::check {
namespace {

using catalog::Function;
using plan::Link;
using problem::Structure;

/// A node that `assume` has rebuilt belongs to no equation, and gets a nameless one.
const Equation& owner_of(const Graph& graph, const Link& link) {
  static const Equation nameless;
  const plan::EquationId owner = graph[link.node].owner;
  return owner == plan::none ? nameless : graph.equations[owner];
}

/// The equations that a formula names.
std::vector<const Equation*> named_by(Graph& graph, NodeId formula) {
  std::vector<const Equation*> named;
  graph.rewritten(formula, [&](NodeId id) {
    if (graph[id].op == Op::Reference) named.push_back(named_in(graph, id));
    return id;
  });
  return named;
}

/// Whether this gradient comes straight from the loss: the error that the backward pass starts
/// with.
bool is_first_gradient(Graph& graph, const Equation& equation) {
  if (equation.role != Role::Gradient || equation.of != none || equation.via == none ||
      graph.equations[equation.via].name == "penalty") {
    return false;
  }
  return std::ranges::none_of(named_by(graph, equation.definition),
                              [](const Equation* used) { return used->role == Role::Gradient; });
}

Ways swapped_error(const StatedProblem& stated) {
  const auto negate = [](PlanBuilder& builder, const Equation& equation) {
    Graph& graph = builder.graph;
    const Node& error = graph[equation.definition];
    if (!is_first_gradient(graph, equation)) return equation.definition;
    return error.is(Operation::Subtract)
               ? graph.elementwise(Operation::Subtract, error.inputs[1], error.inputs[0])
               : filled_like(graph, plan::negated(graph, equation.definition), equation.definition);
  };
  const auto opposite = [](const Expr& error) { return formula::combine(Kind::Negate, {error}); };
  if (runs_optimizer(stated, "perceptron")) return rule_equation(stated, "error", opposite);
  const plan::Landmarks& marks = stated.plan.landmarks;
  return only_if(marks.loss != none && (marks.output != none || marks.target != none) &&
                     differentiates(stated),
                 {{{.definition = negate}}});
}

enum class Layers { All, Hidden, Last };

/// A problem's own function has no slope to leave out until it is given this row.
constexpr Function with_a_slope{
    .signature = "own(z)", .kind = Function::Kind::Internal, .slopes = {"1"}};

plan::Edit without_slopes(Layers layers) {
  const auto is_chosen = [layers](const Equation& owner) {
    return layers == Layers::All || owner.is_output() == (layers == Layers::Last);
  };
  const auto of_built_in = [is_chosen](PlanBuilder& builder, Link& link) {
    const Graph& graph = builder.graph;
    if (link.operand == 0 && is_chosen(owner_of(graph, link)) &&
        catalog::find_activation(function_called(graph, link.node)) != nullptr) {
      link.gradient = link.upstream;
    }
  };
  const auto of_own = [is_chosen](PlanBuilder& builder, const Equation& equation) {
    Graph& graph = builder.graph;
    const NodeId value = equation.definition;
    if (equation.role != Role::Forward || !is_chosen(equation) ||
        !is_own_activation(builder.structure, graph, value) ||
        graph.size(value) != graph.size(graph.call_of(value).args[0])) {
      return value;
    }
    plan::Call call = graph.call_of(value);
    call.function = &with_a_slope;
    return graph.call(value, std::move(call));
  };
  return {.link = of_built_in, .definition = of_own};
}

Ways no_activation_derivative(const StatedProblem& stated) {
  if (!differentiates(stated) ||
      !has_activation(stated, "sigmoid tanh relu leaky_relu elu softplus silu gelu softmax")) {
    return {};
  }
  return Ways{{without_slopes(Layers::All)}} +
         only_if(stated.structure.activations.size() != 1,
                 {{without_slopes(Layers::Hidden), "It is missing at the hidden units."},
                  {without_slopes(Layers::Last), "It is missing at the output."}});
}

Ways with_slopes(const StatedProblem& stated, std::string_view of_sigmoid,
                 std::string_view of_tanh) {
  const auto swap = [=](Function& row) {
    if (row.name() == "sigmoid") row.slopes = {of_sigmoid};
    if (row.name() == "tanh") row.slopes = {of_tanh};
  };
  return only_if(differentiates(stated) && calls(stated, "sigmoid tanh"), {{{.function = swap}}});
}

Ways slope_of_activated(const StatedProblem& stated) {
  return with_slopes(stated, "sigmoid(a)*(1 - sigmoid(a))", "1 - tanh(a)^2");
}

Ways slope_from_input(const StatedProblem& stated) {
  return with_slopes(stated, "z*(1 - z)", "1 - z^2");
}

Ways extra_activation_derivative(const StatedProblem& stated) {
  const auto multiply = [](PlanBuilder& builder, const Equation& equation) {
    Graph& graph = builder.graph;
    if (!is_first_gradient(graph, equation) || !graph.equations[equation.via].is_output()) {
      return equation.definition;
    }
    const NodeId output = graph.equations[equation.via].reference;
    const NodeId rest = graph.elementwise(Operation::Subtract, graph.literal(1), output);
    return graph.elementwise(Operation::Multiply, equation.definition,
                             graph.elementwise(Operation::Multiply, output, rest));
  };
  const catalog::Loss* loss = stated.plan.landmarks.named_loss;
  return only_if(loss != nullptr && loss->name.ends_with("cross_entropy"),
                 {{{.definition = multiply}}});
}

/// The parameter, if any, whose gradient this link gives.
const Equation* parameter_reached(const Graph& graph, const Link& link) {
  return parameter_behind(graph, named_in(graph, graph[link.node].inputs[link.operand]));
}

/// Leaves the factor out of the products whose gradient goes to a weight, or else past one.
plan::Edit without_factor(bool reaches_weight) {
  return {.link = [reaches_weight](PlanBuilder& builder, Link& link) {
    Graph& graph = builder.graph;
    if (link.factor == none || owner_of(graph, link).name == "penalty") return;
    const Equation* factor = named_in(graph, link.factor);
    if (factor != nullptr && (parameter_reached(graph, link) != nullptr) == reaches_weight &&
        (parameter_behind(graph, factor) == nullptr) == reaches_weight) {
      link.factor = plan::expanded(graph, graph.literal(1), graph[link.factor].shape);
    }
  }};
}

Ways no_input_factor(const StatedProblem& stated) {
  return only_if(differentiates(stated), {{without_factor(true)}});
}

bool has_hidden_values(const StatedProblem& stated) {
  const Structure& structure = stated.structure;
  return differentiates(stated) &&
         (structure.activations.size() > 1 || structure.equations.size() > 1);
}

Ways no_weight_factor(const StatedProblem& stated) {
  return only_if(has_hidden_values(stated), {{without_factor(false)}});
}

Ways updated_weights_in_backprop(const StatedProblem& stated) {
  const auto update_first = [](PlanBuilder& builder, Link& link) {
    Graph& graph = builder.graph;
    if (link.factor == none || parameter_reached(graph, link) != nullptr) return;
    link.factor = graph.rewritten(link.factor, [&](NodeId id) {
      if (graph[id].op != Op::Reference || named_in(graph, id)->role != Role::Parameter) return id;
      const NodeId gradient = latest(graph, "grad(" + named_in(graph, id)->name + ")");
      const NodeId rate = latest(graph, "learning_rate");
      if (gradient == none || rate == none || builder.phase != plan::Phase::Step) return id;
      return graph.elementwise(Operation::Subtract, id,
                               graph.elementwise(Operation::Multiply, rate, gradient));
    });
  };
  return only_if(has_hidden_values(stated) && runs_optimizer(stated, "gd"),
                 {{{.link = update_first}}});
}

/// Takes the derivative of each square in the loss as `multiple` times its base.
plan::Edit square_slope(std::int64_t multiple) {
  return {.link = [multiple](PlanBuilder& builder, Link& link) {
    Graph& graph = builder.graph;
    const Node& node = graph[link.node];
    const Equation& owner = owner_of(graph, link);
    if (node.is(Operation::Power) && link.operand == 0 && owner.role == Role::Loss &&
        owner.name != "penalty" && plan::is_literal(graph, node.inputs[1], 2)) {
      link.gradient = plan::times(graph, link.upstream,
                                  plan::times(graph, graph.literal(multiple), node.inputs[0]));
    }
  }};
}

Way with_loss(const char* loss, const char* detail) {
  return {{.structure = [loss](Structure& structure) { structure.loss.text = loss; }}, detail};
}

Ways loss_factor(const StatedProblem& stated) {
  const catalog::Loss* named = stated.plan.landmarks.named_loss;
  const std::string_view name = named != nullptr ? named->name : "";
  const bool is_formula = named == nullptr && stated.plan.landmarks.loss != none;
  const bool is_halved = name == "half_squared_error";
  const char* extra_half = "This loss has no 1/2, so the square's 2 stays in the gradient.";
  return only_if(is_halved, {with_loss("squared_error", "The loss's 1/2 is missing.")}) +
         only_if(name == "squared_error", {with_loss("half_squared_error", extra_half)}) +
         only_if(name == "mean_squared_error", {with_loss("mean((yhat - y)^2)/2", extra_half)}) +
         only_if(is_formula || (name.ends_with("squared_error") && !is_halved),
                 {{square_slope(1), "The derivative of a square brings down a 2."}}) +
         only_if(is_halved || (is_formula && stated.plan.landmarks.output != none),
                 {{square_slope(4), "The gradient came out twice as large as it is."}});
}

Ways wrong_reduction(const StatedProblem& stated) {
  const plan::Landmarks& marks = stated.plan.landmarks;
  const bool sums = stated.structure.sum_samples;
  const std::string_view name = marks.named_loss != nullptr ? marks.named_loss->name : "";
  const bool has_outputs = !name.empty() && stated.plan.graph.value_of(marks.output).size() > 1;
  return only_if(stated.plan.schedule.samples > 1 && marks.loss != none,
                 {{{.structure = [sums](Structure& structure) { structure.sum_samples = !sums; }},
                   sums ? "The problem sums over its samples."
                        : "The problem takes the mean over its samples."}}) +
         only_if(has_outputs && name == "mean_squared_error",
                 {with_loss("squared_error", "This loss takes the mean over the outputs.")}) +
         only_if(has_outputs && name == "squared_error",
                 {with_loss("mean_squared_error", "This loss sums over the outputs.")});
}

Ways weight_gradient_for_bias(const StatedProblem& stated) {
  const auto borrow = [](PlanBuilder& builder, const Equation& equation) {
    const Graph& graph = builder.graph;
    if (equation.role != Role::Gradient || equation.via == none || equation.is_share ||
        !is_bias(graph, &graph.equations[equation.subject])) {
      return equation.definition;
    }
    for (const plan::EquationId id : graph.equations[equation.via].uses) {
      const Equation& used = graph.equations[id];
      if (parameter_behind(graph, &used) != nullptr && !is_bias(graph, &used) &&
          graph.size(used.reference) == graph.size(equation.definition)) {
        return builder.graph.view(builder.sweep->gradient(id), graph[equation.definition].shape);
      }
    }
    return equation.definition;
  };

  return only_if(differentiates(stated) && has_bias_parameter(stated), {{{.definition = borrow}}});
}

Ways no_penalty_gradient(const StatedProblem& stated) {
  const auto stop = [](PlanBuilder& builder, Link& link) {
    if (owner_of(builder.graph, link).name == "penalty") link.gradient = builder.graph.literal(0);
  };
  const auto undecayed = [](Graph& graph, NodeId id) {
    const bool is_decay =
        graph[id].op == Op::Reference && named_in(graph, id)->name == "weight_decay";
    return is_decay ? graph.literal(0) : id;
  };
  return only_if(static_cast<bool>(stated.structure.penalty), {{{.link = stop}}}) +
         only_if(latest(stated.plan.graph, "weight_decay") != none,
                 {{nodes_of(Role::Adjustment, Role::Update, undecayed),
                   "Here the penalty is the weight decay."}});
}

constexpr Slip backward_rows[] = {
    {"swapped-error", 85,
     "The target and the output were subtracted the wrong way round, which turns every sign after "
     "it.",
     "In the error, which comes first: the output or the target?", swapped_error},
    {"no-activation-derivative", 84, "The activation's derivative was left out of the chain rule.",
     "What lies between a unit's sum and its output, and what is its slope?",
     no_activation_derivative},
    {"slope-of-activated", 62,
     "The activation's derivative was taken at the unit's output, so the activation was applied "
     "twice. It belongs at the unit's sum.",
     "At which value is the activation's derivative taken?", slope_of_activated},
    {"slope-from-input", 40,
     "The unit's sum went into a formula for the slope, such as a(1 - a), that needs its output.",
     "Is the slope's formula written in the unit's sum or in its output?", slope_from_input},
    {"extra-activation-derivative", 56,
     "The output's slope was multiplied in, but with cross-entropy it has already cancelled.",
     "What is left of the output's slope once it meets the logarithm's?",
     extra_activation_derivative},
    {"no-input-factor", 72, "A weight's gradient was not multiplied by that weight's input.",
     "What is the derivative of a weight times its input, by the weight?", no_input_factor},
    {"no-weight-factor", 42,
     "The gradient was passed back through a layer without being multiplied by its weights.",
     "By how much does the next layer's sum change when this output does?", no_weight_factor},
    {"loss-factor", 82, "A factor of 2 went astray in the loss or its derivative.",
     "Does this loss have a 1/2, and what does the derivative of a square bring down?",
     loss_factor},
    {"wrong-reduction", 83, "A sum and a mean were mixed up.",
     "Are the losses added up or averaged?", wrong_reduction},
    {"updated-weights-in-backprop", 70,
     "The gradient was passed back through weights that had already been updated. Every gradient "
     "uses the old weights.",
     "Which weights does the backward pass go through: the old or the new?",
     updated_weights_in_backprop},
    {"weight-gradient-for-bias", 60,
     "The bias was given the weight's gradient. Its own has no factor of the input.",
     "What is the derivative of the unit's sum by its bias?", weight_gradient_for_bias},
    {"no-penalty-gradient", 74, "The penalty's part of the gradient was left out.",
     "Does anything besides the data's loss depend on the weights?", no_penalty_gradient},
};

}  // namespace

std::span<const Slip> backward_slips() {
  return backward_rows;
}

}  // namespace gradstep::check
