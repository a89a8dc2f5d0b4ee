// The model's loss: one sample's, reduced over the batch, plus the penalty.
#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "catalog/formulas.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/lower/model.hpp"

namespace gradstep::plan {
namespace {

/// A loss that fails as a formula may be a misspelt name, such as "cross entrpy". If so, throws
/// an Error that says that.
void refuse_as_name(const Text& typed, bool has_model) {
  std::vector<std::string> names;
  for (const catalog::Loss& loss : catalog::losses()) names.emplace_back(loss.name);
  const std::string guess = did_you_mean(typed.text, names);
  const bool is_words = std::ranges::all_of(
      typed.text, [](unsigned char c) { return std::isalpha(c) != 0 || c == '_' || c == ' '; });
  if (guess.empty() && !(is_words && has_model)) return;
  throw Error(fmt::format("there is no loss \"{}\"", typed.text), typed.span,
              guess.empty() ? "write a formula, or one of " + list_words(names, "or") : guess);
}

void require_number(const Graph& graph, NodeId value, const char* what, Span span) {
  if (graph.size(value) == 1) return;
  throw Error(fmt::format("the {} must be one number, but it is {}", what,
                          number::describe(graph[value].shape)),
              span, "put sum(...) or mean(...) round it");
}

/// `yhat`, but computing it fails unless it holds probabilities. Logits would else go unnoticed
/// where a term drops out, or end in an error about ln. The slack is for rounding.
NodeId as_probabilities(Graph& graph, const catalog::Loss& loss, NodeId yhat) {
  const NodeId check = graph.require(
      graph.between(yhat, "-1e-9", "1.000000001"),
      Error(
          fmt::format("{} needs probabilities, but yhat is not from 0 to 1", loss.name), graph.here,
          fmt::format("end the model with {}",
                      loss.target == catalog::Loss::Target::Distribution ? "softmax" : "sigmoid")));
  return graph.call(graph.elementwise(Operation::Multiply, yhat, check), {.shown = yhat});
}

}  // namespace

bool Model::has_loss() const {
  return !structure_.loss.text.empty() || landmarks_.sample_loss != none;
}

void Model::check_target(const catalog::Loss& loss, NodeId yhat, NodeId y) {
  using enum catalog::Loss::Target;
  if (loss.target == Distribution && graph_.size(yhat) == 1) {
    throw Error(
        fmt::format("{} needs one output for each class, but yhat is a single number", loss.name),
        graph_.here, "for one output use binary_cross_entropy or hinge");
  }
  const bool is_flat = graph_[y].shape.size() == 1 || graph_[yhat].shape.size() == 1;
  if (graph_.size(y) != graph_.size(yhat) ||
      (!is_flat && squeezed(graph_[y].shape) != squeezed(graph_[yhat].shape))) {
    throw Error(fmt::format("y is {}, but yhat is {}", number::describe(graph_[y].shape),
                            number::describe(graph_[yhat].shape)),
                graph_.here,
                label_ != none ? "the model needs one output for each class: " +
                                     list_few(structure_.classes, 12)
                : graph_.size(y) > 1 ? "the target needs one entry for each output"
                                     : "if y is a class, list the labels in \"classes\"");
  }
  if (loss.target == PlusOrMinusOne) require_signs(loss.name);
  if (loss.target == ZeroToOne && label_ == none && graph_[targets()].constant) {
    builder_.plan.setup_checks.push_back(graph_.require(
        graph_.between(targets(), "0", "1"),
        Error(fmt::format("{} needs every y to be from 0 to 1", loss.name), graph_.here,
              "write the two classes as 0 and 1, or list them in \"classes\"")));
  }
}

NodeId Model::targets() {
  const NodeId column = (phase_ == Phase::Test ? inputs_.test : inputs_.train).find("y");
  return column != none ? column : find("y");
}

void Model::require_signs(std::string_view needer) {
  const Error refusal(fmt::format("{} needs every y to be 1 or -1", needer), graph_.here,
                      "write the negative class as -1, not as 0 or a label");
  if (label_ != none) throw Error(refusal);
  if (!graph_[targets()].constant) return;
  const NodeId sizes = graph_.elementwise(Operation::Abs, targets());
  builder_.plan.setup_checks.push_back(
      graph_.require(graph_.elementwise(Operation::Equal, sizes, graph_.literal(1)), refusal));
}

NodeId Model::named_loss(const catalog::Loss& loss) {
  landmarks_.named_loss = &loss;
  const NodeId yhat = need("yhat", loss.name);
  const NodeId y = need("y", loss.name);
  check_target(loss, yhat, y);
  const Equation& output = graph_.equations[graph_.equation_of(yhat)];
  const Call activation =
      graph_[output.definition].op == Op::Call ? graph_.call_of(output.definition) : Call{};
  const catalog::LossPair* pair = activation.function != nullptr && activation.args.size() == 1
                                      ? catalog::find_pair(activation.function->name(), loss.name)
                                      : nullptr;
  const bool may_be_logits = pair == nullptr && builder_.edits.empty() && loss.takes_logarithm();
  Scope scope{.names = {{"yhat", may_be_logits ? as_probabilities(graph_, loss, yhat) : yhat},
                        {"y", graph_.view(y, graph_[yhat].shape)}}};
  Dialect dialect = catalog_dialect;
  dialect.owner = "loss";
  Lowering lower(builder_, scope, dialect);
  NodeId value = none;
  for (const auto& [name, formula] : catalog::definitions_of(loss.definition)) {
    value = lower(formula);
    if (name.text.empty()) continue;
    scope.names[name.text] =
        builder_.define({.name = name.text, .definition = value, .is_part = true});
  }

  if (pair == nullptr) return value;
  scope.names["z"] = activation.args[0];
  shortcut_ = {none, graph_.equation_of(yhat), activation.args[0], [this, scope, pair] {
                 return Lowering(builder_, scope,
                                 catalog_dialect)(catalog::formula_of(pair->gradient));
               }};
  // Once yhat is rounded, assumed or edited, the loss has to come from yhat and not from z.
  if (structure_.carry || output.assumed != none || !builder_.edits.empty()) return value;
  const NodeId stable =
      Lowering(builder_, scope, catalog_dialect)(catalog::formula_of(pair->stable));
  return graph_.call(graph_.view(stable, graph_[value].shape), {.shown = value});
}

NodeId Model::formula_loss() {
  try {
    const formula::Definition typed =
        formula::parse_definition(structure_.loss.text, structure_.loss.span);
    if (!typed.name.text.empty() && typed.name.text != "loss")
      landmarks_.loss_name = typed.name.text;
    if (!typed.name.text.empty() && find(typed.name.text) != none) {
      throw Error(fmt::format("{} is defined twice", typed.name.text), typed.name.span);
    }
    return Lowering(builder_, scope_, {.owner = "loss"})(typed.formula);
  } catch (const Error&) {
    refuse_as_name(structure_.loss, output() != none);
    throw;
  }
}

NodeId Model::sample_loss() {
  if (!has_loss()) {
    throw Error("the problem has no loss", graph_.here,
                R"(add "loss": "half_squared_error", or a formula)");
  }
  if (landmarks_.sample_loss == none) {
    const ScopedValue in_phase(builder_.phase, phase_);
    const ScopedValue place(graph_.here, structure_.loss.span);
    const catalog::Loss* named =
        find(structure_.loss.text) == none ? catalog::find_loss(structure_.loss.text) : nullptr;
    const NodeId value = named != nullptr ? named_loss(*named) : formula_loss();
    const bool is_all = graph_[value].samples == Samples::None && !structure_.penalty;
    const NodeId defined =
        builder_.define({is_all ? "loss" : "sample_loss", Role::Loss, value, structure_.loss.span});
    shortcut_.from = landmarks_.sample_loss = graph_.equation_of(defined);
  }
  const Equation& equation = graph_.equations[landmarks_.sample_loss];
  require_number(graph_, equation.reference, "loss", equation.span);
  if (const NodeId y = scope_.find("y"); y != none) landmarks_.target = graph_.equation_of(y);
  return equation.reference;
}

NodeId Model::penalty() {
  NodeId& penalty = on_demand("penalty");
  if (penalty != none || !structure_.penalty || phase_ == Phase::Test) return penalty;
  const Span span = structure_.penalty->span;
  const NodeId value = Lowering(builder_, scope_, {.owner = "penalty"})(structure_.penalty);
  require_number(graph_, value, "penalty", span);
  if (graph_[value].samples != Samples::None) {
    throw Error("the penalty is added once, so it cannot depend on the sample", span,
                "make that term part of \"loss\"");
  }
  return penalty = builder_.define({"penalty", Role::Loss, value, span, "R"});
}

NodeId Model::loss() {
  if (landmarks_.loss != none) return graph_.equations[landmarks_.loss].reference;
  const ScopedValue in_phase(builder_.phase, phase_);
  const NodeId each = sample_loss();
  NodeId total = each;
  if (samples_ != Samples::None &&
      (graph_[each].samples != Samples::None || structure_.sum_samples)) {
    total = graph_.sum_samples(graph_.spread(each, samples_));
    const bool is_single = samples_ == Samples::Batch && builder_.plan.schedule.batch_size == 1;
    if (!structure_.sum_samples && !is_single) {
      total = graph_.elementwise(Operation::Divide, total, inputs_.sample_count(samples_));
    }
  }
  if (penalty() != none) total = graph_.elementwise(Operation::Add, total, penalty());
  if (total != each) {
    Equation& sample = graph_.equations[landmarks_.sample_loss];
    sample.name = "sample_loss";
    sample.symbol = "ell";
    total = builder_.define({"loss", Role::Loss, total, sample.span});
  }
  landmarks_.loss = graph_.equation_of(total);
  graph_.equations[landmarks_.loss].symbol = landmarks_.loss_name;
  return total;
}

}  // namespace gradstep::plan
