// Picks a problem's rule, and refuses the settings and state that its equations never read.
#include "plan/update/rule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "formula/search.hpp"
#include "problem/fields.hpp"

namespace gradstep::plan {
namespace {

using catalog::Rule;

std::string title_of(const Rule& rule) {
  return rule.optimizer != nullptr ? std::string(rule.optimizer->name) : "the rule";
}

void collect_names(const formula::Expr& formula, std::vector<std::string>& names) {
  if (formula->kind == formula::Kind::Name && std::ranges::count(names, formula->text) == 0) {
    names.push_back(formula->text);
  }
  for (const formula::Expr& arg : formula->args) collect_names(arg, names);
}

std::vector<std::string> settings_of(const Rule& rule) {
  std::vector<std::string> names;
  for (const formula::Definition& equation : rule.equations) collect_names(equation.formula, names);
  std::erase_if(names, [&](const std::string& name) {
    const bool is_of_model =
        rule.optimizer != nullptr && (name == "y" || name == "z" || name == "yhat");
    return sets(rule, name) || name == "g" || name == "t" || is_of_model;
  });
  if (rule.direction() == catalog::Direction::Gradient) {
    for (const char* name : {"weight_decay", "clip_norm", "clip_value"}) {
      if (!reads(rule, name)) names.emplace_back(name);
    }
  }
  return names;
}

void refuse_unread(const Rule& rule, const Text& name, const char* kind,
                   const std::vector<std::string>& known) {
  if (std::ranges::count(known, name.text) > 0) return;
  std::string hint = problem::suggest_key(name.text, known);
  if (rule.is("gd") && lists("momentum beta velocity", name.text)) {
    hint = R"(for descent with momentum, write "name": "momentum" and "beta")";
  }
  if (sets(rule, name.text) && std::ranges::count(state_of(rule), name.text) > 0) {
    hint = fmt::format(R"(a starting value goes in "state": {{"{}": ...}})", name.text);
  }
  if (hint.empty()) {
    hint = known.empty() ? "remove it" : fmt::format("it reads {}", list_words(known));
  }
  throw Error(fmt::format("{} has no {} \"{}\"", title_of(rule), kind, name.text), name.span, hint);
}

}  // namespace

bool reads(const Rule& rule, std::string_view name) {
  return std::ranges::any_of(
      rule.equations, [&](const auto& equation) { return mentions(equation.formula, name); });
}

bool sets(const Rule& rule, std::string_view name) {
  return std::ranges::any_of(rule.equations,
                             [&](const auto& equation) { return equation.name.text == name; });
}

std::vector<std::string> state_of(const Rule& rule) {
  std::vector<std::string> state;
  std::vector<std::string> read;
  std::vector<std::string> settled = {"theta", "g"};
  for (const auto& [name, formula] : rule.equations) {
    collect_names(formula, read);
    if (std::ranges::count(settled, name.text) > 0) continue;
    if (std::ranges::count(read, name.text) > 0) state.push_back(name.text);
    settled.push_back(name.text);
  }
  return state;
}

Rule rule_of(const problem::Optimizer& optimizer) {
  Rule rule{.equations = optimizer.rule};
  if (optimizer.rule.empty()) {
    std::vector<std::string> given;
    for (const auto& setting : optimizer.settings) given.push_back(setting.name.text);
    for (const auto& state : optimizer.state) given.push_back(state.name.text);
    rule = catalog::rule_for(catalog::optimizer_named(optimizer.name), optimizer.convention, given);
  } else if (!sets(rule, "theta")) {
    throw Error("the rule never sets theta", optimizer.rule.back().name.span,
                "end it with an equation such as \"theta = theta - learning_rate*g\"");
  } else if (!optimizer.convention.text.empty()) {
    throw Error("a rule of your own has no convention", optimizer.convention.span, "remove it");
  }
  rule.decoupled_decay = reads(rule, "weight_decay");

  const std::vector<std::string> settings = settings_of(rule);
  for (const auto& setting : optimizer.settings)
    refuse_unread(rule, setting.name, "setting", settings);
  if (!optimizer.learning_rate.empty()) {
    refuse_unread(rule, {"learning_rate", optimizer.learning_rate[0].value.span}, "setting",
                  settings);
  }
  const std::vector<std::string> state = state_of(rule);
  for (const auto& given : optimizer.state) refuse_unread(rule, given.name, "state", state);
  return rule;
}

}  // namespace gradstep::plan
