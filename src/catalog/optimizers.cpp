#include "catalog/optimizers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "catalog/formulas.hpp"
#include "catalog/variations.hpp"
#include "formula/changed.hpp"
#include "formula/search.hpp"

namespace gradstep::catalog {
namespace {

using formula::Definition;
using formula::Expr;

#define ADAM_MOMENTS                                            \
  "m = beta1*m + (1 - beta1)*g; v = beta2*v + (1 - beta2)*g^2;" \
  "m_hat = m/(1 - beta1^t); v_hat = v/(1 - beta2^t);"
#define ADAM_DEFAULTS "beta1 = 0.9; beta2 = 0.999; epsilon = 1e-8; m = 0; v = 0"

constexpr Optimizer optimizer_rows[] = {
    {"gd", "gradient descent", "Each parameter moves against its gradient.",
     "theta = theta - learning_rate*g", "", "", Direction::Gradient,
     "sgd gradient_descent stochastic_gradient_descent"},
    {"momentum", "momentum", "The velocity keeps part of its old value and adds the new gradient.",
     "velocity = beta*velocity + g; theta = theta - learning_rate*velocity",
     "beta = 0.9; velocity = 0", "sum"},
    {"nesterov", "Nesterov", "The velocity keeps part of its old value and adds the new gradient.",
     "velocity = beta*velocity + g; theta = theta - learning_rate*velocity",
     "beta = 0.9; velocity = 0", "sum", Direction::Gradient, "nag nesterov_momentum"},
    {"adagrad", "AdaGrad", "The step shrinks as the squared gradients add up.",
     "accumulator = accumulator + g^2; theta = theta - learning_rate*g/D(accumulator)",
     "epsilon = 1e-8; accumulator = 0", "outside"},
    {"rmsprop", "RMSProp", "The step is scaled by a running mean of the squared gradient.",
     "accumulator = rho*accumulator + (1 - rho)*g^2;"
     "theta = theta - learning_rate*g/D(accumulator)",
     "rho = 0.9; epsilon = 1e-8; accumulator = 0", "outside"},
    {"adadelta", "Adadelta", "The step is scaled by the size of past steps over past gradients.",
     "accumulator = rho*accumulator + (1 - rho)*g^2;"
     "d = g*sqrt(update_accumulator + epsilon)/sqrt(accumulator + epsilon);"
     "update_accumulator = rho*update_accumulator + (1 - rho)*d^2;"
     "theta = theta - learning_rate*d",
     "learning_rate = 1; rho = 0.9; epsilon = 1e-6; accumulator = 0; update_accumulator = 0",
     "inside"},
    {"adam", "Adam", "Running means of the gradient and its square, corrected for starting at 0.",
     ADAM_MOMENTS "theta = theta - learning_rate*m_hat/D(v_hat)", ADAM_DEFAULTS, "outside"},
    {"adamw", "AdamW", "Adam's running means; the decay acts on the weight, not on its gradient.",
     ADAM_MOMENTS "theta = theta - learning_rate*m_hat/D(v_hat)",
     ADAM_DEFAULTS "; weight_decay = 0.01", "outside"},
    {"adamax", "AdaMax", "Adam's running mean, scaled by the largest recent gradient.",
     "m = beta1*m + (1 - beta1)*g; v = max(beta2*v, abs(g)); m_hat = m/(1 - beta1^t);"
     "theta = theta - learning_rate*m_hat/v",
     ADAM_DEFAULTS, "outside"},
    {"nadam", "Nadam", "Adam's running means, with the momentum taken one step ahead.",
     ADAM_MOMENTS
     "theta = theta - learning_rate*(beta1*m_hat + (1 - beta1)*g/(1 - beta1^t))/D(v_hat)",
     ADAM_DEFAULTS, "outside"},
    {"amsgrad", "AMSGrad", "Adam's running means, scaled by the largest second moment so far.",
     ADAM_MOMENTS "v_max = max(v_max, v); theta = theta - learning_rate*m/D(v_max)",
     ADAM_DEFAULTS "; v_max = 0", "outside"},
    {"newton", "Newton's method", "The step goes to where the local quadratic is flat.",
     "theta = theta - learning_rate*g", "learning_rate = 1", "", Direction::Newton},
    {"perceptron", "perceptron", "The weights move only when a sample is misclassified.",
     "error = y - yhat; theta = theta + learning_rate*g", "", "error", Direction::Perceptron},
};

#undef ADAM_MOMENTS
#undef ADAM_DEFAULTS

/// Replaces the definition of the same name, or adds a new one where it can first be computed.
void amend(std::vector<Definition>& definitions, const Definition& amendment) {
  const auto named = [&](std::string_view name) {
    return std::ranges::find(definitions, name, [](const Definition& d) { return d.name.text; });
  };
  if (const auto old = named(amendment.name.text); old != definitions.end()) {
    *old = amendment;
  } else {
    definitions.insert(amendment.name.text == "lookahead" ? definitions.begin() : named("theta"),
                       amendment);
  }
}

Expr expand_root(const Expr& expr, bool inside) {
  using formula::Kind;
  if (!calls(expr, "D")) return expr;
  const auto plus_epsilon = [](const Expr& term) {
    return formula::combine(Kind::Add, {term, formula::name("epsilon")});
  };
  return changed(expr, [&](const Expr& part) {
    if (part->kind != Kind::Call || part->text != "D") return part;
    return inside ? formula::call("sqrt", {plus_epsilon(part[0])})
                  : plus_epsilon(formula::call("sqrt", {part[0]}));
  });
}

const Convention& convention_named(const Optimizer& optimizer, const Text& name) {
  const std::vector<const Convention*> known = conventions_of(optimizer);
  std::vector<std::string> names;
  for (const Convention* convention : known) {
    if (same_name(name.text, convention->name)) return *convention;
    names.emplace_back(convention->name);
  }
  const std::string guess = did_you_mean(name.text, names);
  throw Error(fmt::format("{} has no convention \"{}\"; it has {}", optimizer.name, name.text,
                          list_words(names)),
              name.span, guess.empty() ? "gradstep list conventions shows their equations" : guess);
}

}  // namespace

Expr Rule::default_of(std::string_view name) const {
  for (const Definition& usual : defaults) {
    if (usual.name.text == name && usual.formula->text != "none") return usual.formula;
  }
  return {};
}

std::span<const Optimizer> optimizers() {
  return optimizer_rows;
}

const Optimizer& optimizer_named(const Text& name) {
  std::vector<std::string> names;
  for (const Optimizer& row : optimizer_rows) {
    if (same_name(name.text, row.name) || lists(row.other_names, name.text)) return row;
    names.emplace_back(row.name);
  }
  throw Error(fmt::format("there is no optimizer \"{}\"", name.text), name.span,
              did_you_mean(name.text, names, "the optimizers are " + list_words(names)));
}

std::vector<const Convention*> conventions_of(const Optimizer& optimizer) {
  std::vector<std::string_view> names = {optimizer.default_convention};
  for (const Variation& variation : variations()) {
    if (!lists(variation.optimizers, optimizer.name)) continue;
    for (const std::string_view name : split(variation.conventions)) names.push_back(name);
  }
  std::vector<const Convention*> found;
  for (const Convention& convention : conventions()) {
    if (optimizer.default_convention.empty() || std::ranges::count(names, convention.name) > 0) {
      found.push_back(&convention);
    }
  }
  return found;
}

Rule rule_for(const Optimizer& optimizer, const Text& convention,
              const std::vector<std::string>& given) {
  Rule rule{.optimizer = &optimizer,
            .equations = definitions_of(optimizer.equations),
            .defaults = definitions_of(optimizer.defaults)};
  const Text chosen =
      convention.text.empty() ? Text{std::string(optimizer.default_convention)} : convention;
  if (!chosen.text.empty()) rule.convention = &convention_named(optimizer, chosen);
  const std::string_view source = rule.convention != nullptr ? rule.convention->name : "";
  const auto is_given = [&](std::string_view name) { return std::ranges::count(given, name) > 0; };

  bool inside = false;
  for (const Variation& variation : variations()) {
    if (!lists(variation.optimizers, optimizer.name) || !lists(variation.conventions, source) ||
        !std::ranges::all_of(split(variation.only_with), is_given)) {
      continue;
    }
    for (const Definition& change : definitions_of(variation.equations)) {
      amend(rule.equations, change);
    }
    for (const Definition& change : definitions_of(variation.defaults)) {
      amend(rule.defaults, change);
    }
    inside = inside || variation.epsilon_inside;
  }
  for (Definition& equation : rule.equations) {
    equation.formula = expand_root(equation.formula, inside);
  }

  rule.decoupled_decay =
      optimizer.name == "adamw" ||
      (source == "keras" && is_given("weight_decay") && optimizer.direction == Direction::Gradient);
  if (rule.decoupled_decay) {
    Expr& update = rule.equations.back().formula;
    update = formula::combine(formula::Kind::Subtract,
                              {update, formula_of("learning_rate*weight_decay*theta")});
  }
  if (source == "iitm" && lists("momentum nesterov", optimizer.name)) {
    rule.velocity_letter = "u";
    rule.state_lag = 1;
  }
  return rule;
}

}  // namespace gradstep::catalog
