// What the rows of slips are written with: questions about a plan, and ways to build an edit.
#pragma once

#include <functional>

#include "check/slip.hpp"
#include "formula/changed.hpp"
#include "plan/builder.hpp"

namespace gradstep::check {

using formula::Expr;
using formula::Kind;
using plan::Equation;
using plan::Graph;
using plan::Node;
using plan::NodeId;
using plan::none;
using plan::Op;
using plan::Operation;
using plan::PlanBuilder;
using plan::Primitive;
using plan::Role;

/// `ways` if the condition holds, else none.
Ways only_if(bool condition, Ways ways);
Ways operator+(Ways first, const Ways& second);

bool has_equation(const StatedProblem& stated, const std::function<bool(const Equation&)>& holds);
/// Whether gradients are worked out by the chain rule.
bool differentiates(const StatedProblem& stated);
/// Whether the model or the loss calls one of these functions, which are parted by spaces.
bool calls(const StatedProblem& stated, std::string_view functions);
bool runs_optimizer(const StatedProblem& stated, std::string_view name);

/// The name of the function that a node calls, or an empty one.
std::string_view function_called(const Graph& graph, NodeId id);
/// Whether a node calls a function of one argument that the problem defines.
bool is_own_activation(const problem::Structure& structure, const Graph& graph, NodeId id);
/// Whether an equation of the model applies an activation, built in or the problem's own.
bool is_activated(const problem::Structure& structure, const Graph& graph,
                  const Equation& equation);
/// Whether the model calls one of these built-in activations, or one of its own.
bool has_activation(const StatedProblem& stated, std::string_view built_in);
/// The named value that a node holds, perhaps repeated, indexed or transposed; else null.
const Equation* named_in(const Graph& graph, NodeId id);
/// The parameter that a value is or looks ahead from; else null.
const Equation* parameter_behind(const Graph& graph, const Equation* value);
/// Whether this is a parameter or a given with a bias's name: b, b1, bf, bias, w0.
bool is_bias(const Graph& graph, const Equation* value);
bool has_bias_parameter(const StatedProblem& stated);
/// The value of this name that was defined last, or none.
NodeId latest(const Graph& graph, std::string_view name);
/// `value` for each entry and sample of `like`.
NodeId filled_like(Graph& graph, NodeId value, NodeId like);

/// Changes each part of the optimizer's equations. No way if that leaves them as they are.
Ways rule_parts(const StatedProblem& stated, const std::function<Expr(const Expr&)>& change,
                std::string detail = {});
/// The same for the whole formula of the equations of one name.
Ways rule_equation(const StatedProblem& stated, std::string_view name,
                   const std::function<Expr(const Expr&)>& change, std::string detail = {});

/// Replaces nodes inside the equations whose role is from `first` to `last`.
plan::Edit nodes_of(Role first, Role last, std::function<NodeId(Graph&, NodeId)> replacement);
/// Changes the row of one function.
plan::Edit row_of(std::string_view function, void (*change)(catalog::Function&));

}  // namespace gradstep::check
