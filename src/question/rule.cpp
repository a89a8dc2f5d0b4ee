// The part of a question that says how to train, and the conventions on which the numbers depend.
#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "plan/asks/searches.hpp"
#include "plan/update/rule.hpp"
#include "question/question.hpp"

namespace gradstep::question {
namespace {

using document::Calculation;
using explain::Context;
using formula::Expr;
using plan::Equation;
using plan::Role;

std::string length_in_words(const Statement& statement) {
  const problem::Structure& structure = statement.structure;
  const auto count =
      static_cast<std::size_t>(structure.epochs.value_or(statement.context.plan.schedule.steps()));
  const std::string noun =
      std::string(structure.steps_done > 0 ? "more " : "") + (structure.epochs ? "epoch" : "step");
  return (structure.until ? "at most " : "") + (count == 1 ? "one " + noun : count_of(count, noun));
}

std::string rule_name(const catalog::Rule& rule, const problem::Optimizer& optimizer) {
  if (rule.optimizer == nullptr) return "this rule";
  const catalog::Optimizer& row = *rule.optimizer;
  std::string name(row.long_title.empty() ? row.title : row.long_title);
  if (rule.convention == nullptr || optimizer.convention.text.empty()) return name;
  return fmt::format("{} ({})", name, rule.convention->title);
}

/// The value that the problem, or else the catalog, gives to a setting or to a piece of state.
Expr value_of(const Statement& statement, const Equation& equation) {
  const problem::Optimizer& optimizer = *statement.structure.optimizer;
  const std::string& name = equation.drawn_name();
  if (const auto* setting = problem::find(optimizer.settings, name)) {
    return statement.typed(setting->value);
  }
  const problem::PerParameter* each = name == "learning_rate" ? &optimizer.learning_rate : nullptr;
  for (const problem::StartingState& state : optimizer.state) {
    if (state.name.text == name) each = &state.values;
  }
  if (each != nullptr) {
    const auto* given = problem::find(*each, "");
    if (given == nullptr && equation.subject != plan::none) {
      given = problem::find(*each, statement.context.plan.graph.equations[equation.subject].name);
    }
    if (given != nullptr) return statement.typed(given->value);
  }
  if (const Expr usual = statement.context.plan.rule->default_of(name))
    return statement.in_symbols(usual);
  return equation.role == Role::State ? formula::numeral("0") : Expr();
}

void state_settings(Statement& statement) {
  const Context& context = statement.context;
  const engine::Time first_step{context.plan.schedule.start + 1};
  std::vector<Calculation> settings;
  std::vector<Calculation> zeros;
  bool has_state = false;
  bool is_listed = false;
  bool varies = false;
  plan::EquationId id = plan::none;
  for (const Equation& equation : context.plan.graph.equations) {
    ++id;
    const bool is_state = equation.role == Role::State && !equation.is_part;
    if (!is_state && equation.role != Role::Setting && equation.role != Role::Rate) continue;
    const Expr value = value_of(statement, equation);
    // "with η = η" would say nothing.
    if (!value || (value->text == "eta" && statement.structure.is_unknown("eta"))) continue;
    const bool is_zero = is_state && value->text == "0";
    (is_zero ? zeros : settings).push_back({context.notation.symbol(id, first_step), {{value}}});
    has_state = has_state || (is_state && !is_zero);
    is_listed = is_listed || equation.is_supplied;
    varies = varies || (equation.role == Role::Rate && !equation.is_supplied);
  }
  // A learning rate that is the letter η needs no stating.
  std::erase_if(settings, [](const Calculation& each) {
    return explain::look_alike(each.subject, each.terms[0].expr);
  });
  const bool lists_zeros = zeros.size() <= 2;
  if (lists_zeros) settings.insert(settings.end(), zeros.begin(), zeros.end());
  if (settings.empty()) return;
  statement.tell("with", std::move(settings));
  if (!lists_zeros) statement.say({capitalized(explain::zero_state_in_words(has_state)) + "."});
  if (is_listed) statement.say({"The list gives one rate for each step."});
  if (varies) statement.say({"Steps and epochs count from 1."});
}

/// What happens to the gradient before the rule sees it, in order.
void state_adjustments(Statement& statement) {
  const problem::Optimizer& optimizer = *statement.structure.optimizer;
  const auto has = [&](const char* name) { return problem::find(optimizer.settings, name); };
  if (optimizer.maximize) statement.say({"To maximize the loss, use minus its gradient."});
  if (has("clip_value") != nullptr) {
    statement.say({"Clip each entry of the gradient to a size of at most ",
                   statement.symbol("clip_value"), "."});
  }
  if (has("clip_norm") != nullptr) {
    statement.say({"If the norm of the gradient over all parameters exceeds ",
                   statement.symbol("clip_norm"), ", scale it down to that norm."});
  }
  if (has("weight_decay") != nullptr &&
      !plan::reads(*statement.context.plan.rule, "weight_decay")) {
    statement.say({"For weight decay, add ", statement.symbol("weight_decay"),
                   " times each parameter to its gradient before the update."});
  }
}

void state_procedure(Statement& statement) {
  const problem::Optimizer& optimizer = *statement.structure.optimizer;
  const plan::Plan& plan = statement.context.plan;
  if (plan.rule->direction() == catalog::Direction::Newton) {
    statement.say({"Here ", formula::name("H"), " is the Hessian of the loss."});
  }
  if (optimizer.line_search) {
    statement.say(
        {"In each step, choose ", statement.symbol("learning_rate"), " by exact line search."});
  }
  if (!optimizer.shared_state.text.empty()) {
    statement.say({"Move every parameter by the step of ",
                   statement.symbol(optimizer.shared_state.text), "."});
  }
  for (const auto& [name, formula] : optimizer.project) {
    statement.say({name.text.empty() ? "After each update, replace each parameter "
                                     : "After each update, replace ",
                   statement.symbol(name.text.empty() ? "theta" : name.text), " by ",
                   statement.in_symbols(formula), "."});
  }
  if (plan.schedule.batches() > 1) {
    const std::size_t batch = plan.schedule.batch_size;
    statement.say({fmt::format("Each step takes {}, in order.",
                               batch == 1 ? "one sample" : count_of(batch, "sample"))});
  } else if (plan.schedule.samples > 1) {
    statement.say({"Each step uses all the samples."});
  }
  if (plan.until) {
    statement.say({plan.until->moment.after ? "Stop after the first step that leaves "
                                            : "Stop after the first step in which ",
                   statement.in_symbols(plan.until->formula), "."});
  }
}

void state_kinks(Statement& statement) {
  const plan::Graph& graph = statement.context.plan.graph;
  const problem::Kinks& kinks = statement.structure.kinks;
  const std::vector<const catalog::Function*> called = called_functions(graph);
  const auto calls = [&](std::string_view names) {
    return std::ranges::any_of(called, [&](auto* each) { return lists(names, each->name()); });
  };
  if (calls("step")) {
    statement.say(
        {"The step function is 0 below 0, 1 above it, and ", kinks.step_at_zero, " at 0."});
  }
  if (calls("sign")) statement.say({"The sign of 0 is ", kinks.sign_at_zero, "."});
  if (calls("gelu")) statement.say({"GELU is the exact one, without the tanh approximation."});
  if (calls("conv")) statement.say({"The convolution does not flip its kernel."});
  if (calls("conv_transpose"))
    statement.say(
        {"In the transposed convolution, each input entry adds its multiple of the kernel to the "
         "output."});
  if (calls("hardmax"))
    statement.say({"The function hardmax gives 1 at the first largest entry, and 0 elsewhere."});
  if (calls("normalize var")) statement.say({"A variance divides by the number of values."});
  if (std::ranges::count(graph.equations, Role::Gradient, &Equation::role) == 0) return;
  if (calls("abs") && kinks.abs_slope->text != "0")
    statement.say({"Take the slope of abs at 0 to be ", kinks.abs_slope, "."});
  if (calls("relu leaky_relu")) {
    statement.say({"Take the slope of ReLU at 0 to be ", kinks.relu_slope, "."});
  }
  if (calls("max min clip maxpool")) {
    statement.say(
        {kinks.ties == number::Ties::First   ? "At a tie, the first value gets the gradient."
         : kinks.ties == number::Ties::Split ? "Tied values split the gradient evenly."
                                             : "Tied values each get the whole gradient."});
  }
}

}  // namespace

void state_training(Statement& statement) {
  const Context& context = statement.context;
  statement.say({fmt::format(
      "{} {}{}:",
      ignores_start(context.plan) ? "The method is" : "Take " + length_in_words(statement) + " of",
      rule_name(*context.plan.rule, *statement.structure.optimizer),
      explain::applies_to_each(context.plan) ? ", for each parameter" : "")});
  statement.show(context.notation.rule());
  state_settings(statement);
  state_adjustments(statement);
  state_procedure(statement);
}

void state_conventions(Statement& statement) {
  state_kinks(statement);
}

void state_rounding(Statement& statement) {
  const number::Rounding& rounding = statement.context.rounding;
  using enum number::Rounding::Kind;
  const std::string digits =
      rounding.kind == Automatic
          ? "4 decimal places"
          : count_of(static_cast<std::size_t>(rounding.digits),
                     rounding.kind == Decimals ? "decimal place" : "significant digit");
  if (statement.structure.carry) {
    statement.say({fmt::format("Round each value to {} before you use it.", digits)});
  } else if (rounding.kind != Automatic) {
    statement.say({fmt::format("Give your answers to {}.", digits)});
  }
}

}  // namespace gradstep::question
