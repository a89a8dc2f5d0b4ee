// The part of a question that says what is computed: the model and its loss.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "catalog/formulas.hpp"
#include "explain/tensor_formula.hpp"
#include "formula/symbol.hpp"
#include "question/question.hpp"

namespace gradstep::question {
namespace {

using document::Calculation;
using explain::Part;
using formula::Expr;
using plan::Equation;
using plan::EquationId;
using plan::Role;
using Model = problem::Structure::Model;

/// An equation of the plan in symbols. The model is stated at the parameters, not ahead of them.
Calculation defined(const Statement& statement, EquationId id) {
  const explain::Context& context = statement.context;
  const Equation& equation = context.plan.graph.equations[id];
  const Part part{.sample =
                      equation.role == Role::Loss ? std::optional(Part::any_sample) : std::nullopt};
  const auto symbol = [&](EquationId named, Part inner) {
    const Equation& used = context.plan.graph.equations[named];
    return context.notation.symbol(used.role == Role::Lookahead ? used.subject : named, {},
                                   {.sample = part.sample, .slice = inner.slice});
  };
  Expr formula = explain::TensorWriter{context.plan, symbol,
                                       [](plan::NodeId) { return true; }}(equation.definition);
  for (const formula::Definition& typed : statement.structure.equations) {
    if (!formula && typed.name.text == equation.name) formula = statement.in_symbols(typed.formula);
  }
  if (!formula && equation.name == "penalty") {
    formula = statement.in_symbols(statement.structure.penalty);
  } else if (!formula && equation.role == Role::Loss) {
    formula =
        statement.in_symbols(formula::parse_definition(statement.structure.loss.text).formula);
  }
  return {symbol(id, {}), {{formula ? formula : formula::combine(formula::Kind::Ellipsis, {})}}};
}

std::vector<Calculation> equations_of(const Statement& statement, Role role) {
  const auto& equations = statement.context.plan.graph.equations;
  std::vector<Calculation> found;
  for (EquationId id = 0; id < static_cast<EquationId>(equations.size()); ++id) {
    if (equations[id].role == role && equations[id].phase == plan::Phase::Step) {
      Calculation line = defined(statement, id);
      // A part that goes by its formula needs no line, and a one-hot vector belongs to the working.
      const bool is_needless = equations[id].symbol == "one_hot" ||
                               explain::look_alike(line.subject[0], line.terms[0].expr);
      if (!is_needless) found.push_back(std::move(line));
    }
  }
  return found;
}

/// "2 sigmoid units" for each layer.
std::vector<std::string> layers_in_words(const Statement& statement) {
  const plan::Graph& graph = statement.context.plan.graph;
  std::vector<std::string> layers;
  for (const Text& activation : statement.structure.activations) {
    const std::string output = statement.structure.names_in(layers.size()).output;
    const auto& shape =
        graph[std::ranges::find(graph.equations, output, &Equation::name)->reference].shape;
    const std::size_t count = shape.empty() ? 1 : shape.back();
    const std::string unit = activation_in_words(activation) + " unit";
    const std::string letter = statement.structure.size_letter(count);
    layers.push_back(letter.empty() ? count_of(count, unit) : fmt::format("{} {}s", letter, unit));
  }
  return layers;
}

std::string model_in_words(const Statement& statement) {
  const problem::Structure& structure = statement.structure;
  if (structure.model == Model::Equations)
    return structure.letters.empty() ? "A model computes" : "Define";
  if (structure.model == Model::Neuron) {
    return fmt::format("A single {} neuron computes",
                       activation_in_words(structure.activations[0]));
  }
  const std::vector<std::string> layers = layers_in_words(statement);
  if (layers.size() == 1) return fmt::format("A layer of {} computes", layers[0]);
  return fmt::format("A network has {} layers: {}. It computes", layers.size(),
                     fmt::join(layers, ", then "));
}

void state_architecture(Statement& statement, const problem::Architecture& network) {
  const bool is_keras = network.convention == problem::Architecture::Convention::Keras;
  statement.say({fmt::format("A network takes an input of size {}{} through these layers.",
                             problem::join_sizes(network.input, " × "),
                             network.input.size() < 3 ? ""
                             : is_keras               ? " (channels last)"
                                                      : " (channels first)")});
  if (network.convention != problem::Architecture::Convention::Textbook) {
    statement.say({is_keras ? "Count as Keras does." : "Count as PyTorch does."});
  }
  document::Table table{.header = {{"layer"}, {"kind"}}};
  for (const problem::CountedLayer& layer : network.layers) {
    table.rows.push_back({{formula::numeral(table.rows.size() + 1)}, {layer.description()}});
  }
  statement.show(std::move(table));
}

/// The problem's own functions, and those of the catalog that a reader may not have by heart.
std::vector<Calculation> functions_used(const Statement& statement) {
  std::vector<Calculation> functions;
  for (const problem::UserFunction& function : statement.structure.functions) {
    if (statement.structure.letter(function.name.text) != nullptr) continue;
    functions.push_back(explain::function_defined(function));
  }
  for (const catalog::Function* function : called_functions(statement.context.plan.graph)) {
    if (!lists("sigmoid softplus silu elu leaky_relu", function->name())) continue;
    functions.push_back(
        {catalog::formula_of(function->signature), {{catalog::formula_of(function->definition)}}});
  }
  return functions;
}

}  // namespace

std::string activation_in_words(const Text& typed) {
  const catalog::Function* known = catalog::find_activation(typed.text);
  if (known == nullptr) return typed.text;
  if (known->name() == "identity") return "linear";
  return std::string(formula::written_name(known->name()));
}

std::vector<const catalog::Function*> called_functions(const plan::Graph& graph) {
  std::vector<const catalog::Function*> functions;
  std::vector<plan::NodeId> pending;
  for (const Equation& equation : graph.equations) {
    const bool is_stated = equation.role == Role::Forward || equation.role == Role::Loss ||
                           equation.role == Role::Ask || equation.name == "winner";
    if (is_stated) pending.push_back(equation.definition);
  }
  for (std::set<plan::NodeId> seen; !pending.empty();) {
    const plan::NodeId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    const plan::Call* call = graph[id].op == plan::Op::Call ? &graph.call_of(id) : nullptr;
    const bool is_named = call != nullptr && call->look && call->look->kind == formula::Kind::Call;
    const catalog::Function* function =
        is_named ? catalog::find_function(call->look->text) : nullptr;
    if (function != nullptr && std::ranges::count(functions, function) == 0) {
      functions.insert(functions.begin(), function);
    }
    const plan::NodeIds operands = function != nullptr ? call->args : graph.operands(id);
    std::ranges::copy_if(operands, std::back_inserter(pending),
                         [](plan::NodeId operand) { return operand != plan::none; });
  }
  return functions;
}

void state_model(Statement& statement) {
  const problem::Structure& structure = statement.structure;
  if (structure.architecture) state_architecture(statement, *structure.architecture);
  std::vector<Calculation> equations = equations_of(statement, Role::Forward);
  const bool has_model = !equations.empty();
  if (has_model) {
    statement.say({model_in_words(statement)});
    statement.show(std::move(equations));
  }
  if (std::vector<Calculation> functions = functions_used(statement); !functions.empty()) {
    statement.tell(has_model ? "where" : "Let", std::move(functions));
  }
}

void state_loss(Statement& statement) {
  const plan::Landmarks& marks = statement.context.plan.landmarks;
  if (marks.loss == plan::none) return;
  const problem::Structure& structure = statement.structure;
  const std::size_t batch = statement.context.plan.schedule.batch_size;
  std::string words = marks.output == plan::none && batch == 0 ? "Consider the function"
                      : marks.named_loss != nullptr
                          ? fmt::format("The loss is the {}", marks.named_loss->title)
                          : "The loss is";
  std::vector<Calculation> equations = equations_of(statement, Role::Loss);
  if (statement.context.plan.schedule.samples > 1 && marks.named_loss != nullptr) {
    words += structure.sum_samples ? ", summed over the samples" : ", averaged over the samples";
  }
  if (marks.named_loss != nullptr) words += structure.penalty ? ", plus a penalty:" : ":";
  if (batch == 1 && !structure.penalty) equations.resize(1);
  statement.say({words});
  statement.show(std::move(equations));
}

}  // namespace gradstep::question
