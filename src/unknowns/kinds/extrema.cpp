// Stationary points, minima and convexity in several unknowns: quadratics in any number of them,
// and polynomials in two.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "unknowns/kinds/classes.hpp"
#include "unknowns/math/plane.hpp"

namespace gradstep::unknowns {
namespace {

using formula::Expr;

Tensor worked_gradient(Task& task, const Polynomial& function) {
  task.working.stage("Set the gradient to zero");
  task.working.show(task.subject(), {task.term(function)});
  Tensor gradient;
  for (VariableId id = 0; id < task.count(); ++id) {
    gradient.push_back(task.variables.derivative(function, id));
    task.working.show(partial(task.subject(), task.symbol(id)), {task.term(gradient.back())});
  }
  return gradient;
}

Real value_at_point(Task& task, const Polynomial& p, const std::vector<Real>& point) {
  Replacements values;
  for (VariableId id = 0; id < point.size(); ++id) values[id] = point[id];
  return task.variables.replaced(p, std::move(values)).coefficient();
}

/// By the sign that the function's change has all round the point, which is 0 if it has both.
PointClass class_by(int sign) {
  return sign == 0 ? PointClass::Saddle : sign > 0 ? PointClass::Minimum : PointClass::Maximum;
}

/// For a point at which the Hessian is singular.
PointClass class_by_higher_terms(Task& task, const Polynomial& function,
                                 const std::vector<Real>& at) {
  Variables steps;
  const Polynomial h = steps.add_letter(formula::name("h")),
                   k = steps.add_letter(formula::name("k"));
  Polynomial change;
  const Polynomial moved = steps.replaced(function, {{0, h + at[0]}, {1, k + at[1]}});
  for (const auto& [monomial, factor] : moved.terms()) {
    if (monomial.size() > 1 && sign_of(factor) != 0) change.add(monomial, factor);
  }
  const int sign = sign_near_origin(change);
  task.working.say({"At ", task.working.numbers(at).expr,
                    " the determinant is 0, which decides nothing. A step of ",
                    formula::combine(formula::Kind::List, {steps[0].letter, steps[1].letter}),
                    " from there adds ", task.working.term(steps, change).expr,
                    ", which for small steps ",
                    sign == 0  ? "takes both signs."
                    : sign > 0 ? "is positive."
                               : "is negative."});
  return class_by(sign);
}

/// A quadratic with other letters in it has one stationary point, whose class may depend on them.
Finding quadratic_in_letters(Task& task, const Polynomial& function) {
  const bool is_point = task.is(SearchKind::Minimizer) || task.is(SearchKind::Maximizer) ||
                        task.is(SearchKind::StationaryPoints);
  if (!is_point || !task.has_degree_at_most(function, 2) || !task.arguments.empty())
    task.require_numbers();
  const Tensor gradient = worked_gradient(task, function);
  Finding finding = linear_in_letters(task, gradient);
  if (task.is(SearchKind::StationaryPoints)) return finding;
  // Sylvester's criterion: a matrix is positive definite if its leading minors are all positive.
  std::vector<Expr> conditions;
  for (std::size_t size = 1; size <= task.count(); ++size) {
    PolynomialMatrix corner(size);
    for (std::size_t i = 0; i < size * size; ++i) {
      corner[i / size].push_back(Real(direction_of(task)) *
                                 task.variables.derivative(gradient[i / size], i % size));
    }
    const Polynomial minor = determinant(corner);
    if (minor.is_constant() && sign_of(minor.coefficient()) <= 0) return best_points(task, {}, {});
    if (minor.is_constant()) continue;
    const Real scale = Real(1) / apply(Operation::Abs, minor.terms().begin()->second);
    conditions.push_back(
        equation_of(task.working.symbols(task.formula(scale * minor)), formula::numeral(0), ">"));
  }
  finding.remark.clear();
  for (const Expr& condition : conditions) {
    finding.remark.emplace_back(finding.remark.empty() ? "where " : " and ");
    finding.remark.emplace_back(condition);
  }
  document::Prose sentence = {
      direction_of(task) > 0
          ? "This is the minimum, since the curvature is positive in every direction"
          : "This is the maximum, since the curvature is negative in every direction",
      conditions.empty() ? "" : " "};
  sentence.insert(sentence.end(), finding.remark.begin(), finding.remark.end());
  sentence.emplace_back(".");
  task.working.say(std::move(sentence));
  return finding;
}

LinearSolution flat_point_of_quadratic(Task& task, const Polynomial& function) {
  const Hushed repeated(task.working, "gradient " + task.key());
  const Tensor gradient = worked_gradient(task, function);
  task.working.stage("Solve", {"The gradient is linear, so it is 0 where these equations hold."});
  return worked_linear(task, gradient);
}

std::vector<StationaryPoint> points_in_plane(Task& task, const Polynomial& function) {
  if (task.count() != 2 || task.variables.has_calls(function)) {
    throw Error("in several unknowns, this needs a quadratic, or a polynomial in two", {},
                "for any other function no list of points could be proved complete");
  }
  Working& working = task.working;
  const Hushed repeated(working, "gradient " + task.key());
  const Tensor gradient = worked_gradient(task, function);
  const auto zeros = common_zeros(gradient[0], gradient[1], 0, 1);
  if (!zeros) {
    throw Error("the two derivatives share a factor, so the gradient may be 0 along a whole curve");
  }
  show_elimination(task, gradient, *zeros);
  if (zeros->empty()) return {};
  const Polynomial xx = task.variables.derivative(gradient[0], 0);
  const Polynomial xy = task.variables.derivative(gradient[0], 1);
  const Polynomial yy = task.variables.derivative(gradient[1], 1);
  const Expr hessian = formula::name("H");
  const Expr determinant_symbol = formula::call("det", {hessian});
  const auto list = [](const Expr& a, const Expr& b) {
    return formula::combine(formula::Kind::List, {a, b});
  };
  working.stage(
      "Class each point",
      {"A negative determinant of the Hessian means a saddle point. A positive one means a minimum "
       "if the first entry is positive, and a maximum if not."});
  working.show(hessian, {{list(list(task.term(xx).expr, task.term(xy).expr),
                               list(task.term(xy).expr, task.term(yy).expr)),
                          task.term(function).exact}});
  document::Table table{.header = {{task.symbol(0)},
                                   {task.symbol(1)},
                                   {task.subject()},
                                   {"first entry"},
                                   {determinant_symbol},
                                   {"kind"}}};
  std::vector<StationaryPoint> points;
  for (const std::vector<Real>& at : *zeros) {
    const Real first = value_at_point(task, xx, at),
               product = value_at_point(task, xx * yy - xy * xy, at);
    const PointClass kind = sign_of(product) == 0
                                ? class_by_higher_terms(task, function, at)
                                : class_by(sign_of(product) < 0 ? 0 : sign_of(first));
    points.push_back({at, kind});
    std::vector<document::Prose>& row = table.rows.emplace_back();
    for (const Real& cell : {at[0], at[1], value_at_point(task, function, at), first, product}) {
      row.push_back({working.number(cell).expr});
    }
    row.push_back({in_words(kind)});
  }
  working.add(std::move(table));
  return points;
}

/// Whether a polynomial in two unknowns grows without bound in all directions, which gives it a
/// minimum, or falls without bound in one. Nothing if neither can be shown.
std::optional<bool> grows_everywhere(const Polynomial& p) {
  // Far out the terms of highest degree decide.
  if (const std::optional<int> sign = sign_of_form(p, p.degree())) return sign > 0;
  if (sign_of(p.terms().begin()->second) < 0) return false;
  // a·v² + b·v + c with a number a > 0 is least at v = -b/2a, where it is c - b²/4a.
  for (const VariableId v : {0U, 1U}) {
    const std::vector<Polynomial> powers = p.in_powers_of(v);
    if (powers.size() != 3 || !powers[2].is_constant()) continue;
    const Real a = powers[2].coefficient();
    const Coefficients floor =
        coefficients_of(powers[0] - powers[1] * powers[1] * (Real(1) / (Real(4) * a)), 1 - v);
    if (sign_of(a) < 0) return false;
    if (floor.size() > 1) return floor.size() % 2 == 1 && sign_of(floor.back()) > 0;
  }
  return std::nullopt;
}

Finding optimum_in_plane(Task& task, const Polynomial& function) {
  const int direction = direction_of(task);
  const std::optional<bool> grows = task.count() == 2 && !task.variables.has_calls(function)
                                        ? grows_everywhere(Real(direction) * function)
                                        : std::nullopt;
  if (grows == false && !task.working.is_wanted()) return best_points(task, {}, {});
  std::vector<StationaryPoint> candidates;
  try {
    candidates = points_in_plane(task, function);
  } catch (const Error&) {
    if (grows != false) throw;
  }
  const PointClass wanted = direction > 0 ? PointClass::Minimum : PointClass::Maximum;
  std::erase_if(candidates, [&](const StationaryPoint& point) { return point.kind != wanted; });
  task.working.stage("Look far out");
  if (grows == false || candidates.empty()) {
    task.working.say({grows != false  ? "No stationary point is of the right kind."
                      : direction > 0 ? "In some direction the function falls without bound."
                                      : "In some direction the function rises without bound."});
    return best_points(task, {}, {});
  }
  if (!grows) {
    throw Error("it cannot be proved that no point far out is better than the stationary ones", {},
                "local_minima(...) lists the local ones");
  }
  task.working.say({direction > 0 ? "The function rises without bound in every direction, so its "
                                    "lowest stationary point is its minimum."
                                  : "The function falls without bound in every direction, so its "
                                    "highest stationary point is its maximum."});
  std::vector<std::vector<Real>> points;
  Real best;
  for (const StationaryPoint& candidate : candidates) {
    const Real value = value_at_point(task, function, candidate.at);
    const int order = points.empty() ? -1 : direction * compare(value, best);
    if (order < 0) {
      best = value;
      points.clear();
    }
    if (order <= 0) points.push_back(candidate.at);
  }
  return best_points(task, points, best);
}

}  // namespace

const char* in_words(PointClass kind) {
  constexpr const char* words[] = {"local minimum", "local maximum", "saddle point",
                                   "level point of inflection"};
  return words[static_cast<std::size_t>(kind)];
}

Finding classed_points(const Task& task, const std::vector<StationaryPoint>& points) {
  std::vector<std::vector<Real>> kept;
  std::vector<std::string> classes;
  for (const auto& [at, kind] : points) {
    const SearchKind asked_by = kind == PointClass::Minimum   ? SearchKind::LocalMinima
                                : kind == PointClass::Maximum ? SearchKind::LocalMaxima
                                                              : SearchKind::SaddlePoints;
    if (!task.is(SearchKind::StationaryPoints) && !task.is(asked_by)) continue;
    kept.push_back(at);
    classes.emplace_back(in_words(kind));
  }
  Finding finding = task.points(kept);
  const bool has_minimum = std::ranges::any_of(
      points, [](const StationaryPoint& point) { return point.kind == PointClass::Minimum; });
  if (kept.empty()) {
    finding.remark = {"there is no such point"};
  } else if (task.is(SearchKind::StationaryPoints)) {
    // In one unknown a minimum may also be at a corner or at an end.
    finding.remark = {fmt::format("{}{}", fmt::join(classes, ", "),
                                  has_minimum || task.count() == 1 ? "" : "; there is no minimum")};
  } else {
    finding.remark = {classes[0]};
  }
  return finding;
}

Finding best_points(const Task& task, const std::vector<std::vector<Real>>& points,
                    const Real& value) {
  const char* noun = direction_of(task) > 0 ? "minimum" : "maximum";
  if (task.is(SearchKind::LeastValue) && !points.empty()) {
    return {.values = {value}, .subject = task.subject(), .remark = {"at its minimum"}};
  }
  Finding finding = task.points(points);
  const document::Term reached = task.working.number(value);
  if (points.empty()) {
    finding.remark = {fmt::format("there is no {}", noun)};
  } else {
    finding.remark = {fmt::format("the {}, where ", noun), task.subject(),
                      reached.exact ? " is " : " is about ", reached.expr};
  }
  return finding;
}

Finding stationary_points(Task& task) {
  const Polynomial function = task.function();
  if (task.in_letters) return quadratic_in_letters(task, function);
  if (task.count() == 1 || !task.arguments.empty()) return stationary_on_line(task);
  if (!task.has_degree_at_most(function, 2))
    return classed_points(task, points_in_plane(task, function));
  const LinearSolution flat = flat_point_of_quadratic(task, function);
  if (!flat.exists) return classed_points(task, {});
  if (!flat.is_unique)
    throw Error("the gradient is 0 along a whole line, so the points cannot be listed");
  const std::vector<Real> curvatures =
      worked_eigenvalues(task, formula::name("H"), hessian_of(task, function));
  const PointClass kind = class_by(sign_of(curvatures.front()) + sign_of(curvatures.back()));
  task.working.say({kind == PointClass::Saddle ? "They have both signs, so this is a saddle point."
                    : kind == PointClass::Minimum
                        ? "They are all positive, so this is a minimum."
                        : "They are all negative, so this is a maximum."});
  return classed_points(task, {{flat.values, kind}});
}

Finding optimum(Task& task) {
  const Polynomial function = task.function();
  if (task.in_letters) return quadratic_in_letters(task, function);
  if (task.count() == 1 || !task.arguments.empty()) return optimum_on_line(task);
  if (!task.has_degree_at_most(function, 2)) return optimum_in_plane(task, function);
  const int direction = direction_of(task);
  const LinearSolution flat = flat_point_of_quadratic(task, function);
  if (!flat.exists) return best_points(task, {}, {});
  const std::vector<Real> curvatures =
      worked_eigenvalues(task, formula::name("H"), hessian_of(task, function));
  if (direction * sign_of(direction > 0 ? curvatures.front() : curvatures.back()) < 0) {
    task.working.say(
        {direction > 0
             ? "One is negative, so along its direction the function falls without bound."
             : "One is positive, so along its direction the function rises without bound."});
    return best_points(task, {}, {});
  }
  if (!flat.is_unique && !task.is(SearchKind::LeastValue)) {
    throw Error(
        "the best value is taken along a whole line, so there is no one point", {},
        "a penalty such as 0.01*norm(w)^2 singles one out, and least_value(...) gives the value");
  }
  task.working.say(
      {direction > 0 ? "None is negative, so the function is least where its gradient is 0."
                     : "None is positive, so the function is greatest where its gradient is 0."});
  return best_points(task, {flat.values}, value_at_point(task, function, flat.values));
}

Finding convexity(Task& task) {
  task.require_numbers();
  Working& working = task.working;
  const Polynomial function = task.function();
  const auto verdict = [&](bool is_convex, const char* why) {
    working.say({why});
    return Finding{.values = {Real(is_convex ? 1 : 0)},
                   .subject = formula::word("convex"),
                   .remark = {is_convex ? "yes" : "no"}};
  };
  if (task.has_degree_at_most(function, 2)) {
    const int least =
        sign_of(worked_eigenvalues(task, formula::name("H"), hessian_of(task, function))[0]);
    return verdict(least >= 0,
                   least < 0 ? "One is negative, so the function is not convex."
                   : least == 0
                       ? "None is negative, so the function is convex, though not strictly."
                       : "They are all positive, so the function is strictly convex.");
  }
  if (task.count() > 1)
    throw Error("in several unknowns, convexity is decided only for a quadratic");
  const Curve curve(task.variables, 0, function);
  working.stage("Find the sign of the second derivative",
                {"A function is convex if its slope never falls."});
  std::vector<Piece> pieces = curve.pieces();
  while (!pieces.empty() && !pieces.back().formula) pieces.pop_back();
  while (!pieces.empty() && !pieces.front().formula) pieces.erase(pieces.begin());
  std::optional<Piece> before;
  for (const Piece& piece : pieces) {
    const std::optional<Real> joint =
        piece.range.low ? curve.value(*piece.range.low) : std::nullopt;
    if (!piece.formula || (before && !joint))
      return verdict(false, "Its domain has a gap, so it is not convex.");
    const auto slope_of = [&](const Piece& part) {
      return Piece{part.range, task.variables.derivative(part.formula.value_or(Polynomial()), 0)};
    };
    if (before && joint) {
      const Limit left = curve.limit(*before, 1), right = curve.limit(piece, -1);
      if (left.infinite != 0 || right.infinite != 0 || compare(left.value, *joint) != 0 ||
          compare(right.value, *joint) != 0) {
        return verdict(false, "It jumps, so it is not convex.");
      }
      const Limit from = curve.limit(slope_of(*before), 1), to = curve.limit(slope_of(piece), -1);
      if (from.infinite != 0 || to.infinite != 0 || compare(from.value, to.value) > 0) {
        return verdict(false, "Its slope falls where two pieces meet, so it is not convex.");
      }
    }
    const Polynomial bend = slope_of(slope_of(piece)).formula.value_or(Polynomial()).trimmed();
    working.show(task.subject(), {task.term(*piece.formula)}, range_in_words(task, piece.range));
    working.show(formula::word("second derivative"), {task.term(bend)});
    const std::vector<Real> cuts =
        bend.is_constant() ? std::vector<Real>() : curve.zeros(bend, piece.range);
    for (std::size_t i = 0; i <= cuts.size(); ++i) {
      const Range part{i > 0 ? cuts[i - 1] : piece.range.low,
                       i < cuts.size() ? cuts[i] : piece.range.high};
      const Real value = task.variables.value(bend, 0, part.sample());
      if (sign_of(value) >= 0) continue;
      working.show(formula::word("second derivative"), {working.number(value)},
                   {"at ", equation_of(task.symbol(0), working.number(part.sample()).expr)});
      return verdict(false, "That is negative, so the function is not convex.");
    }
    before = piece;
  }
  return verdict(true, "The slope never falls, so the function is convex.");
}

}  // namespace gradstep::unknowns
