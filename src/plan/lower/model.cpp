// The forward pass. A neuron and a list of layers are shorthand for equations.
#include "plan/lower/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "formula/search.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;
using ModelKind = problem::Structure::Model;

/// The name by which a formula calls an activation.
std::string activation_name(const problem::Structure& structure, const Text& typed) {
  if (structure.own_function(typed.text) != nullptr) return typed.text;
  std::vector<std::string> known;
  known.reserve(structure.functions.size());
  for (const problem::UserFunction& own : structure.functions) known.push_back(own.name.text);
  if (const catalog::Function* row = catalog::find_activation(typed.text)) {
    return std::string(row->name());
  }
  const catalog::Function* other = catalog::find_function(typed.text);
  if (other != nullptr && other->kind == catalog::Function::Kind::Elementwise) return typed.text;
  for (const catalog::Function& row : catalog::functions()) {
    if (row.kind == catalog::Function::Kind::Activation) known.emplace_back(row.name());
  }
  throw Error(fmt::format("there is no activation \"{}\"", typed.text), typed.span,
              did_you_mean(typed.text, known, "the activations are " + list_words(known)));
}

}  // namespace

Model::Model(PlanBuilder& builder, Inputs& inputs, Phase phase, const Scope& parameters)
    : builder_(builder),
      graph_(builder.graph),
      structure_(builder.structure),
      inputs_(inputs),
      phase_(phase),
      scope_{.parent = &parameters} {
  const ScopedValue in_phase(builder_.phase, phase_);
  const ScopedValue place(graph_.here, structure_.model_span);
  scope_.special = [this](const Expr& expr) {
    return expr->kind == formula::Kind::Name && expr->text == "y" ? find("y") : none;
  };
  load_columns();
  if (structure_.model == ModelKind::Equations) add_equations();
  for (std::size_t i = 0; i < structure_.activations.size(); ++i) add_layer(i);
  if (output() != none) landmarks_.output = graph_.equation_of(output());
  if (phase_ != Phase::Step) return;
  for (const problem::NamedValue& assumed : structure_.assume) {
    const NodeId value = find(assumed.name.text);
    if (value != none && graph_.equations[graph_.equation_of(value)].assumed != none) continue;
    throw Error(fmt::format("{} is not a value that the model computes", assumed.name.text),
                assumed.name.span, "\"assume\" replaces intermediate values such as z or a1");
  }
}

void Model::load_columns() {
  const bool is_test = phase_ == Phase::Test;
  const problem::Samples& samples = is_test ? structure_.test : structure_.data;
  if (!is_test) label_ = inputs_.given_label;
  if (samples.count == 0) return;
  samples_ = is_test ? Samples::Test : phase_ == Phase::Step ? Samples::Batch : Samples::Train;
  for (const auto& [name, typed] : samples.columns) {
    const NodeId column =
        graph_.load_samples((is_test ? inputs_.test : inputs_.train).find(name.text), samples_);
    if (typed.labels) {
      label_ = column;
    } else {
      scope_.names[name.text] = builder_.define({name.text, Role::Sample, column, name.span});
    }
  }
}

NodeId Model::find(std::string_view name) {
  if (name == "y" && label_ != none && !scope_.names.contains("y")) {
    scope_.names["y"] = target_from_label();
  }
  return scope_.find(name);
}

NodeId Model::need(std::string_view name, std::string_view purpose) {
  const NodeId found = find(name);
  if (found != none) return found;
  const std::vector<std::string> known = scope_.known_names();
  const auto alike =
      std::ranges::find_if(known, [&](auto& other) { return same_name(other, name); });
  const char* home = name == "yhat"               ? "\"equations\""
                     : phase_ == Phase::Test      ? "\"test\""
                     : name == "x" || name == "y" ? "\"given\" or \"data\""
                                                  : "\"parameters\"";
  throw Error(fmt::format("{} needs {}, which is not defined", purpose, name), graph_.here,
              alike != known.end() ? fmt::format("rename {} to {}", *alike, name)
                                   : fmt::format("put {} in {}", name, home));
}

