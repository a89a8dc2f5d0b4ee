// The class that the model predicts, and how often it is right.
//
// Of several outputs, the largest wins. One output tells two classes apart: 0 and 1 at a threshold
// of 1/2, or -1 and 1 at 0. The targets, the loss and the output's range decide which.
#include <fmt/format.h>

#include "base/spelling.hpp"
#include "catalog/formulas.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/lower/model.hpp"

namespace gradstep::plan {
namespace {

/// The call of a catalog function that gives `output`, through any names; or null.
const Call* activation_of(const Graph& graph, NodeId output) {
  while (graph.equation_of(output) != none)
    output = graph.equations[graph.equation_of(output)].definition;
  const bool is_call = graph[output].op == Op::Call && graph.call_of(output).function != nullptr;
  return is_call ? &graph.call_of(output) : nullptr;
}

/// Whether a formula multiplies y by the output, as hinge and logistic losses for y = ±1 do.
bool has_margin(const formula::Expr& expr) {
  const auto is = [&](std::size_t i, std::string_view names) {
    const formula::Expr& factor = expr[i]->kind == formula::Kind::Negate ? expr[i][0] : expr[i];
    return factor->kind == formula::Kind::Name && lists(names, factor->text);
  };
  return (expr->kind == formula::Kind::Multiply &&
          ((is(0, "y") && is(1, "yhat")) || (is(0, "yhat") && is(1, "y")))) ||
         std::ranges::any_of(expr->args, has_margin);
}

}  // namespace

/// Each class's label if the labels are numbers, and else its place from 1.
NodeId Model::class_names(NodeId scores) {
  const std::vector<std::string>& labels = structure_.classes;
  const Shape shape = squeezed(graph_[scores].shape);
  const std::size_t count = shape.empty() ? 2 : shape.back();
  if (!labels.empty() && labels.size() != count) {
    throw Error(fmt::format("there are {} classes, but the output is {}", labels.size(),
                            number::describe(shape)),
                graph_.here);
  }
  if (!structure_.classes_are_numbers) return graph_.counting(1, count);
  std::vector<number::Real> numbers;
  numbers.reserve(labels.size());
  for (const std::string& label : labels) numbers.push_back(number::Real::parse(label));
  return graph_.literal({count}, numbers);
}

/// The one-hot vector of the first largest score picks its class out of the names.
NodeId Model::class_of_largest(NodeId scores) {
  const NodeId names = class_names(scores);
  const Shape shape = squeezed(graph_[scores].shape);
  return matrix_product(
      graph_, by_rows(graph_, Primitive::RowWinners, Operation::Max, scores, shape.back(), shape),
      names);
}

bool Model::loss_has_margin() const {
  if (builder_.plan.rule && builder_.plan.rule->convention != nullptr &&
      builder_.plan.rule->convention->name == "margin")
    return true;
  if (const catalog::Loss* named = catalog::find_loss(structure_.loss.text))
    return named->target == catalog::Loss::Target::PlusOrMinusOne;
  if (!structure_.loss.text.empty())
    return has_margin(formula::parse_definition(structure_.loss.text).formula);
  return std::ranges::any_of(structure_.equations, [](const formula::Definition& equation) {
    return (equation.name.text == "loss" || equation.name.text == "L") &&
           has_margin(equation.formula);
  });
}

NodeId Model::class_of_one(NodeId output) {
  const Call* activation = activation_of(graph_, output);
  const std::string_view function = activation != nullptr ? activation->function->name() : "";
  const bool expects_signs = function == "tanh" || function == "sign" || loss_has_margin();
  std::vector<NodeId> targets;
  for (const Scope* section : {&inputs_.train, &inputs_.givens, &inputs_.test}) {
    if (const NodeId y = section->find("y"); y != none) targets.push_back(y);
  }
  Scope scope{.names = {{"s", graph_.view(output, {})}, {"names", class_names(output)}}};
  Lowering lower(builder_, scope, catalog_dialect);
  // `signed` is 1 where the classes are -1 and 1. Formulas see labels as 0 and 1.
  if (targets.empty() || !structure_.classes.empty()) {
    const bool has_labels =
        !structure_.classes.empty() && (!targets.empty() || inputs_.given_label != none);
    scope.names["signed"] = graph_.literal(expects_signs && !has_labels ? 1 : 0);
  } else {
    scope.names["y"] = joined(graph_, targets);
    scope.names["signed"] =
        lower(catalog::formula_of(expects_signs ? "sum(y == 0) == 0" : "sum(y == -1) > 0"));
  }
  // An output that is never negative is halfway at 1/2, whatever the classes are called.
  const bool is_never_negative = !function.empty() && lists("sigmoid step relu softplus", function);
  scope.names["upper"] =
      lower(catalog::formula_of(is_never_negative ? "s >= 0.5" : "s >= (1 - signed)/2"));
  return lower(catalog::formula_of(structure_.classes.empty() ? "(1 + signed)*upper - signed"
                                                              : "names[1 + upper]"));
}

NodeId Model::prediction() {
  NodeId& known = on_demand("prediction");
  if (known != none) return known;
  const ScopedValue in_phase(builder_.phase, phase_);
  const NodeId yhat = need("yhat", "a prediction");
  if (graph_.size(yhat) == 1)
    return known = builder_.define({"prediction", Role::Classification, class_of_one(yhat)});
  // Saturated outputs agree to thousands of digits, but a rising activation keeps its inputs'
  // order.
  const Call* activation = activation_of(graph_, yhat);
  const bool keeps_order =
      activation != nullptr && activation->args.size() == 1 &&
      lists("sigmoid tanh softmax softplus elu", activation->function->name()) &&
      !structure_.carry && structure_.assume.empty() && builder_.edits.empty();
  known = builder_.define({"prediction", Role::Classification,
                           class_of_largest(keeps_order ? activation->args[0] : yhat)});
  // The working still shows the outputs.
  if (keeps_order)
    graph_.equations[graph_.equation_of(known)].uses.push_back(graph_.equation_of(yhat));
  return known;
}

NodeId Model::true_class() {
  const NodeId y = need("y", "accuracy");
  if (graph_.size(y) != graph_.size(need("yhat", "accuracy"))) {
    throw Error(fmt::format("accuracy needs {} to have the size of yhat", describe(graph_, y)),
                graph_.here, "if y is a class, list the labels in \"classes\"");
  }
  if (graph_.size(y) > 1) return class_of_largest(y);
  if (structure_.classes.empty()) return y;
  const Scope scope{.names = {{"s", graph_.view(y, {})}, {"names", class_names(y)}}};
  return Lowering(builder_, scope, catalog_dialect)(catalog::formula_of("names[1 + (s >= 0.5)]"));
}

NodeId Model::accuracy() {
  NodeId& known = on_demand("accuracy");
  if (known != none) return known;
  const ScopedValue in_phase(builder_.phase, phase_);
  const NodeId predicted = prediction();
  NodeId right = averaged(graph_, entrywise(graph_, Operation::Equal, predicted, true_class()),
                          Pattern::Whole);
  if (graph_[right].samples != Samples::None) {
    right = builder_.define({"correct", Role::Classification, graph_.sum_samples(right)});
    right = graph_.elementwise(Operation::Divide, right, inputs_.sample_count(samples_));
  }
  return known = builder_.define({"accuracy", Role::Classification, right});
}

}  // namespace gradstep::plan
