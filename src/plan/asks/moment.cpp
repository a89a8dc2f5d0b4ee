#include "plan/asks/moment.hpp"

#include <fmt/format.h>

#include <set>

namespace gradstep::plan {
namespace {

using formula::Expr;
using formula::Kind;

/// When a value exists: between steps, whenever the model is evaluated, or only during a step.
/// A formula exists only when all its parts do, so it has the latest of these among them.
enum class Lifetime { Fixed, Model, During };

Lifetime lifetime_of_name(const std::string& name, const AskNames& names) {
  if (const NodeId value = names.step.find(name); value != none) {
    const Role role = names.graph.equations[names.graph.equation_of(value)].role;
    return role <= Role::Scaling ? Lifetime::Fixed : Lifetime::Model;
  }
  if (name == "learning_rate") return Lifetime::During;
  for (const Equation& line : names.graph.equations) {
    if (line.name != name || !AskNames::is_line(line) || line.role == Role::Classification)
      continue;
    return line.role > Role::Loss ? Lifetime::During : Lifetime::Model;
  }
  const bool is_of_model = names.is_loss(name) || name == "sample_loss" || name == "prediction";
  return is_of_model ? Lifetime::Model : Lifetime::Fixed;
}

/// The names inside the problem's own functions count too, apart from their arguments.
Lifetime lifetime_of(const Expr& ask, const AskNames& names) {
  Lifetime lifetime = Lifetime::Fixed;
  std::set<const problem::UserFunction*> opened;
  std::vector<std::pair<Expr, const problem::UserFunction*>> pending = {{ask, nullptr}};
  while (!pending.empty()) {
    const auto [expr, inside] = pending.back();
    pending.pop_back();
    for (const Expr& arg : expr->args) pending.emplace_back(arg, inside);
    const std::string& name = expr->text;
    const bool is_argument = inside != nullptr && std::ranges::count(inside->parameters, name) > 0;
    if (expr->kind == Kind::Name && !is_argument) {
      lifetime = std::max(lifetime, lifetime_of_name(name, names));
    }
    if (expr->kind != Kind::Call) continue;
    if (const problem::UserFunction* own = names.structure.own_function(name)) {
      if (opened.insert(own).second) pending.emplace_back(own->body, own);
    } else if (AskNames::differentiates(name) || names.is_optimizer_value(name)) {
      return Lifetime::During;
    }
  }
  return lifetime;
}

void require_step_is_run(const problem::Ask& ask, bool after, const Schedule& schedule) {
  const std::int64_t earliest = schedule.start + (after ? 0 : 1);
  const bool no_multiple = ask.every > 0 && schedule.last / ask.every * ask.every < earliest;
  const bool is_outside = ask.step && (*ask.step < earliest || *ask.step > schedule.last);
  if (!no_multiple && !is_outside) return;
  const std::string steps =
      schedule.steps() == 1
          ? fmt::format("only step {} is run", schedule.last)
          : fmt::format("only steps {} to {} are run", schedule.start + 1, schedule.last);
  throw Error(
      fmt::format("step {} is asked for, but {}", ask.step.value_or(ask.every), steps),
      ask.typed.span,
      fmt::format(R"("steps" sets how many to run, and "after {}" is the start)", schedule.start));
}

}  // namespace

Moment moment_of(const problem::Ask& ask, const Expr& standard, const AskNames& names,
                 const Schedule& schedule) {
  bool after = ask.ending == problem::Ask::Ending::After;
  if (ask.ending == problem::Ask::Ending::None) {
    const Lifetime lifetime = lifetime_of(standard, names);
    const bool runs_on = schedule.steps() > 1 || schedule.may_stop_sooner;
    after = lifetime == Lifetime::Fixed || (lifetime == Lifetime::Model && runs_on);
  }
  require_step_is_run(ask, after, schedule);
  // Without an optimizer there is one pass, and "after" it nothing has changed.
  if (names.update == nullptr && schedule.batches() == 1 && ask.every == 0) return {};
  return {after, ask.step.value_or(Moment::at_the_end), ask.every};
}

}  // namespace gradstep::plan