NodeId Model::output() const {
  const NodeId yhat = scope_.find("yhat");
  return yhat != none ? yhat : last_value_;
}

/// A label stands for its one-hot vector, or for 0 or 1 where one output tells two classes apart.
NodeId Model::target_from_label() {
  const ScopedValue in_phase(builder_.phase, phase_);
  const std::size_t classes = structure_.classes.size();
  const bool is_binary = classes == 2 && output() != none && graph_.size(output()) == 1;
  const NodeId target = is_binary
                            ? graph_.elementwise(Operation::Subtract, label_, graph_.literal(1))
                            : one_hot(graph_, label_, classes);
  return builder_.define(
      {"y", graph_[label_].samples == Samples::None ? Role::Given : Role::Sample, target});
}

/// W @ input + b, or for a neuron dot(w, x) + b.
NodeId Model::weighted_sum(std::size_t layer) {
  const problem::LayerNames names = structure_.names_in(layer);
  const bool is_neuron = structure_.model == ModelKind::Neuron;
  const std::string purpose = is_neuron ? "the neuron" : "layer " + names.weights.substr(1);
  const NodeId weights = need(names.weights, purpose);
  NodeId input = last_value_ != none ? last_value_ : need("x", purpose);
  const ScopedValue place(graph_.here, graph_.equations[graph_.equation_of(weights)].span);

  const Shape& shape = graph_[input].shape;
  if (shape.size() == 2 && (shape[0] == 1 || shape[1] == 1)) {
    input = graph_.view(input, {graph_.size(input)});
  } else if (shape.size() > 1 && (is_neuron || !structure_.column_layout)) {
    throw Error(fmt::format("{} takes a vector, not {}", purpose, describe(graph_, input)),
                graph_.equations[graph_.equation_of(input)].span,
                "put several samples in \"data\", one entry of x each");
  }
  if (!is_neuron && graph_.size(weights) == 1 && graph_.size(input) > 1) {
    throw Error(fmt::format("{} needs a weight for each entry of {}", describe(graph_, weights),
                            describe(graph_, input)),
                graph_.here);
  }
  NodeId z = none;
  if (is_neuron) {
    z = Lowering(builder_, scope_)(formula::parse("dot(w, x)"));
  } else {
    z = structure_.column_layout ? matrix_product(graph_, input, weights)
                                 : matrix_product(graph_, weights, input);
  }
  if (const NodeId bias = find(names.bias); bias != none) {
    graph_.here = graph_.equations[graph_.equation_of(bias)].span;
    const std::size_t units = graph_[z].shape.empty() ? 1 : graph_[z].shape.back();
    if (graph_.size(bias) != 1 && graph_.size(bias) != units) {
      throw Error(fmt::format("{} has {} {}, which does not match {}", purpose, units,
                              units == 1 ? "unit" : "units", describe(graph_, bias)),
                  graph_.here);
    }
    z = entrywise(graph_, Operation::Add, z,
                  graph_.view(bias, graph_.size(bias) == 1 ? Shape{} : Shape{units}));
  }

  return z;
}

void Model::add_layer(std::size_t layer) {
  const NodeId z = weighted_sum(layer);
  const problem::LayerNames names = structure_.names_in(layer);
  const Text& activation = structure_.activations[layer];
  const bool is_last = layer + 1 == structure_.activations.size();
  const std::string function = activation_name(structure_, activation);
  const std::string symbol = is_last ? "yhat" : names.output;
  if (function == "identity") {
    scope_.names[names.sum] = add_value({names.output, Role::Forward, z, activation.span, symbol});
  } else {
    add_value({names.sum, Role::Forward, z, activation.span});
    add_value(names.output, formula::call(function, {formula::name(names.sum)}), activation.span,
              symbol);
  }
  if (is_last) scope_.names["yhat"] = last_value_;
}

