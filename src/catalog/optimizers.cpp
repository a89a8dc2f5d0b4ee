// The table of optimizers, and how a convention turns a row of it into a Rule.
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

/// The quantities that several optimizers share.
namespace shared {

using enum Quantity::Kind;
using enum Quantity::Range;

constexpr Quantity beta{"beta", Setting, "The momentum coefficient."};
constexpr Quantity rho{"rho", Setting, "The decay of the average squared gradient.", ZeroToOne};
constexpr Quantity beta1{"beta1", Setting, "The decay of the first moment.", ZeroToBelowOne};
constexpr Quantity beta2{"beta2", Setting, "The decay of the second moment.", ZeroToBelowOne};
constexpr Quantity epsilon{"epsilon", Setting, "The small number that keeps a divisor from zero.",
                           NotNegative};
constexpr Quantity velocity{
    .name = "velocity",
    .kind = State,
    .description = "The velocity of momentum and nesterov.",
    .letter = "v",
    .noun = "the velocity",
    .convention_hint =
        "add \"convention\": \"sum\" for v = beta*v + g, \"update\" for v = beta*v + lr*g, "
        "\"velocity\" for v = beta*v - lr*g or \"average\" for v = beta*v + (1 - beta)*g, "
        "or a source such as \"pytorch\" or \"iitm\"; gradstep compare shows them all"};
constexpr Quantity accumulator{.name = "accumulator",
                               .kind = State,
                               .description = "The sum or average of squared gradients.",
                               .letter = "s",
                               .noun = "the accumulator"};
constexpr Quantity m{
    .name = "m", .kind = State, .description = "The first moment.", .noun = "the first moment"};
constexpr Quantity v{
    .name = "v", .kind = State, .description = "The second moment.", .noun = "the second moment"};
constexpr Quantity m_hat{.name = "m_hat", .kind = Value, .noun = "the corrected first moment"};
constexpr Quantity v_hat{.name = "v_hat", .kind = Value, .noun = "the corrected second moment"};
constexpr std::array<Quantity, 8> of_adam = {beta1, beta2, epsilon, m, v, m_hat, v_hat};

}  // namespace shared

#define ADAM_MOMENTS                                            \
  "m = beta1*m + (1 - beta1)*g; v = beta2*v + (1 - beta2)*g^2;" \
  "m_hat = m/(1 - beta1^t); v_hat = v/(1 - beta2^t);"
#define ADAM_DEFAULTS "beta1 = 0.9; beta2 = 0.999; epsilon = 1e-8; m = 0; v = 0"

