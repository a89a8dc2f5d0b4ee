// Stationary points and the least value of a function of one unknown.
//
// The line is cut at the ends of the function's pieces and wherever its slope is 0. On each stretch
// between two cuts it only rises, only falls or is level. That classes every stationary point, and
// the lowest value is at a cut or is only approached at the end of a stretch.
#include <fmt/format.h>

#include <algorithm>

#include "number/enclosure.hpp"
#include "unknowns/kinds/classes.hpp"

namespace gradstep::unknowns {
namespace {

using document::Prose;

struct Stretch {
  Piece piece;
  Polynomial derivative;
  int slope = 0;
  bool starts_piece = false;  ///< Otherwise it starts at a stationary point.
};

std::vector<Stretch> worked_stretches(Task& task, const Curve& curve) {
  const Hushed repeated(task.working, "gradient " + task.key());
  task.working.stage("Set the derivative to zero");
  std::vector<Stretch> stretches;
  for (const Piece& piece : curve.pieces()) {
    if (!piece.formula) {
      stretches.push_back({piece, {}, 0, true});
      continue;
    }
    const Polynomial derivative = task.variables.derivative(*piece.formula, 0).trimmed();
    const Prose where = range_in_words(task, piece.range);
    task.working.show(task.subject(), {task.term(*piece.formula)}, where);
    task.working.show(partial(task.subject(), task.symbol(0)), {task.term(derivative)});
    const std::vector<Real> cuts = derivative.is_constant()
                                       ? std::vector<Real>()
                                       : worked_zeros(task, curve, derivative, piece.range);
    for (std::size_t i = 0; i <= cuts.size(); ++i) {
      Stretch& stretch = stretches.emplace_back(Stretch{piece, derivative, 0, i == 0});
      if (i > 0) stretch.piece.range.low = cuts[i - 1];
      if (i < cuts.size()) stretch.piece.range.high = cuts[i];
      stretch.slope = sign_of(task.variables.value(derivative, 0, stretch.piece.range.sample()));
    }
  }
  return stretches;
}

/// The value at a stationary point may be a fraction though the point is not, as w⁴ - 4w² is -4 at
/// √2. Knowing that tells two equally low points from two that are nearly so.
Real value_at_stationary(Task& task, const Stretch& stretch, const Real& at) {
  const Polynomial formula = stretch.piece.formula.value_or(Polynomial());
  Real value = task.variables.value(formula, 0, at);
  if (value.is_exact() || task.variables.has_calls(formula)) return value;
  std::vector<Root> roots = real_roots(coefficients_of(stretch.derivative, 0));
  std::erase_if(roots, [&](const Root& root) {
    return number::sign_if_proved(root.value - at).value_or(0) != 0;
  });
  return roots.size() == 1 ? value_at(coefficients_of(formula, 0), roots[0]) : value;
}

bool has_jumps(const Variables& variables) {
  for (VariableId id = 0; id < variables.size(); ++id) {
    const Operation operation = variables[id].operation;
    if (operation == Operation::Sign || (operation >= Operation::Less && is_switch(operation)))
      return true;
  }
  return false;
}

/// Whether two pieces meet without a gap, both with a slope of 0.
bool meet_level(const Curve& curve, const Stretch& left, const Stretch& right, const Real& at) {
  const std::optional<Real> value = curve.value(at);
  const auto tends_to = [&](const Piece& piece, int side, const Real& target) {
    const Limit reached = curve.limit(piece, side);
    return reached.infinite == 0 && compare(reached.value, target) == 0;
  };
  return value && left.piece.formula && right.piece.formula &&
         tends_to({left.piece.range, left.derivative}, 1, {}) &&
         tends_to({right.piece.range, right.derivative}, -1, {}) &&
         tends_to(left.piece, 1, *value) && tends_to(right.piece, -1, *value);
}

}  // namespace

Finding stationary_on_line(Task& task) {
  Working& working = task.working;
  const Curve curve(task.variables, 0, task.function(), task.range());
  const std::vector<Stretch> stretches = worked_stretches(task, curve);
  document::Table table{.header = {{task.symbol(0)},
                                   {task.subject()},
                                   {"second derivative"},
                                   {"slope before, after"},
                                   {"kind"}}};
  std::vector<StationaryPoint> points;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const Stretch& right = stretches[i];
    if (right.piece.formula && right.slope == 0) {
      throw Error("the slope is 0 on a whole stretch of numbers, so the points cannot be listed");
    }
    if (i == 0) continue;
    const Stretch& left = stretches[i - 1];
    const Real at = right.piece.range.low.value_or(Real());
    if (right.starts_piece && !meet_level(curve, left, right, at)) continue;
    const PointClass kind = left.slope == right.slope ? PointClass::Inflection
                            : left.slope < 0          ? PointClass::Minimum
                                                      : PointClass::Maximum;
    points.push_back({{at}, kind});
    if (!working.is_wanted()) continue;
    const auto course = [](int slope) { return slope < 0 ? "falls" : "rises"; };
    Prose bend;
    if (!right.starts_piece) {
      const Stretch slope{{right.piece.range, task.variables.derivative(right.derivative, 0)},
                          right.derivative};
      bend = {working.number(value_at_stationary(task, slope, at)).expr};
    }
    const Real value = right.starts_piece ? curve.value(at).value_or(Real())
                                          : value_at_stationary(task, right, at);
    table.rows.push_back({{working.number(at).expr},
                          {working.number(value).expr},
                          bend,
                          {fmt::format("{}, {}", course(left.slope), course(right.slope))},
                          {in_words(kind)}});
  }
  if (!points.empty() && working.is_new("classes " + task.key())) {
    working.stage("Class each point",
                  {"A positive second derivative means a minimum, and a negative one a "
                   "maximum. Where it is 0, the slope on each side decides."});
    if (curve.pieces().size() == 1) {
      working.show(formula::word("second derivative"),
                   {task.term(task.variables.derivative(stretches[0].derivative, 0))});
    }
    working.add(std::move(table));
  }
  return classed_points(task, points);
}

