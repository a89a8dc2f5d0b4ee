// Grouping an optimizer's conventions by the equations that they come to.
#include "explain/forms.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/grouped.hpp"
#include "formula/print.hpp"
#include "plan/update/rule.hpp"

namespace gradstep::explain {

bool is_worth_stating(const catalog::Rule& rule, const formula::Definition& usual) {
  return usual.formula->kind == formula::Kind::Number && usual.formula->text != "0" &&
         plan::reads(rule, usual.name.text);
}

std::vector<std::string> in_formulas(const catalog::Rule& rule) {
  std::vector<std::string> texts;
  for (const auto* definitions : {&rule.equations, &rule.defaults}) {
    for (const formula::Definition& each : *definitions) {
      if (definitions == &rule.defaults && !is_worth_stating(rule, each)) continue;
      texts.push_back(fmt::format("{} = {}", each.name.text, formula::print(each.formula)));
    }
  }
  return texts;
}

catalog::Rule rule_in_force(const problem::Optimizer& optimizer) {
  catalog::Rule rule = plan::rule_of(optimizer);
  std::erase_if(rule.defaults, [&](const formula::Definition& usual) {
    const std::string& name = usual.name.text;
    return problem::find(optimizer.settings, name) != nullptr ||
           (name == "learning_rate" && !optimizer.learning_rate.empty()) ||
           std::ranges::any_of(optimizer.state,
                               [&](auto& state) { return state.name.text == name; });
  });
  return rule;
}

std::vector<Form> merged(const std::vector<Form>& forms, bool by_letter) {
  using Written = std::pair<std::vector<std::string>, const Form*>;
  std::vector<Written> written;
  written.reserve(forms.size());
  for (const Form& form : forms) written.emplace_back(in_formulas(form.rule), &form);
  const auto are_alike = [by_letter](const Written& a, const Written& b) {
    return a.first == b.first &&
           (!by_letter || a.second->rule.velocity_letter == b.second->rule.velocity_letter);
  };
  std::vector<Form> distinct;
  for (const std::vector<Written>& group : grouped(written, are_alike)) {
    std::vector<std::string>& names =
        distinct.emplace_back(Form{group[0].second->rule}).conventions;
    for (const Written& each : group)
      std::ranges::copy(each.second->conventions, std::back_inserter(names));
  }
  return distinct;
}

std::vector<Form> other_forms(const problem::Optimizer& optimizer,
                              catalog::Rule (*rule_of)(const problem::Optimizer&)) {
  std::vector<Form> forms = {{rule_of(optimizer)}};
  problem::Optimizer other = optimizer;
  for (const catalog::Convention* convention : conventions_of(*forms[0].rule.optimizer)) {
    other.convention = {std::string(convention->name)};
    try {
      forms.push_back({rule_of(other), {other.convention.text}});
    } catch (const Error&) {
      continue;
    }
  }
  forms = merged(forms);
  forms.erase(forms.begin());
  return forms;
}

}  // namespace gradstep::explain
