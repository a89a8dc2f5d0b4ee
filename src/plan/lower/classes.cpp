// The class that the model predicts, and how often it is right.
#include <fmt/format.h>

#include "catalog/formulas.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/lower/model.hpp"

namespace gradstep::plan {

/// The class that scores or a target point at.
NodeId Model::class_of(NodeId scores, bool is_target) {
  const std::vector<std::string>& labels = structure_.classes;
  const Shape shape = squeezed(graph_[scores].shape);
  const std::size_t count = shape.empty() ? 2 : shape.back();
  if (!labels.empty() && labels.size() != count) {
    throw Error(fmt::format("there are {} classes, but the output is {}", labels.size(),
                            number::describe(shape)),
                graph_.here);
  }
  NodeId names = graph_.counting(1, count);
  if (structure_.classes_are_numbers) {
    std::vector<number::Real> numbers;
    numbers.reserve(labels.size());
    for (const std::string& label : labels) numbers.push_back(number::Real::parse(label));
    names = graph_.literal({count}, numbers);
  }
  if (!shape.empty()) {
    // The first largest score's one-hot vector picks its class out of the names.
    const NodeId winners =
        by_rows(graph_, Primitive::RowWinners, Operation::Max, scores, count, shape);
    return matrix_product(graph_, winners, names);
  }
  Scope scope{.names = {{"s", graph_.view(scores, {})}, {"names", names}}};
  Lowering lower(builder_, scope, catalog_dialect);
  if (!labels.empty()) return lower(catalog::formula_of("names[1 + (s >= 0.5)]"));
  if (is_target) return scores;
  // Targets of -1 and 1 move the threshold from a half to 0, and the lower class from 0 to -1.
  std::vector<NodeId> targets;
  for (const Scope* section : {&inputs_.train, &inputs_.givens, &inputs_.test}) {
    if (const NodeId y = section->find("y"); y != none) targets.push_back(y);
  }
  scope.names["y"] = targets.empty() ? graph_.literal(0) : joined(graph_, targets);
  scope.names["signed"] = lower(catalog::formula_of("sum(y == -1) > 0"));
  return lower(catalog::formula_of("(1 + signed)*(s >= (1 - signed)/2) - signed"));
}

NodeId Model::prediction() {
  NodeId& known = on_demand("prediction");
  if (known != none) return known;
  const ScopedValue in_phase(builder_.phase, phase_);
  const NodeId predicted = class_of(need("yhat", "a prediction"), false);
  return known = builder_.define({"prediction", Role::Classification, predicted});
}

NodeId Model::true_class() {
  const NodeId y = need("y", "accuracy");
  if (graph_.size(y) != graph_.size(need("yhat", "accuracy"))) {
    throw Error(fmt::format("accuracy needs {} to have the size of yhat", describe(graph_, y)),
                graph_.here, "if y is a class, list the labels in \"classes\"");
  }
  return class_of(y, true);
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
