#include "check/rewriting.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formula/print.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::check {
namespace {

Ways if_rule_changes(const StatedProblem& stated, const std::function<void(catalog::Rule&)>& change,
                     std::string detail) {
  if (!stated.plan.rule) return {};
  catalog::Rule rule = *stated.plan.rule;
  change(rule);
  const auto text = [](const formula::Definition& line) { return formula::print(line.formula); };
  return only_if(!std::ranges::equal(rule.equations, stated.plan.rule->equations, {}, text, text),
                 {{{.rule = change}, std::move(detail)}});
}

}  // namespace

Ways only_if(bool condition, Ways ways) {
  return condition ? std::move(ways) : Ways{};
}

Ways operator+(Ways first, const Ways& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool has_equation(const StatedProblem& stated, const std::function<bool(const Equation&)>& holds) {
  return std::ranges::any_of(stated.plan.graph.equations, holds);
}

bool differentiates(const StatedProblem& stated) {
  return has_equation(stated, [](auto& e) { return e.role == Role::Gradient && !e.is_supplied; });
}

bool calls(const StatedProblem& stated, std::string_view functions) {
  const Graph& graph = stated.plan.graph;
  const std::vector<std::string_view> names = split(functions);
  for (NodeId id = 0; id < static_cast<NodeId>(graph.size()); ++id) {
    if (std::ranges::count(names, function_called(graph, id)) > 0) return true;
  }
  return false;
}

bool runs_optimizer(const StatedProblem& stated, std::string_view name) {
  const std::optional<catalog::Rule>& rule = stated.plan.rule;
  return rule && rule->is(name);
}

std::string_view function_called(const Graph& graph, NodeId id) {
  return graph.is_written(id, Kind::Call) ? graph.call_of(id).look->text : std::string_view();
}

bool is_own_activation(const problem::Structure& structure, const Graph& graph, NodeId id) {
  const problem::UserFunction* own = structure.own_function(function_called(graph, id));
  return own != nullptr && own->parameters.size() == 1;
}

bool is_activated(const problem::Structure& structure, const Graph& graph,
                  const Equation& equation) {
  return equation.role == Role::Forward &&
         (catalog::find_activation(function_called(graph, equation.definition)) != nullptr ||
          is_own_activation(structure, graph, equation.definition));
}

bool has_activation(const StatedProblem& stated, std::string_view built_in) {
  return calls(stated, built_in) || has_equation(stated, [&](const Equation& equation) {
           return equation.role == Role::Forward &&
                  is_own_activation(stated.structure, stated.plan.graph, equation.definition);
         });
}

const Equation* named_in(const Graph& graph, NodeId id) {
  while (graph[id].op == Op::View || graph[id].is(Primitive::Gather) ||
         graph.is_written(id, Kind::Index)) {
    id = graph[id].inputs[0];
  }
  return graph[id].op == Op::Reference ? &graph.equations[graph.equation_of(id)] : nullptr;
}

const Equation* parameter_behind(const Graph& graph, const Equation* value) {
  if (value == nullptr || value->role == Role::Parameter) return value;
  return value->role == Role::Lookahead ? &graph.equations[value->subject] : nullptr;
}

bool is_bias(const Graph& graph, const Equation* value) {
  if (value != nullptr && value->role != Role::Given) value = parameter_behind(graph, value);
  return value != nullptr &&
         (value->name.starts_with('b') || value->name == "w0" || value->name == "theta0");
}

bool has_bias_parameter(const StatedProblem& stated) {
  return has_equation(stated, [&](const Equation& e) {
    return e.role == Role::Parameter && is_bias(stated.plan.graph, &e);
  });
}

NodeId latest(const Graph& graph, std::string_view name) {
  const auto found = std::find_if(graph.equations.rbegin(), graph.equations.rend(),
                                  [&](const Equation& known) { return known.name == name; });
  return found == graph.equations.rend() ? none : found->reference;
}

NodeId filled_like(Graph& graph, NodeId value, NodeId like) {
  return graph.spread(plan::expanded(graph, value, graph[like].shape), graph[like].samples);
}

Ways rule_parts(const StatedProblem& stated, const std::function<Expr(const Expr&)>& change,
                std::string detail) {
  const auto edit = [change](catalog::Rule& rule) {
    for (formula::Definition& line : rule.equations) line.formula = changed(line.formula, change);
  };
  return if_rule_changes(stated, edit, std::move(detail));
}

Ways rule_equation(const StatedProblem& stated, std::string_view name,
                   const std::function<Expr(const Expr&)>& change, std::string detail) {
  const auto edit = [name, change](catalog::Rule& rule) {
    for (formula::Definition& line : rule.equations) {
      if (line.name.text == name) line.formula = change(line.formula);
    }
  };
  return if_rule_changes(stated, edit, std::move(detail));
}

plan::Edit nodes_of(Role first, Role last, std::function<NodeId(Graph&, NodeId)> replacement) {
  return {.definition = [first, last, replace = std::move(replacement)](PlanBuilder& builder,
                                                                        const Equation& equation) {
    if (equation.role < first || equation.role > last) return equation.definition;
    return builder.graph.rewritten(equation.definition,
                                   [&](NodeId id) { return replace(builder.graph, id); });
  }};
}

plan::Edit row_of(std::string_view function, void (*change)(catalog::Function&)) {
  return {.function = [=](catalog::Function& row) {
    if (row.name() == function) change(row);
  }};
}

}  // namespace gradstep::check
