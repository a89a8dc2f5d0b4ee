// Slips in the optimizer's rule.
#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "check/rewriting.hpp"
#include "explain/forms.hpp"
#include "formula/print.hpp"
#include "plan/update/rule.hpp"

namespace gradstep::check {
namespace {

using problem::Structure;

bool is_name(const Expr& part, std::string_view names) {
  return part->kind == Kind::Name && lists(names, part->text);
}

/// "theta - a + b" as "theta + a - b".
Expr reversed(const Expr& move) {
  if (move->kind != Kind::Add && move->kind != Kind::Subtract) return move;
  return formula::combine(move->kind == Kind::Add ? Kind::Subtract : Kind::Add,
                          {reversed(move[0]), move[1]});
}

Ways wrong_direction(const StatedProblem& stated) {
  return rule_equation(stated, "theta", reversed);
}

Ways no_learning_rate(const StatedProblem& stated) {
  const auto drop = [](const Expr& part) {
    return part->kind == Kind::Multiply && is_name(part[0], "learning_rate") ? part[1] : part;
  };
  return rule_parts(stated, drop);
}

Ways no_lookahead(const StatedProblem& stated) {
  const Ways stays =
      rule_equation(stated, "lookahead", [](auto&) { return formula::name("theta"); });
  const auto plain = [](Structure& structure) { structure.optimizer->name.text = "momentum"; };
  return stays + only_if(stays.empty() && runs_optimizer(stated, "nesterov"),
                         {{{.structure = plain}, "That is plain momentum."}});
}

Ways lookahead_sign(const StatedProblem& stated) {
  return rule_equation(stated, "lookahead", reversed);
}

Ways update_from_lookahead(const StatedProblem& stated) {
  if (!stated.plan.rule || !plan::sets(*stated.plan.rule, "lookahead")) return {};
  return rule_equation(stated, "theta", [](const Expr& update) {
    return changed(update, [](const Expr& part) {
      return is_name(part, "theta") ? formula::name("lookahead") : part;
    });
  });
}

Ways other_convention(const StatedProblem& stated) {
  const std::optional<catalog::Rule>& rule = stated.plan.rule;
  if (!rule || rule->optimizer == nullptr) return {};
  Ways ways;
  for (const explain::Form& form :
       explain::other_forms(*stated.structure.optimizer, plan::rule_of)) {
    const auto adopt = [name = form.conventions[0]](Structure& s) {
      s.optimizer->convention = {name};
    };
    const std::string ours = rule->convention != nullptr
                                 ? fmt::format("; the problem uses {}", rule->convention->name)
                                 : "";
    ways.push_back(
        {{.structure = adopt},
         fmt::format("It is the convention {}{}.", list_words(form.conventions, "or"), ours)});
  }
  return ways;
}

/// Whether this is 1 - beta^t, or its root.
bool is_correction(const Expr& part) {
  if (part->kind == Kind::Call && part->text == "sqrt") return is_correction(part[0]);
  return part->kind == Kind::Subtract && part[1]->kind == Kind::Power && is_name(part[1][1], "t");
}

Ways no_bias_correction(const StatedProblem& stated) {
  return rule_parts(stated, [](const Expr& part) {
    const bool scales = part->kind == Kind::Divide || part->kind == Kind::Multiply;
    return scales && is_correction(part[1]) ? part[0] : part;
  });
}

Ways no_power_of_step(const StatedProblem& stated) {
  const auto first_power = [](const Expr& part) {
    return part->kind == Kind::Power && is_name(part[1], "t") ? part[0] : part;
  };
  return only_if(stated.plan.schedule.last > 1, rule_parts(stated, first_power));
}

Ways state_ignored(const StatedProblem& stated) {
  if (!stated.plan.rule || plan::state_of(*stated.plan.rule).empty()) return {};
  const auto forget = [](Graph& graph, NodeId id) {
    const bool is_state = graph[id].op == Op::Reference && named_in(graph, id)->role == Role::State;
    return is_state ? filled_like(graph, graph.literal(0), id) : id;
  };
  const bool is_given = !stated.structure.optimizer->state.empty();
  const bool runs_on = stated.plan.schedule.steps() > 1;
  return only_if(is_given || runs_on, {{nodes_of(Role::Lookahead, Role::Update, forget)}}) +
         only_if(is_given && runs_on,
                 {{{.structure = [](Structure& s) { s.optimizer->state.clear(); }},
                   "The starting state that the problem gives was not used."}}) +
         only_if((is_given || runs_on) && plan::sets(*stated.plan.rule, "lookahead"),
                 {{nodes_of(Role::Rule, Role::Update, forget), "Only the look-ahead used it."}});
}

plan::Edit keeping_parameters(bool only_biases) {
  return {.definition = [only_biases](PlanBuilder& builder, const Equation& equation) {
    const Graph& graph = builder.graph;
    const bool stays = equation.role == Role::Update && equation.symbol == "theta" &&
                       (!only_biases || is_bias(graph, &graph.equations[equation.subject]));
    return stays ? graph.equations[equation.subject].reference : equation.definition;
  }};
}

Ways not_updated(const StatedProblem& stated) {
  return only_if(stated.plan.rule.has_value(), {{keeping_parameters(false)}});
}

Ways bias_not_updated(const StatedProblem& stated) {
  return only_if(
      stated.plan.rule && stated.plan.parameters.size() > 1 && has_bias_parameter(stated),
      {{keeping_parameters(true)}});
}

Ways swapped_decay(const StatedProblem& stated) {
  return rule_parts(stated, [](const Expr& part) {
    // decay*old + (1 - decay)*new
    if (part->kind != Kind::Add || part[0]->kind != Kind::Multiply ||
        part[1]->kind != Kind::Multiply ||
        formula::print(part[1][0]) != "1 - " + formula::print(part[0][0])) {
      return part;
    }
    return formula::combine(Kind::Add,
                            {formula::combine(Kind::Multiply, {part[1][0], part[0][1]}),
                             formula::combine(Kind::Multiply, {part[0][0], part[1][1]})});
  });
}

Ways no_square_root(const StatedProblem& stated) {
  return rule_parts(stated, [](const Expr& part) {
    return part->kind == Kind::Call && part->text == "sqrt" && !is_correction(part) ? part[0]
                                                                                    : part;
  });
}

Ways stale_state(const StatedProblem& stated) {
  const auto older = [](Graph& graph, NodeId id) {
    if (graph[id].op != Op::Reference || named_in(graph, id)->role != Role::Rule) return id;
    const auto before = std::ranges::find_if(graph.equations, [&](const Equation& known) {
      return known.role == Role::State && known.name == named_in(graph, id)->name;
    });
    return before == graph.equations.end() ? id : before->reference;
  };
  return only_if(stated.plan.rule && !stated.structure.optimizer->state.empty(),
                 {{nodes_of(Role::Update, Role::Update, older)}});
}

Ways no_clipping(const StatedProblem& stated) {
  const auto unclipped = [](PlanBuilder& builder, const Equation& equation) {
    if (equation.symbol != "clipped" && equation.symbol != "bounded") return equation.definition;
    return latest(builder.graph, "grad(" + builder.graph.equations[equation.subject].name + ")");
  };
  return only_if(has_equation(stated, [](auto& e) { return e.symbol == "clipped"; }) &&
                     !stated.structure.optimizer->maximize,
                 {{{.definition = unclipped}}});
}

Ways no_projection(const StatedProblem& stated) {
  return only_if(stated.plan.rule && !stated.structure.optimizer->project.empty(),
                 {{{.structure = [](Structure& s) { s.optimizer->project.clear(); }}}});
}

Ways winner_kept(const StatedProblem& stated) {
  const auto only_raised = [](const Expr& error) {
    return formula::call("max", {formula::numeral(0), error});
  };
  return only_if(runs_optimizer(stated, "perceptron") &&
                     stated.structure.model == problem::Structure::Model::Layers,
                 rule_equation(stated, "error", only_raised));
}

Ways hebb_on_error(const StatedProblem& stated) {
  return only_if(runs_optimizer(stated, "hebb"), rule_equation(stated, "activity", [](const Expr&) {
                   return formula::parse("y - yhat");
                 }));
}

constexpr Slip update_rows[] = {
    {"winner-kept", 70,
     "The true class's weights were raised, but those of the wrongly predicted class were not "
     "lowered.",
     "Which two rows does a mistake change?", winner_kept},
    {"hebb-on-error", 70,
     "The weights were moved by the error, as in the perceptron. Hebb's rule uses no error.",
     "What multiplies the input in Hebb's rule?", hebb_on_error},
    {"no-lookahead", 95,
     "The gradient was taken at the current parameters. Nesterov's method takes it at the "
     "look-ahead point.",
     "At which point does Nesterov's method take the gradient?", no_lookahead, true},
    {"lookahead-sign", 50, "The look-ahead went the opposite way to the step that is coming.",
     "Which way is the old velocity about to move the parameter?", lookahead_sign},
    {"update-from-lookahead", 52,
     "The step was taken from the look-ahead point. That point only serves for the gradient.",
     "From which value does the update start?", update_from_lookahead},
    {"other-convention", 80, "This follows another course's equations for the optimizer.",
     "Do your optimizer's equations match the problem's, term by term?", other_convention},
    {"wrong-direction", 90, "The step was taken in the opposite direction.",
     "Should the parameter move with its gradient or against it?", wrong_direction},
    {"no-learning-rate", 78, "The step was not multiplied by the learning rate.",
     "What sets the length of the step, besides the gradient?", no_learning_rate},
    {"no-bias-correction", 88, "The running means were not divided by 1 - beta^t.",
     "The running means start at 0. What makes up for that?", no_bias_correction},
    {"no-power-of-step", 54, "The correction used 1 - beta, which is right for step 1 alone.",
     "How does the correction depend on the step's number?", no_power_of_step},
    {"state-ignored", 79, "What the optimizer keeps from earlier steps was taken as 0.",
     "What does the optimizer remember from the step before?", state_ignored},
    {"stale-state", 35, "The update used the optimizer's old state, not the one just worked out.",
     "Which comes first: the new state or the new parameter?", stale_state},
    {"bias-not-updated", 68, "The bias was left as it was. It is a parameter, and moves too.",
     "Which of the model's numbers are parameters?", bias_not_updated, true},
    {"not-updated", 66, "The parameters were left at their starting values.",
     "Is this the value before the update, or after it?", not_updated, true},
    {"swapped-decay", 45,
     "The weights of the old value and the new in a running mean were swapped.",
     "Does the decay rate multiply the old value or the new one?", swapped_decay},
    {"no-square-root", 48, "The square root in the step's divisor was left out.",
     "The optimizer keeps squared gradients. What undoes the square?", no_square_root},
    {"no-clipping", 71, "The gradient was used without being clipped.",
     "Is the gradient within the problem's limit?", no_clipping},
    {"no-projection", 69, "The new value was not brought back into the allowed set.",
     "Does the new value keep to the problem's constraint?", no_projection},
};

}  // namespace

std::span<const Slip> update_slips() {
  return update_rows;
}

}  // namespace gradstep::check