Finding optimum_on_line(Task& task) {
  Working& working = task.working;
  const int direction = direction_of(task);
  const Curve curve(task.variables, 0, task.function(), task.range());
  const std::vector<Stretch> stretches = worked_stretches(task, curve);
  const auto is_better = [&](const Real& a, const Real& b) {
    return direction * compare(a, b) < 0;
  };
  working.stage(
      "Compare the candidates",
      {fmt::format("The {} value is where the slope is 0, at a corner or at an end, unless it is "
                   "only approached.",
                   direction > 0 ? "least" : "greatest")});
  std::optional<Real> best;
  std::vector<std::vector<Real>> points;
  const auto offer = [&](const Real& at, const std::optional<Real>& value) {
    if (!value) return;
    working.show(task.subject(), {working.number(*value)},
                 {"at ", equation_of(task.symbol(0), working.number(at).expr)});
    if (!best || is_better(*value, *best)) {
      best = value;
      points.clear();
    }
    if (!is_better(*best, *value)) points.push_back({at});
  };
  for (const Stretch& stretch : stretches) {
    const std::optional<Real>& low = stretch.piece.range.low;
    if (low)
      offer(*low,
            stretch.starts_piece ? curve.value(*low) : value_at_stationary(task, stretch, *low));
  }
  if (const std::optional<Real>& high = stretches.back().piece.range.high)
    offer(*high, curve.value(*high));

  // A stretch may get as good as the best cut without reaching a cut, or be level at that value.
  std::optional<Real> level;
  std::optional<Limit> approached;
  for (const Stretch& stretch : stretches) {
    if (!stretch.piece.formula) continue;
    const Range& range = stretch.piece.range;
    if (stretch.slope == 0) {
      const Real value = task.variables.value(*stretch.piece.formula, 0, range.sample());
      if (!level || is_better(value, *level)) level = value;
      continue;
    }
    const int side = -direction * stretch.slope;
    const std::optional<Real>& end = side > 0 ? range.high : range.low;
    if (end && !has_jumps(task.variables) && curve.value(*end)) continue;
    const Limit reached = curve.limit(stretch.piece, side);
    const formula::Expr infinity = infinity_of(end ? 1 : side);
    working.say(
        {"As ", task.symbol(0), " goes to ", end ? working.number(*end).expr : infinity, ", ",
         task.subject(), " goes to ",
         reached.infinite != 0 ? infinity_of(reached.infinite) : working.number(reached.value).expr,
         "."});
    if (reached.infinite != 0) return best_points(task, {}, {});
    if (!approached || is_better(reached.value, approached->value)) approached = reached;
  }
  if (level && (!best || !is_better(*best, *level))) best = level;
  if (!best || (approached && is_better(approached->value, *best)))
    return best_points(task, {}, {});
  if (level && !is_better(*best, *level)) {
    if (task.is(SearchKind::LeastValue)) return best_points(task, {{}}, *best);
    throw Error("the best value is taken on a whole stretch of numbers, so there is no one point",
                {}, "least_value(...) gives the value");
  }
  if (stretches.size() == 2 && points.size() == 1) {
    working.say({direction > 0 ? "It falls before this point and rises after it."
                               : "It rises before this point and falls after it."});
  }
  return best_points(task, points, *best);
}

}  // namespace gradstep::unknowns
