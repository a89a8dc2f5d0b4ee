// Asks for an unknown, such as solve(yhat == 0.5, x). No run can give their answers, so planning
// only adds the values that they are about. src/unknowns reads those as formulas in the unknowns.
#pragma once

#include "catalog/searches.hpp"
#include "plan/planner.hpp"

namespace gradstep::plan {

/// A named value, or one entry of it, that is left open.
struct Unknown {
  EquationId equation = none;
  std::size_t entry = 0;
  formula::Expr formula;  ///< "w", or "W[1,2]".
};

/// One call of a catalog::Search.
struct Search {
  const catalog::Search* function = nullptr;
  /// What is studied. Of `solve`, the two sides of each equation in turn.
  std::vector<Question> operands;
  std::vector<Unknown> unknowns;
  Shape point_shape;  ///< Of all the unknowns together.
  /// The arguments after the unknowns: a range, a point, an order.
  std::vector<Question> arguments;
  int infinity = 0;  ///< 1 or -1 for a limit at inf or -inf.
  /// For a rate: each parameter's gradient in a step, and the point at which that is taken.
  std::vector<NodeId> gradients;
  std::vector<NodeId> gradient_points;
  /// Stands for the result in the formula round the call.
  NodeId result = none;

  bool is(catalog::Search::Kind kind) const { return function->kind == kind; }
};

struct Searches {
  std::vector<Search> calls;
  /// The formula round the calls, unless the ask is one call, perhaps with `indices` after it.
  std::optional<Question> formula;
  std::vector<std::size_t> indices;
  /// The entries of `Structure::unknowns`.
  std::vector<Unknown> letters;
  /// Of a stand-in for a problem in letters, the entries of its letters if they have fixed sizes.
  std::vector<Unknown> stand_ins;
};

/// Whether a formula calls a catalog::Search.
bool has_search(const formula::Expr& formula, const problem::Structure& structure);

/// The question has `searches`, and its equation is only a placeholder. Throws Error.
Question read_searches(Planner& planner, const problem::Ask& ask);

/// Whether every ask is for an unknown.
bool has_only_searches(const Plan& plan);
/// Whether they are also all about the function of the parameters, so that no answer depends on
/// where those start or on how many steps are run.
bool ignores_start(const Plan& plan);

/// Whether a node's value depends on one of `Structure::unknowns`, which have no true value.
bool is_open(const Plan& plan, const problem::Structure& structure, NodeId value);

/// Returns the question, or throws Error if its value is open.
Question require_values(const Planner& planner, Question question);

}  // namespace gradstep::plan
