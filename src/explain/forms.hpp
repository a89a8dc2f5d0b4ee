// The different sets of equations that an optimizer's conventions come to.
#pragma once

#include <string>
#include <vector>

#include "catalog/optimizers.hpp"
#include "problem/problem.hpp"

namespace gradstep::explain {

/// A rule's equations and defaults as "name = formula" texts.
std::vector<std::string> in_formulas(const catalog::Rule& rule);

/// Whether a default tells a reader anything: state that starts at 0 does not.
bool is_worth_stating(const catalog::Rule& rule, const formula::Definition& usual);

/// The optimizer's rule, with only the defaults that the problem leaves to it.
catalog::Rule rule_in_force(const problem::Optimizer& optimizer);

struct Form {
  catalog::Rule rule;  ///< Under the first of the conventions.
  std::vector<std::string> conventions;
};

/// Puts together those with the same `in_formulas`, and with `by_letter` the same letters too.
std::vector<Form> merged(const std::vector<Form>& forms, bool by_letter = false);

/// The forms, other than its own, that a problem's named optimizer could take. A convention that
/// does not read the problem's settings is left out.
std::vector<Form> other_forms(const problem::Optimizer& optimizer,
                              catalog::Rule (*rule_of)(const problem::Optimizer&));

}  // namespace gradstep::explain