void Model::add_equations() {
  // Test samples need no target, and then the equations that use it are left out.
  std::set<std::string> missing;
  for (const problem::NamedValue& column : structure_.data.columns) {
    if (phase_ == Phase::Test &&
        problem::find(structure_.test.columns, column.name.text) == nullptr) {
      missing.insert(column.name.text);
    }
  }
  for (const auto& [name, formula] : structure_.equations) {
    if (std::ranges::any_of(
            missing, [&, &used = formula](auto& absent) { return mentions(used, absent); })) {
      missing.insert(name.text);
      continue;
    }
    const NodeId output_so_far = last_value_;
    const NodeId value = add_value(name.text, formula, name.span);
    if (!structure_.loss.text.empty() || (name.text != "loss" && name.text != "L")) continue;
    // A later `loss` takes over from an `L` that turns out to be only a part of it.
    if (landmarks_.sample_loss != none) {
      if (name.text == "L") continue;
      graph_.equations[landmarks_.sample_loss].role = Role::Forward;
    }
    landmarks_.sample_loss = graph_.equation_of(value);
    graph_.equations[landmarks_.sample_loss].role = Role::Loss;
    last_value_ = output_so_far;
  }
}

NodeId Model::add_value(const std::string& name, const Expr& formula, Span span,
                        const std::string& symbol) {
  const ScopedValue place(graph_.here, span);
  const NodeId definition = Lowering(builder_, scope_, {.owner = name})(formula);
  return add_value({name, Role::Forward, definition, span, symbol});
}

NodeId Model::add_value(Equation equation) {
  const std::string name = equation.name;
  const NodeId earlier = scope_.find(name);
  if (earlier != none || (name == "y" && label_ != none)) {
    const bool is_input =
        earlier != none && graph_.equations[graph_.equation_of(earlier)].role <= Role::Lookahead;
    throw Error(fmt::format("{} is defined twice", name), equation.span,
                is_input
                    ? "the model computes it; to start from a stated value, put it in \"assume\""
                    : "give each value a name of its own");
  }
  for (const problem::NamedValue& assumed : structure_.assume) {
    // Without an activation, z and its layer's output are one value under two names.
    const bool is_unactivated = structure_.model != ModelKind::Equations &&
                                !equation.symbol.empty() &&
                                assumed.name.text == "z" + name.substr(name == "yhat" ? 4 : 1) &&
                                scope_.find(assumed.name.text) == none;
    if (phase_ == Phase::Step &&
        (assumed.name.text == name || assumed.name.text == equation.symbol || is_unactivated)) {
      equation.assumed = for_each_sample(assumed, inputs_.value(assumed.value, inputs_.givens),
                                         equation.definition);
    }
  }
  return last_value_ = scope_.names[name] = builder_.define(std::move(equation));
}

/// A stated value for `like`: of its shape, or with one such entry for each sample.
NodeId Model::for_each_sample(const problem::NamedValue& typed, NodeId value, NodeId like) {
  const Shape& shape = graph_[value].shape;
  const std::size_t size = graph_.size(like);
  const bool is_flat = shape.size() == 1 && graph_.size(value) == size;
  if (is_flat || squeezed(shape) == squeezed(graph_[like].shape)) {
    return graph_.view(value, graph_[like].shape);
  }
  const std::size_t count = structure_.data.count;
  if (graph_[like].samples != Samples::None && graph_.size(value) == count * size &&
      shape[0] == count) {
    return graph_.view(graph_.load_samples(value, samples_), graph_[like].shape);
  }
  throw Error(fmt::format("{} is {}, but this is {}", typed.name.text,
                          number::describe(graph_[like].shape), number::describe(shape)),
              typed.value.span);
}

}  // namespace gradstep::plan
