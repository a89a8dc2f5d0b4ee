// The `optimizer` section. Which names and settings exist is for the plan to say.
#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formula/search.hpp"
#include "problem/fields.hpp"
#include "problem/limits.hpp"
#include "problem/sections.hpp"

namespace gradstep::problem {
namespace {

constexpr std::string_view optimizer_section = "\"optimizer\"";

PerParameter read_per_parameter(const Json& json, Numbers& numbers) {
  if (!json.is_object()) return {{{"", json.key.span}, read_value(json, json.key.text, numbers)}};
  if (json.items.empty()) throw wrong_type(json, "a value, or one for each parameter");
  return read_named_values(json, numbers);
}

std::vector<StartingState> read_state(const Json& json, Numbers& numbers) {
  std::vector<StartingState> state;
  NamedValues names;
  for (const Json& member : members_of(json, R"({"velocity": 0.8})")) {
    state.push_back({read_name(member.key), read_per_parameter(member, numbers)});
    names.push_back({state.back().name});
  }
  refuse_repeated_names(names);
  return state;
}

std::vector<formula::Definition> read_project(const Json& json) {
  if (!json.is_object()) return {{{"", json.key.span}, read_formula(json)}};
  std::vector<formula::Definition> project;
  NamedValues names;
  for (const Json& member : json.items) {
    project.push_back({read_name(member.key), read_formula(member)});
    names.push_back({project.back().name});
  }
  refuse_repeated_names(names);
  return project;
}

/// Whether an unknown key is misspelt or misplaced. Any other may be a setting of the optimizer,
/// which only the planner knows.
bool is_stray(const Json& member, const Optimizer& optimizer) {
  const std::string& key = member.key.text;
  const auto uses_key = [&](const formula::Definition& line) {
    return mentions(line.formula, key);
  };
  if (has_key(setting_keys(), key) || std::ranges::any_of(optimizer.rule, uses_key)) return false;
  if (key.find_first_of(" -") != std::string::npos || has_key(problem_keys, key)) return true;
  if (member.is_string() && !suggest_key(key, {"name"}).empty()) return true;
  if (decimal_in(member)) {
    return std::ranges::any_of(optimizer_keys,
                               [&](const Key& known) { return same_name(key, known.name); });
  }
  const bool may_be_value = member.is_string() || member.is_array();
  return !may_be_value || !did_you_mean(key, names_of(optimizer_keys)).empty();
}

void read_settings(const Json& json, Optimizer& optimizer, Numbers& numbers) {
  for (const Json& member : json.items) {
    if (has_key(optimizer_keys, member.key.text)) continue;
    if (is_stray(member, optimizer)) {
      std::vector<std::string> known = names_of(optimizer_keys);
      for (const Key& key : setting_keys()) known.emplace_back(key.name);
      Error error = unknown_key(member.key, optimizer_section, known);
      if (has_key(problem_keys, member.key.text)) error.hint = R"(it goes outside "optimizer")";
      throw Error(error);
    }
    optimizer.settings.push_back(read_named_value(member, numbers));
  }
  refuse_repeated_names(optimizer.settings);
}

}  // namespace

Optimizer read_optimizer(const Json& json, Numbers& numbers) {
  Optimizer optimizer{.span = json.span};
  if (json.is_string()) {
    optimizer.name = read_text(json);
    return optimizer;
  }
  members_of(json, R"({"name": "gd", "learning_rate": 0.1})");
  refuse_both(json, "name", "rule", "a rule replaces the built-in optimizer: keep one of them");
  if (const Json* rule = json.find("rule")) {
    if (rule->items.size() > max_rule_equations) {
      throw Error(fmt::format("a rule may have at most {} equations", max_rule_equations),
                  rule->span);
    }
    for (const Json& line : one_or_many(*rule))
      optimizer.rule.push_back(read_equation(read_text(line)));
  }
  read_settings(json, optimizer, numbers);
  if (const Json* name = json.find("name")) {
    optimizer.name = read_text(*name);
  } else if (optimizer.rule.empty()) {
    throw Error(R"("optimizer" needs a "name" or a "rule")", json.span,
                R"(for plain gradient descent, add "name": "gd")");
  }
  if (const Json* rate = json.find("learning_rate")) {
    optimizer.line_search = same_name(trim(rate->text), "line_search");
    if (!optimizer.line_search) optimizer.learning_rate = read_per_parameter(*rate, numbers);
  }
  if (const Json* each = json.find("convention")) optimizer.convention = read_text(*each);
  if (const Json* each = json.find("state")) optimizer.state = read_state(*each, numbers);
  if (const Json* each = json.find("shared_state"))
    optimizer.shared_state = read_name(read_text(*each));
  if (const Json* each = json.find("maximize")) optimizer.maximize = read_flag(*each);
  if (const Json* each = json.find("project")) optimizer.project = read_project(*each);
  return optimizer;
}

}  // namespace gradstep::problem
