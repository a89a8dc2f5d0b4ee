// Slips that leave out some of the paths by which a value reaches the loss.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "check/rewriting.hpp"
#include "formula/print.hpp"
#include "formula/search.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::check {
namespace {

using problem::Structure;

constexpr std::size_t most_paths_tried = 12;
constexpr std::size_t most_outputs_tried = 4;

/// Calls `change` on each use of a value, such as a or w[1], in the order in which it is written.
Expr with_uses_changed(const Expr& formula, const std::function<Expr(const Expr&)>& change) {
  if (formula::unindexed(formula)->kind == Kind::Name) return change(formula);
  std::vector<Expr> args;
  args.reserve(formula->args.size());
  for (const Expr& arg : formula->args) args.push_back(with_uses_changed(arg, change));
  return {formula->kind, formula->text, std::move(args), formula->span};
}

/// The same for the problem's own equations and its loss, where that is a formula. `change` also
/// gets the name of the value that makes the use.
void change_uses(Structure& structure, bool has_loss_formula,
                 const std::function<Expr(const Expr&, const std::string&)>& change) {
  const auto rewrite = [&](const Expr& formula, const std::string& user) {
    return with_uses_changed(formula, [&](const Expr& use) { return change(use, user); });
  };
  for (formula::Definition& line : structure.equations) {
    line.formula = rewrite(line.formula, line.name.text);
  }
  if (!has_loss_formula) return;
  const auto [name, loss] = formula::parse_definition(structure.loss.text);
  structure.loss.text =
      (name.text.empty() ? "" : name.text + " = ") + formula::print(rewrite(loss, "the loss"));
}

/// Stops the gradient at use number `chosen` of a value, or else at all its other uses.
plan::Edit stopping(const std::string& value, std::size_t chosen, bool stops_others,
                    bool has_loss_formula) {
  return {.structure = [=](Structure& structure) {
    std::size_t seen = 0;
    change_uses(structure, has_loss_formula, [&](const Expr& use, const std::string&) {
      const bool stops = formula::print(use) == value && (seen++ == chosen) != stops_others;
      return stops ? formula::call("stop_gradient", {use}) : use;
    });
  }};
}

/// For each value that is used several times and has a gradient: one use left out, or all but one.
Ways missed_uses(const StatedProblem& stated) {
  const bool has_loss_formula =
      !stated.structure.loss.text.empty() && stated.plan.landmarks.named_loss == nullptr;
  const auto has_gradient = [&](const std::string& name) {
    return has_equation(stated, [&](const Equation& equation) {
      return equation.role == Role::Gradient && equation.subject != none &&
             stated.plan.graph.equations[equation.subject].name == name;
    });
  };
  std::map<std::string, std::vector<std::string>> users;
  std::map<std::string, std::string> whole_values;
  Structure copy = stated.structure;
  change_uses(copy, has_loss_formula, [&](const Expr& use, const std::string& user) {
    users[formula::print(use)].push_back(user);
    whole_values[formula::print(use)] = formula::unindexed(use)->text;
    return use;
  });
  Ways ways;
  for (const auto& [value, names] : users) {
    if (ways.size() >= most_paths_tried) break;
    if (names.size() < 2 || !has_gradient(whole_values[value])) continue;
    for (std::size_t i = 0; i < names.size() && ways.size() < most_paths_tried; ++i) {
      const std::string use = fmt::format(
          "{} of {} in {}", std::ranges::count(names, names[i]) > 1 ? "One use" : "The use", value,
          names[i]);
      ways.push_back({stopping(value, i, false, has_loss_formula), use + " is missing."});
      if (names.size() == 2) continue;
      ways.push_back({stopping(value, i, true, has_loss_formula), use + " is all that counted."});
    }
  }
  return ways;
}

/// Whether a link passes the gradient from a layer's units back to the values before them.
bool passes_through_layer(const Graph& graph, const plan::Link& link) {
  return graph[link.node].is(Primitive::MatMul) && graph.size(link.node) > 1 &&
         parameter_behind(graph, named_in(graph, link.factor)) != nullptr;
}

Way only_through_unit(std::size_t unit) {
  const auto keep_one = [unit](PlanBuilder& builder, plan::Link& link) {
    Graph& graph = builder.graph;
    if (!passes_through_layer(graph, link) || graph.size(link.node) <= unit) return;
    std::vector<number::Real> mask(graph.size(link.node));
    mask[unit] = number::Real(1);
    link.upstream = graph.elementwise(Operation::Multiply, link.upstream,
                                      graph.literal(graph[link.node].shape, mask));
  };
  return {{.link = keep_one},
          fmt::format("A hidden unit feeds every unit of the next layer, but only unit {} counted.",
                      unit + 1)};
}

Way only_through_unit_in_line() {
  const auto keep_diagonal = [](PlanBuilder& builder, plan::Link& link) {
    Graph& graph = builder.graph;
    if (!passes_through_layer(graph, link)) return;
    const number::Shape& shape = graph[link.factor].shape;
    if (shape.size() != 2 || shape[0] != shape[1]) return;
    link.factor =
        graph.elementwise(Operation::Multiply, link.factor, plan::identity_matrix(graph, shape[0]));
  };
  return {{.link = keep_diagonal},
          "A hidden unit feeds every unit of the next layer, but only the one in line counted."};
}

Ways missed_units(const StatedProblem& stated) {
  const Graph& graph = stated.plan.graph;
  std::size_t units = 0;
  for (NodeId id = 0; id < static_cast<NodeId>(graph.size()); ++id) {
    const Node& node = graph[id];
    if (!node.is(Primitive::MatMul) || node.owner == none ||
        graph.equations[node.owner].role != Role::Forward) {
      continue;
    }
    const auto is_hidden = [&](NodeId input) {
      const Equation* named = named_in(graph, input);
      return named != nullptr && named->role == Role::Forward;
    };
    if (std::ranges::any_of(node.inputs, is_hidden)) units = std::max(units, node.size());
  }
  if (units < 2) return {};
  Ways ways;
  for (std::size_t unit = 0; unit < std::min(units, most_outputs_tried); ++unit) {
    ways.push_back(only_through_unit(unit));
  }
  ways.push_back(only_through_unit_in_line());
  return ways;
}

/// Takes each output of a softmax to depend on its own score alone: the Jacobian's diagonal.
Ways missed_softmax_outputs(const StatedProblem& stated) {
  const auto diagonal = [](PlanBuilder& builder, const Equation& equation) {
    Graph& graph = builder.graph;
    const Node& error = graph[equation.definition];
    if (equation.role != Role::Gradient || equation.via == none || !error.is(Operation::Subtract) ||
        function_called(graph, graph.equations[equation.via].definition) != "softmax") {
      return equation.definition;
    }
    // With cross-entropy, yhat - y becomes y*(yhat - 1).
    return graph.elementwise(
        Operation::Multiply, error.inputs[1],
        graph.elementwise(Operation::Subtract, error.inputs[0], graph.literal(1)));
  };
  plan::Edit edit = row_of("softmax", [](catalog::Function& row) { row.adjoint = "g*a*(1 - a)"; });
  edit.definition = diagonal;
  return only_if(calls(stated, "softmax"),
                 {{edit, "Each score changes every output of a softmax, not just its own."}});
}

Ways missed_path(const StatedProblem& stated) {
  if (!differentiates(stated)) return {};
  return missed_units(stated) + missed_uses(stated) + missed_softmax_outputs(stated);
}

/// The 3 of "h3", or an empty text.
std::string_view time_of(std::string_view name) {
  return name.substr(name.find_last_not_of("0123456789") + 1);
}

/// Whether a parameter is used at two times, which tells a recurrence from numbered layers.
bool is_recurrent(const Graph& graph) {
  std::map<plan::EquationId, std::string_view> times;
  for (const Equation& user : graph.equations) {
    if (user.role != Role::Forward || time_of(user.name).empty()) continue;
    for (const plan::EquationId used : user.uses) {
      const bool is_weight = parameter_behind(graph, &graph.equations[used]) != nullptr;
      if (is_weight &&
          times.try_emplace(used, time_of(user.name)).first->second != time_of(user.name)) {
        return true;
      }
    }
  }
  return false;
}

Ways truncated_bptt(const StatedProblem& stated) {
  const auto cut = [](Structure& structure) {
    std::vector<std::string> computed;
    for (formula::Definition& line : structure.equations) {
      const std::string_view now = time_of(line.name.text);
      if (now.empty()) continue;
      line.formula = changed(line.formula, [&](const Expr& part) {
        const bool is_earlier = part->kind == Kind::Name && time_of(part->text) != now &&
                                std::ranges::count(computed, part->text) > 0;
        return is_earlier ? formula::call("stop_gradient", {part}) : part;
      });
      computed.push_back(line.name.text);
    }
  };
  return only_if(differentiates(stated) && is_recurrent(stated.plan.graph), {{{.structure = cut}}});
}

constexpr Slip path_table[] = {
    {"truncated-bptt", 73,
     "The gradient was not passed back through the earlier time steps, which use the same weights.",
     "Does the previous state depend on this weight too?", truncated_bptt},
    {"missed-path", 61,
     "A value reaches the result by several paths, and their gradients add up. Not all were added.",
     "In how many places is this value used?", missed_path},
};

}  // namespace

std::span<const Slip> path_slips() {
  return path_table;
}

}  // namespace gradstep::check
