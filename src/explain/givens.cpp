// The opening of a solution: what the question gives.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "explain/context.hpp"
#include "formula/search.hpp"
#include "plan/asks/searches.hpp"
#include "plan/update/rule.hpp"
#include "solution/values.hpp"

namespace gradstep::explain {
namespace {

using document::Calculation;
using document::Facts;
using document::Section;
using formula::Expr;
using formula::Kind;
using plan::Equation;
using plan::EquationId;
using plan::Role;
using Model = problem::Structure::Model;

void add_facts(Section& section, Facts facts) {
  if (!facts.items.empty() || !facts.remark.empty()) section.blocks.emplace_back(std::move(facts));
}

std::string model_in_words(const problem::Structure& structure) {
  std::vector<std::string> names;
  names.reserve(structure.activations.size());
  for (const Text& activation : structure.activations) names.push_back(activation.text);
  if (structure.model == Model::Neuron) return fmt::format("one neuron, {} activation", names[0]);
  return fmt::format("{}: {}", count_of(names.size(), "layer"), fmt::join(names, ", then "));
}

std::string data_in_words(const problem::Structure& structure, const plan::Schedule& schedule) {
  std::string words =
      count_of(schedule.samples, schedule.test_samples > 0 ? "training sample" : "sample");
  if (schedule.test_samples > 0) words += fmt::format(" and {} held out", schedule.test_samples);
  if (const auto& dataset = structure.dataset) {
    words += fmt::format(" from {}; x is {}, and y is {}", dataset->file,
                         list_words(dataset->features), dataset->target);
    if (dataset->dropped > 0) {
      words += fmt::format("; {} with a missing value dropped", count_of(dataset->dropped, "row"));
    }
  }
  if (schedule.batches() > 1) words += fmt::format("; {} a step, in order", schedule.batch_size);
  return words;
}

/// Whether a value is typed as a formula that is worth showing, such as 1/3 or 0.15π.
Expr typed_formula(const problem::Structure& structure, const std::string& name) {
  const problem::NamedValue* typed = problem::find(structure.given, name);
  if (typed == nullptr) typed = problem::find(structure.parameters, name);
  if (typed == nullptr || !typed->value.formula) return {};
  const Expr& formula = typed->value.formula;
  return formula->kind == Kind::List || formula->kind == Kind::Number || is_filler(formula)
             ? Expr()
             : formula;
}

Calculation stated(const Context& context, const Frame& frame, EquationId id) {
  const Equation& equation = context.plan.graph.equations[id];
  Calculation fact{context.notation.symbol(id, frame.time)};
  if (const Expr typed = equation.role != Role::Setting
                             ? typed_formula(context.structure, equation.name)
                             : Expr()) {
    fact.terms.push_back({typed});
  }
  const document::Term value =
      solution::given_term(frame.values(equation.reference),
                           context.plan.graph[equation.reference].shape, context.rounding);
  if (is_fraction(value.expr)) fact.terms.clear();
  fact.terms.push_back(value);
  return fact;
}

bool is_all_zero(const Frame& frame, const Equation& equation) {
  return std::ranges::all_of(frame.values(equation.reference),
                             [](const number::Real& value) { return value.whole() == 0; });
}

void write_values(const Context& context, const Frame& frame, Section& section) {
  Facts given{"Given"};
  Facts settings{"Settings"};
  bool has_zero_state = false;
  const bool ignores_start = plan::ignores_start(context.plan);
  const std::deque<Equation>& equations = context.plan.graph.equations;
  for (EquationId id = 0; id < static_cast<EquationId>(equations.size()); ++id) {
    const Equation& equation = equations[id];
    if (!frame.has(equation.reference) || equation.is_part || equation.phase == plan::Phase::After)
      continue;
    if (equation.role == Role::Given && context.structure.is_only_a_size(equation.name)) continue;
    const bool is_counter = equation.name == "t" || equation.name == "epoch" ||
                            equation.name == "N" || equation.name == "step_count";
    if (ignores_start && (equation.role == Role::Parameter || equation.role == Role::State))
      continue;
    if (is_open(context.plan, context.structure, equation.reference)) {
      const Expr typed = typed_formula(context.structure, equation.name);
      if (typed && !context.structure.is_unknown(equation.name)) {
        given.items.push_back({context.notation.symbol(id, frame.time), {{typed}}});
      }
    } else if (equation.role == Role::State && is_all_zero(frame, equation)) {
      has_zero_state = true;
    } else if (equation.role == Role::Setting) {
      if (!is_counter) settings.items.push_back(stated(context, frame, id));
    } else if (equation.role == Role::Given || equation.role == Role::Parameter ||
               equation.role == Role::State) {
      given.items.push_back(stated(context, frame, id));
    }
  }
  if (has_zero_state) {
    const bool has_other = std::ranges::any_of(equations, [&](const Equation& equation) {
      return equation.role == Role::State && frame.has(equation.reference) &&
             !is_all_zero(frame, equation);
    });
    settings.remark = {zero_state_in_words(has_other)};
  }
  add_facts(section, std::move(given));
  add_facts(section, std::move(settings));
}

/// A model whose forward pass is not worked in full is stated, since the backward pass rests on it.
void write_equations(const Context& context, const Frame& frame, Section& section) {
  constexpr std::size_t most_equations = 24;
  const std::vector<formula::Definition>& typed = context.structure.equations;
  const auto worked = std::ranges::count_if(frame.scene.equations, [&](EquationId id) {
    const Equation& equation = context.plan.graph.equations[id];
    return (equation.role == Role::Forward || equation.role == Role::Loss) && !equation.is_part &&
           equation.assumed == plan::none;
  });
  if (typed.size() <= static_cast<std::size_t>(worked) || typed.size() > most_equations) return;
  Facts model{"Model"};
  for (const auto& [name, formula] : typed)
    model.items.push_back({formula::name(name.text), {{formula}}});
  add_facts(section, std::move(model));
}

void write_loss(const Context& context, const Frame& frame, Section& section) {
  const plan::Landmarks& marks = context.plan.landmarks;
  const bool is_bypassed = !context.structure.gradients.empty() &&
                           std::ranges::count(frame.scene.equations, marks.sample_loss) == 0;
  if (marks.loss == plan::none || is_bypassed) return;
  Facts facts{"Loss"};
  std::vector<EquationId> parts = {marks.sample_loss};
  const plan::Graph& graph = context.plan.graph;
  const bool is_one_sample = context.plan.schedule.batch_size == 1 && !context.structure.penalty;
  if (marks.loss != marks.sample_loss && !is_one_sample) {
    parts.push_back(marks.loss);
    for (const EquationId used : graph.equations[marks.loss].uses) {
      if (graph.equations[used].name == "penalty") parts.push_back(used);
    }
  }
  for (const EquationId id : parts) {
    if (const Expr formula = context.working.formula_of(id, frame, std::nullopt)) {
      facts.items.push_back(
          {context.notation.symbol(id, {}, {.sample = Part::any_sample}), {{formula}}});
    }
  }
  if (marks.named_loss != nullptr) facts.remark = {std::string(marks.named_loss->title)};
  add_facts(section, std::move(facts));
}

std::string rule_in_words(const catalog::Rule& rule, const problem::Optimizer& optimizer) {
  std::string words =
      rule.optimizer != nullptr ? std::string(rule.optimizer->title) : "the course's own rule";
  if (rule.convention != nullptr && !optimizer.convention.text.empty()) {
    words += fmt::format(", {}", rule.convention->title);
  }
  if (optimizer.line_search) words += ", with exact line search";
  if (problem::find(optimizer.settings, "clip_norm") != nullptr ||
      problem::find(optimizer.settings, "clip_value") != nullptr) {
    words += ", on the clipped gradient";
  }
  if (problem::find(optimizer.settings, "weight_decay") != nullptr && !rule.decoupled_decay)
    words += ", with weight decay";
  if (optimizer.maximize) words += ", on minus the loss, so that it climbs";
  if (!optimizer.project.empty()) words += ", then projected";
  return words;
}

void write_rule(const Context& context, Section& section) {
  const problem::Optimizer& optimizer = *context.structure.optimizer;

  std::string words = rule_in_words(*context.plan.rule, optimizer);
  if (applies_to_each(context.plan)) words += "; for each parameter";
  add_facts(section, {"Rule", context.notation.rule(), {words}});
  if (optimizer.shared_state.text.empty()) return;
  const Expr leader = as_symbol(context.notation.letter(optimizer.shared_state.text));
  section.blocks.emplace_back(document::Paragraph{
      {"Every parameter moves by the step of ", leader,
       ", as some course keys have it. Normally each has its own state, from its own gradient; "
       "leave out shared_state to get that."},
      document::Tone::Note});
}

}  // namespace

Calculation function_defined(const problem::UserFunction& function) {
  std::vector<Expr> parameters;
  for (const std::string& name : function.parameters) parameters.push_back(formula::name(name));
  return {formula::call(function.name.text, parameters), {{function.body}}};
}

void write_givens(const Context& context, Section& section) {
  const problem::Structure& structure = context.structure;
  const Frame frame(context.plan, context.outline.scenes[0], context.recording);
  if (!structure.activations.empty())
    add_facts(section, {"Model", {}, {model_in_words(structure)}});
  write_equations(context, frame, section);
  Facts functions{"Define"};
  for (const problem::UserFunction& function : structure.functions) {
    functions.items.push_back(function_defined(function));
  }
  add_facts(section, std::move(functions));
  if (structure.data.count > 0) {
    add_facts(section, {"Data", {}, {data_in_words(structure, context.plan.schedule)}});
  }
  if (!structure.classes.empty())
    add_facts(section, {"Classes", {}, {list_words(structure.classes)}});
  write_loss(context, frame, section);
  write_values(context, frame, section);
  if (context.plan.rule) write_rule(context, section);
}

}  // namespace gradstep::explain