constexpr Optimizer optimizer_table[] = {
    {.name = "gd",
     .other_names = "sgd gradient_descent stochastic_gradient_descent",
     .title = "gradient descent",
     .idea = "Each parameter moves against its gradient.",
     .equations = "theta = theta - learning_rate*g"},
    {.name = "momentum",
     .title = "momentum",
     .long_title = "gradient descent with momentum",
     .idea = "The velocity keeps part of its old value and adds the new gradient.",
     .heading = "Velocity",
     .equations = "velocity = beta*velocity + g; theta = theta - learning_rate*velocity",
     .defaults = "beta = 0.9; velocity = 0",
     .quantities = {{shared::beta,
                     shared::velocity,
                     {.name = "dampening",
                      .description =
                          "The share of the gradient that PyTorch's momentum leaves out.",
                      .letter = "tau"}}},
     .default_convention = "sum"},
    {.name = "nesterov",
     .other_names = "nag nesterov_momentum",
     .title = "Nesterov",
     .long_title = "Nesterov's accelerated gradient",
     .idea = "The velocity keeps part of its old value and adds the new gradient.",
     .heading = "Velocity",
     .equations = "velocity = beta*velocity + g; theta = theta - learning_rate*velocity",
     .defaults = "beta = 0.9; velocity = 0",
     .quantities = {shared::beta, shared::velocity},
     .default_convention = "sum"},
    {.name = "adagrad",
     .title = "AdaGrad",
     .idea = "The step shrinks as the squared gradients add up.",
     .heading = "Accumulate",
     .equations = "accumulator = accumulator + g^2; theta = theta - learning_rate*g/D(accumulator)",
     .defaults = "epsilon = 1e-8; accumulator = 0",
     .quantities = {shared::epsilon, shared::accumulator},
     .default_convention = "outside"},
    {.name = "rmsprop",
     .title = "RMSProp",
     .idea = "The step is scaled by a running mean of the squared gradient.",
     .heading = "Accumulate",
     .equations = "accumulator = rho*accumulator + (1 - rho)*g^2;"
                  "theta = theta - learning_rate*g/D(accumulator)",
     .defaults = "rho = 0.9; epsilon = 1e-8; accumulator = 0",
     .quantities = {shared::rho, shared::epsilon, shared::accumulator},
     .default_convention = "outside"},
    {.name = "adadelta",
     .title = "Adadelta",
     .idea = "The step is scaled by the size of past steps over past gradients.",
     .heading = "Accumulate",
     .equations = "accumulator = rho*accumulator + (1 - rho)*g^2;"
                  "d = g*sqrt(update_accumulator + epsilon)/sqrt(accumulator + epsilon);"
                  "update_accumulator = rho*update_accumulator + (1 - rho)*d^2;"
                  "theta = theta - learning_rate*d",
     .defaults = "learning_rate = 1; rho = 0.9; epsilon = 1e-6;"
                 "accumulator = 0; update_accumulator = 0",
     .quantities = {{shared::rho,
                     shared::epsilon,
                     shared::accumulator,
                     {.name = "update_accumulator",
                      .kind = Quantity::Kind::State,
                      .description = "Adadelta's average of squared updates.",
                      .letter = "u"}}},
     .default_convention = "inside"},
    {.name = "adam",
     .title = "Adam",
     .idea = "Running means of the gradient and its square, corrected for starting at 0.",
     .heading = "Moments",
     .equations = ADAM_MOMENTS "theta = theta - learning_rate*m_hat/D(v_hat)",
     .defaults = ADAM_DEFAULTS,
     .quantities = shared::of_adam,
     .default_convention = "outside"},
    {.name = "adamw",
     .title = "AdamW",
     .idea = "Adam's running means; the decay acts on the weight, not on its gradient.",
     .heading = "Moments",
     .equations = ADAM_MOMENTS "theta = theta - learning_rate*m_hat/D(v_hat)",
     .defaults = ADAM_DEFAULTS "; weight_decay = 0.01",
     .quantities = shared::of_adam,
     .default_convention = "outside",
     .decouples_decay = true},
    {.name = "adamax",
     .title = "AdaMax",
     .idea = "Adam's running mean, scaled by the largest recent gradient.",
     .heading = "Moments",
     .equations = "m = beta1*m + (1 - beta1)*g; v = max(beta2*v, abs(g)); m_hat = m/(1 - beta1^t);"
                  "theta = theta - learning_rate*m_hat/v",
     .defaults = ADAM_DEFAULTS,
     .quantities = shared::of_adam,
     .default_convention = "outside"},
    {.name = "nadam",
     .title = "Nadam",
     .idea = "Adam's running means, with the momentum taken one step ahead.",
     .heading = "Moments",
     .equations = ADAM_MOMENTS
     "theta = theta - learning_rate*(beta1*m_hat + (1 - beta1)*g/(1 - beta1^t))/D(v_hat)",
     .defaults = ADAM_DEFAULTS,
     .quantities = shared::of_adam,
     .default_convention = "outside"},
    {.name = "amsgrad",
     .title = "AMSGrad",
     .idea = "Adam's running means, scaled by the largest second moment so far.",
     .heading = "Moments",
     .equations = ADAM_MOMENTS "v_max = max(v_max, v); theta = theta - learning_rate*m/D(v_max)",
     .defaults = ADAM_DEFAULTS "; v_max = 0",
     .quantities = {{shared::beta1,
                     shared::beta2,
                     shared::epsilon,
                     shared::m,
                     shared::v,
                     shared::m_hat,
                     shared::v_hat,
                     {"v_max", Quantity::Kind::State, "AMSGrad's largest second moment."}}},
     .default_convention = "outside"},
    {.name = "lion",
     .title = "Lion",
     .idea = "The gradient is mixed with its running mean, which is then brought up to date.",
     .heading = "Direction",
     .update_idea = "Each parameter moves by the sign of the mix alone.",
     .equations = "c = beta1*m + (1 - beta1)*g; m = beta2*m + (1 - beta2)*g;"
                  "theta = theta - learning_rate*sign(c)",
     .defaults = "beta1 = 0.9; beta2 = 0.99; m = 0",
     .quantities = {{shared::beta1,
                     shared::beta2,
                     shared::m,
                     {.name = "c", .kind = Quantity::Kind::Value, .noun = "the mixed gradient"}}},
     .decouples_decay = true},
    {.name = "newton",
     .title = "Newton's method",
     .idea = "The step goes to where the local quadratic is flat.",
     .equations = "theta = theta - learning_rate*g",
     .defaults = "learning_rate = 1",
     .direction = Direction::Newton},
    {.name = "perceptron",
     .title = "perceptron",
     .long_title = "the perceptron rule",
     .idea = "The weights move only when a sample is misclassified.",
     .heading = "Error",
     .update_idea = "Each weight moves by the error times its input.",
     .equations = "error = y - yhat; theta = theta + learning_rate*g",
     .default_convention = "error",
     .direction = Direction::Perceptron,
     .is_online = true},
    {.name = "hebb",
     .other_names = "hebbian hebb_rule",
     .title = "Hebb's rule",
     .idea = "A weight grows where its input and its unit are active together.",
     .update_idea = "A weight grows where its input and its unit are active together.",
     .equations = "activity = y; theta = theta + learning_rate*g",
     .default_convention = "target",
     .direction = Direction::Hebb,
     .is_online = true},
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

/// Writes out each D(s): with epsilon inside the root, or beside it.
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

const Quantity* Rule::quantity(std::string_view name) const {
  if (name.empty()) return nullptr;
  for (const Optimizer& row : optimizer != nullptr ? std::span(optimizer, 1) : optimizers()) {
    const auto found = std::ranges::find(row.quantities, name, &Quantity::name);
    if (found != row.quantities.end()) return &*found;
  }
  return nullptr;
}

std::string_view usual_letter(const Rule* rule, std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> letters[] = {
      {"learning_rate", "eta"},    {"weight_decay", "lambda"}, {"clip_norm", "c"},
      {"clip_value", "c_max"},     {"negated", "g"},           {"bounded", "g_bar"},
      {"clipped", "g_hat"},        {"decayed", "g_tilde"},     {"change", "Delta"},
      {"gradient_norm", "g_norm"}, {"step_count", "steps"}};
  if (name == "velocity" && rule != nullptr) return rule->velocity_letter;
  const Quantity* quantity = rule != nullptr ? rule->quantity(name) : nullptr;
  if (quantity != nullptr && !quantity->letter.empty()) return quantity->letter;
  for (const auto& [known, letter] : letters) {
    if (name == known) return letter;
  }
  return name;
}

std::span<const Optimizer> optimizers() {
  return optimizer_table;
}

std::vector<const Quantity*> quantities_of_kind(Quantity::Kind kind) {
  std::vector<const Quantity*> found;
  for (const Optimizer& row : optimizers()) {
    for (const Quantity& quantity : row.quantities) {
      const bool is_new = std::ranges::count(found, quantity.name, &Quantity::name) == 0;
      if (!quantity.name.empty() && quantity.kind == kind && is_new) found.push_back(&quantity);
    }
  }
  return found;
}

const Optimizer* find_optimizer(std::string_view name) {
  for (const Optimizer& row : optimizers()) {
    if (same_name(name, row.name) || lists(row.other_names, name)) return &row;
  }
  return nullptr;
}

const Optimizer& optimizer_named(const Text& name) {
  if (const Optimizer* found = find_optimizer(name.text)) return *found;
  std::vector<std::string> names;
  for (const Optimizer& row : optimizers()) names.emplace_back(row.name);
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
    if (!variation.velocity_letter.empty()) rule.velocity_letter = variation.velocity_letter;
    rule.state_lag += variation.state_lag;
  }
  for (Definition& equation : rule.equations) {
    equation.formula = expand_root(equation.formula, inside);
  }

  const bool decouples =
      optimizer.decouples_decay || (rule.convention != nullptr && rule.convention->decouples_decay);
  rule.decoupled_decay = decouples && optimizer.direction == Direction::Gradient &&
                         (is_given("weight_decay") || rule.default_of("weight_decay"));
  if (rule.decoupled_decay) {
    Expr& update = rule.equations.back().formula;
    update = formula::combine(formula::Kind::Subtract,
                              {update, formula_of("learning_rate*weight_decay*theta")});
  }
  return rule;
}

}  // namespace gradstep::catalog
