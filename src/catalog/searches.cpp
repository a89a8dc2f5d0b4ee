#include "catalog/searches.hpp"

namespace gradstep::catalog {
namespace {

using SearchKind = Search::Kind;

constexpr Search search_rows[] = {
    {SearchKind::Solve, "solve(p == r, q)", "23", "The equation",
     "every q at which p equals r; a third argument [a, b] is a range to search"},
    {SearchKind::Minimizer, "minimizer(p, q)", "023", "The minimum", "the q at which p is least"},
    {SearchKind::Maximizer, "maximizer(p, q)", "023", "The maximum",
     "the q at which p is greatest"},
    {SearchKind::LeastValue, "least_value(p, q)", "023", "The least value",
     "the least that p is for any q"},
    {SearchKind::StationaryPoints, "stationary_points(p, q)", "023", "Stationary points",
     "where the gradient is 0, a row for each"},
    {SearchKind::LocalMinima, "local_minima(p, q)", "023", "Local minima",
     "the stationary points that are minima"},
    {SearchKind::LocalMaxima, "local_maxima(p, q)", "023", "Local maxima",
     "the stationary points that are maxima"},
    {SearchKind::SaddlePoints, "saddle_points(p, q)", "023", "Saddle points",
     "the stationary points that are neither"},
    {SearchKind::Convex, "convex(p, q)", "02", "Convexity", "1 if p is convex in q, and 0 if not"},
    {SearchKind::Eigenvalues, "eigenvalues(A)", "01", "Eigenvalues",
     "in increasing order; by default of the Hessian"},
    {SearchKind::ConditionNumber, "condition_number(A)", "01", "The condition number",
     "of a symmetric matrix; by default of the Hessian"},
    {SearchKind::LargestRate, "largest_rate()", "0", "The largest learning rate",
     "the bound below which the optimizer converges on a quadratic loss"},
    {SearchKind::BestRate, "best_rate()", "0", "The best learning rate",
     "the rate at which it converges fastest"},
    {SearchKind::Taylor, "taylor(p, q, point, order)", "4", "The Taylor polynomial",
     "the polynomial of that order about that point"},
    {SearchKind::DecisionBoundary, "decision_boundary()", "0", "The decision boundary",
     "of a neuron: the input at which z = 0, or the slope and intercept of that line"},
    {SearchKind::Joints, "joints(p, x)", "02", "The joints",
     "the inputs at which a function of straight pieces bends; by default of yhat"},
    {SearchKind::Limit, "limit(p, x, a)", "3", "The limit",
     "as x goes to a, which may be inf or -inf"},
};

}  // namespace

std::span<const Search> searches() {
  return search_rows;
}

const Search* find_search(std::string_view name) {
  for (const Search& row : search_rows) {
    if (row.name() == name) return &row;
  }
  return nullptr;
}

}  // namespace gradstep::catalog
