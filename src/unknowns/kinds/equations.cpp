// solve(...): one equation in one unknown, linear systems, and two polynomials in two unknowns.
#include <algorithm>

#include "algebra/formulas.hpp"
#include "unknowns/math/plane.hpp"
#include "unknowns/task.hpp"

namespace gradstep::unknowns {
namespace {

using document::Term;
using formula::combine;
using formula::Expr;
using formula::Kind;

constexpr std::size_t most_equations_shown = 8;

void show_quadratic_formula(Working& working, const Expr& x, const Coefficients& p) {
  const Real square = p[1] * p[1] - Real(4) * p[2] * p[0];
  const Term discriminant = working.number(square);
  const Term a = working.number(p[2]), b = working.number(p[1]), c = working.number(p[0]);
  const Expr product =
      combine(Kind::Multiply, {combine(Kind::Multiply, {formula::numeral(4), a.expr}), c.expr});
  working.show(
      formula::word("discriminant"),
      {{combine(Kind::Subtract, {combine(Kind::Power, {b.expr, formula::numeral(2)}), product}),
        a.exact && b.exact && c.exact},
       discriminant});
  if (sign_of(square) < 0)
    return working.say({"It is negative, so this quadratic has no real root."});
  const std::vector<Root> roots = real_roots(p);
  for (std::size_t i = 0; i < roots.size(); ++i) {
    const Kind sign = (i == 0) == (sign_of(p[2]) > 0) ? Kind::Subtract : Kind::Add;
    const Expr root = formula::call("sqrt", {discriminant.expr});
    const Expr above = sign_of(p[1]) != 0  ? combine(sign, {working.number(-p[1]).expr, root})
                       : sign == Kind::Add ? root
                                           : combine(Kind::Negate, {root});
    working.show(x, {{combine(Kind::Divide, {above, working.number(Real(2) * p[2]).expr}),
                      a.exact && b.exact && discriminant.exact},
                     working.number(roots[i].value)});
  }
}

/// Both sides of each equation, entry by entry, as formulas that are to be 0.
Tensor differences(Task& task) {
  Tensor formulas;
  task.working.stage("Write it in the unknowns");
  for (std::size_t i = 0; i < task.operands.size(); i += 2) {
    const Tensor& left = task.operands[i];
    const Tensor& right = task.operands[i + 1];
    const std::size_t size = std::max(left.size(), right.size());
    if (std::min(left.size(), right.size()) != 1 && left.size() != right.size()) {
      throw Error(
          "the two sides of an equation need the same shape, or one must be a single number");
    }
    for (const std::size_t side : {i, i + 1}) {
      const Tensor& entries = task.operands[side];
      const Kind typed = task.search.operands[side].formula->kind;
      if (entries.size() == 1 && !entries[0].is_constant() &&
          (typed == Kind::Name || typed == Kind::Call)) {
        task.working.show(task.working.subject(task.search.operands[side]),
                          {task.term(entries[0])});
      }
    }
    for (std::size_t entry = 0; entry < size; ++entry) {
      const Polynomial& a = left[entry % left.size()];
      const Polynomial& b = right[entry % right.size()];
      Polynomial difference = (a - b).trimmed();
      const auto is_same = [&](const Polynomial& known) { return known.is_same(difference); };
      if (std::ranges::any_of(formulas, is_same)) continue;
      if (formulas.size() < most_equations_shown) {
        const Term first = task.term(a), second = task.term(b);
        task.working.show(first.expr, {{second.expr, first.exact && second.exact}});
      }
      formulas.push_back(std::move(difference));
    }
  }
  return formulas;
}

[[noreturn]] void refuse_endless(const std::string& why) {
  throw Error(why + ", so the solutions cannot be listed");
}

/// The first formula is solved, and the others only rule solutions out.
std::vector<std::vector<Real>> on_line(Task& task, Tensor formulas) {
  std::stable_partition(formulas.begin(), formulas.end(),
                        [](const Polynomial& p) { return !p.is_zero(); });
  const Curve curve(task.variables, 0, formulas[0], task.range());
  std::vector<Real> found;
  for (const Piece& piece : curve.pieces()) {
    if (!piece.formula) continue;
    if (piece.formula->is_zero())
      refuse_endless("the equation holds on a whole stretch of numbers");
    if (curve.pieces().size() > 1) {
      task.working.show(task.term(*piece.formula).expr,
                        {{formula::numeral(0), task.term(*piece.formula).exact}},
                        range_in_words(task, piece.range));
    }
    std::ranges::copy(worked_zeros(task, curve, *piece.formula, piece.range),
                      std::back_inserter(found));
  }
  for (const Real& end : curve.ends()) {
    const std::optional<Real> value = curve.value(end);
    if (!value || sign_of(*value) != 0) continue;
    found.push_back(end);
    task.working.say({"The equation also holds at ",
                      equation_of(task.symbol(0), task.working.number(end).expr),
                      ", the end of a piece."});
  }
  put_in_order(found);
  std::vector<std::vector<Real>> points;
  for (const Real& x : found) {
    const auto holds = [&](const Polynomial& p) {
      return sign_of(task.variables.value(p, 0, x)) == 0;
    };
    if (std::all_of(formulas.begin() + 1, formulas.end(), holds)) points.push_back({x});
  }
  return points;
}

/// With other letters in it, an equation is undone call by call, down to a line or a parabola.
Finding isolated(Task& task, const Polynomial& formula, document::Prose condition = {}) {
  Variables& variables = task.variables;
  std::vector<VariableId> holders = formula.variables();
  std::erase_if(holders,
                [&](VariableId id) { return !variables.depends(Polynomial::variable(id), 0); });
  if (holders.empty()) throw Error("the equation does not depend on its unknown");
  const VariableId last = holders.back();
  const std::vector<Polynomial> powers = formula.in_powers_of(last);
  const auto again = [&](const Polynomial& left, const Polynomial& right) {
    task.working.show(task.term(left).expr, {{task.working.symbols(task.formula(right))}});
    return isolated(task, left - right, {"where this is defined"});
  };
  if (variables[last].operation == Operation::Divide) {
    Polynomial cleared;
    for (const Polynomial& power : powers) cleared = cleared * variables[last].a + power;
    return again(cleared, {});
  }
  if (last == 0 && powers.size() == 2) {
    Finding finding = linear_in_letters(task, {formula});
    if (finding.remark.empty()) finding.remark = std::move(condition);
    return finding;
  }
  if (last == 0 && powers.size() == 3) {
    const Polynomial square = powers[1] * powers[1] - Real(4) * powers[2] * powers[0];
    const Polynomial twice = Real(2) * powers[2];
    const Polynomial vertex = variables.apply(Operation::Divide, -powers[1], twice);
    if (square.is_zero()) return {.formula = task.formula(vertex), .subject = task.symbol(0)};
    const Polynomial reach =
        variables.apply(Operation::Divide, variables.apply(Operation::Sqrt, square),
                        variables.apply(Operation::Abs, twice));
    task.working.show(formula::word("discriminant"), {task.term(square)});
    return {.formula =
                combine(Kind::List, {task.formula(vertex - reach), task.formula(vertex + reach)}),
            .subject = task.symbol(0),
            .remark = {"where ", equation_of(task.term(square).expr, formula::numeral(0), ">=")}};
  }
  if (holders.size() == 1 && powers.size() == 2) {
    const Polynomial target = variables.apply(Operation::Divide, -powers[0], powers[1]);
    if (const auto inversion = inverted(variables, last, 0, target)) {
      return again(inversion->operand, inversion->value);
    }
  }
  throw Error("this equation cannot be solved in letters", {}, "give the other letters values");
}

}  // namespace

document::Prose range_in_words(const Task& task, const Range& range) {
  if (!range.low && !range.high) return {};
  const auto end = [&](const Real& value) { return task.working.number(value).expr; };
  if (!range.high) return {"for ", equation_of(task.symbol(0), end(*range.low), ">")};
  if (!range.low) return {"for ", equation_of(task.symbol(0), end(*range.high), "<")};
  return {"for ", task.symbol(0), " between ", end(*range.low), " and ", end(*range.high)};
}

void show_roots(Working& working, const Variables& variables, const Polynomial& p, VariableId x) {
  if (!working.is_wanted()) return;
  const Expr symbol = working.symbols(variables[x].letter);
  Coefficients rest = coefficients_of(p, x);
  if (rest.size() == 2) {
    const int sign = sign_of(rest[1]);
    const Term above = working.number(Real(-sign) * rest[0]),
               below = working.number(Real(sign) * rest[1]);
    const Term root = working.number(-rest[0] / rest[1]);
    if (below.expr->text == "1" || above.expr->text == "0") return working.show(symbol, {root});
    return working.show(
        symbol,
        {{combine(Kind::Divide, {above.expr, below.expr}), above.exact && below.exact}, root});
  }
  if (rest.size() < 2) return working.say({"This never holds."});
  // Take out a factor for each root that is a fraction.
  const Coefficients whole_polynomial = rest;
  std::vector<Expr> factors;
  std::vector<Real> fractions;
  for (const Root& root : real_roots(whole_polynomial)) {
    if (!root.value.is_exact()) continue;
    const std::size_t times = multiplicity(whole_polynomial, root);
    for (std::size_t i = 0; i < times; ++i) rest = exact_quotient(rest, {-root.value, Real(1)});
    const Expr factor = working.term(variables, Polynomial::variable(x) - root.value).expr;
    factors.insert(sign_of(root.value) == 0 ? factors.begin() : factors.end(),
                   times == 1 ? factor : combine(Kind::Power, {factor, formula::numeral(times)}));
    fractions.push_back(root.value);
  }
  if (!factors.empty()) {
    const Term others = working.term(variables, polynomial_of(rest, x));
    if (others.expr->text != "1")
      factors.insert(rest.size() == 1 ? factors.begin() : factors.end(), others.expr);
    Expr product;
    for (const Expr& factor : factors)
      product = product ? combine(Kind::Multiply, {product, factor}) : factor;
    working.show(
        working.term(variables, p).expr,
        {{product, others.exact && working.numbers(fractions).exact}, {formula::numeral(0)}});
    working.show(symbol, {working.numbers(fractions)});
  }
  if (rest.size() == 3) show_quadratic_formula(working, symbol, rest);
  if (rest.size() <= 3) return;
  std::vector<Real> others;
  for (const Root& root : real_roots(rest)) others.push_back(root.value);
  working.say({"By Sturm's theorem, ", working.term(variables, polynomial_of(rest, x)).expr,
               others.empty() ? " has no real root."
               : others.size() == 1
                   ? " has one real root. Halving and Newton's method close in on it."
                   : " has " + std::to_string(others.size()) +
                         " real roots. Halving and Newton's method close in on each."});
  if (!others.empty()) working.show(symbol, {working.numbers(others)});
}

std::vector<Real> worked_zeros(Task& task, const Curve& curve, const Polynomial& formula,
                               const Range& range) {
  Working& working = task.working;
  std::vector<Reduction> steps;
  std::vector<Real> found = curve.zeros(formula, range, &steps);
  if (!working.is_wanted()) return found;
  if (!task.variables.has_calls(formula)) {
    show_roots(working, task.variables, formula, 0);
    const std::size_t all = real_roots(coefficients_of(formula, 0)).size();
    if (found.empty() && all > 0)
      working.say({all == 1 ? "That is not" : "None of those is", " inside this range."});
    if (!found.empty() && all > found.size()) {
      working.say({"Inside this range that leaves ", working.numbers(found).expr, "."});
    }
    return found;
  }
  for (const Reduction& step : steps) {
    if (step.right.empty()) continue;
    const Term left = task.term(step.left), right = working.numbers(step.right);
    working.show(left.expr, {{right.expr, left.exact && right.exact}});
  }
  if (found.empty()) {
    working.say(
        {range.low || range.high ? "This never holds in this range." : "This never holds."});
  } else {
    working.show(task.symbol(0), {working.numbers(found)});
  }
  return found;
}

LinearSolution worked_linear(Task& task, const Tensor& formulas) {
  Matrix rows;
  std::vector<Real> right;
  for (const Polynomial& formula : formulas) {
    std::vector<Real>& row = rows.emplace_back();
    for (VariableId id = 0; id < task.count(); ++id) row.push_back(formula.coefficient({id}));
    right.push_back(-formula.coefficient());
    if (formulas.size() > most_equations_shown) continue;
    const Term left = task.term(formula + right.back()), value = task.working.number(right.back());
    task.working.show(left.expr, {{value.expr, left.exact && value.exact}});
  }
  LinearSolution solution = solve_linear(rows, right);
  if (!solution.exists) task.working.say({"These contradict each other."});
  if (!solution.is_unique || !task.working.is_wanted()) return solution;
  if (rows.size() != 2 || task.count() != 2) {
    task.working.show(task.point_symbol(), {task.working.numbers(solution.values)},
                      {"by elimination"});
    return solution;
  }
  bool is_exact = true;
  const auto cross = [&](const Real& a, const Real& b, const Real& c, const Real& d) {
    const Term all = task.working.numbers({a, b, c, d});
    is_exact = is_exact && all.exact;
    return combine(Kind::Subtract, {combine(Kind::Multiply, {all.expr[0], all.expr[1]}),
                                    combine(Kind::Multiply, {all.expr[2], all.expr[3]})});
  };
  const Expr below = cross(rows[0][0], rows[1][1], rows[0][1], rows[1][0]);
  const Expr above[] = {cross(right[0], rows[1][1], rows[0][1], right[1]),
                        cross(rows[0][0], right[1], right[0], rows[1][0])};
  task.working.say({"By Cramer's rule:"});
  for (const VariableId id : {0U, 1U}) {
    const Term value = task.working.number(solution.values[id]);
    // Rounded coefficients may cancel, and then would not give the digits of the result.
    task.working.show(task.symbol(id),
                      is_exact
                          ? std::vector<Term>{{combine(Kind::Divide, {above[id], below})}, value}
                          : std::vector{value});
  }
  return solution;
}

void show_elimination(Task& task, const Tensor& formulas,
                      const std::vector<std::vector<Real>>& points) {
  Working& working = task.working;
  if (!working.is_wanted()) return;
  // By hand, one unknown is taken from an equation that is linear in it, or from the two together.
  Tensor sources = formulas;
  if (formulas[0].degree() == formulas[1].degree() && formulas[0].degree() > 1) {
    const auto& [highest, factor] = *formulas[0].terms().begin();
    sources.push_back(formulas[1] - formulas[0] * (formulas[1].coefficient(highest) / factor));
  }
  bool is_shown = false;
  for (std::size_t i = 0; i < 2 * sources.size() && !is_shown; ++i) {
    const VariableId taken = 1 - i % 2;
    const std::vector<Polynomial> powers = sources[i / 2].trimmed().in_powers_of(taken);
    if (powers.size() != 2 || !powers[1].is_constant()) continue;
    const Polynomial value = powers[0] * (Real(-1) / powers[1].coefficient());
    const Polynomial rest =
        task.variables.replaced(formulas[i / 2 == 0 ? 1 : 0], {{taken, value}}).trimmed();
    working.say({i / 2 == 2   ? "Combining the two equations"
                 : i / 2 == 0 ? "The first equation"
                              : "The second equation",
                 " gives ", equation_of(task.symbol(taken), task.term(value).expr),
                 ". Substitute that:"});
    working.show(task.term(rest).expr, {{formula::numeral(0), task.term(rest).exact}});
    show_roots(working, task.variables, rest, 1 - taken);
    is_shown = true;
  }
  if (!is_shown) {
    working.say(
        {"Eliminate ", task.symbol(1), ", solve for ", task.symbol(0), ", and substitute back."});
  }
  for (const std::vector<Real>& point : points)
    working.show(task.point_symbol(), {working.numbers(point)});
}

Finding linear_in_letters(Task& task, const Tensor& formulas) {
  if (formulas.size() != task.count())
    throw Error("in letters, this needs as many equations as unknowns");
  PolynomialMatrix rows;
  Tensor right;
  for (const Polynomial& formula : formulas) {
    Polynomial left;
    std::vector<Polynomial>& row = rows.emplace_back();
    for (VariableId id = 0; id < task.count(); ++id) {
      left += row.emplace_back(task.variables.derivative(formula, id)) * Polynomial::variable(id);
    }
    right.push_back(left - formula);
    const bool turns = !left.is_zero() && sign_of(left.terms().begin()->second) < 0;
    task.working.show(task.term(turns ? -left : left).expr,
                      {{task.working.symbols(task.formula(turns ? -right.back() : right.back()))}});
  }
  const Polynomial divisor = determinant(rows);
  if (divisor.is_zero())
    throw Error("the equations do not fix the unknowns, so there is no one solution");
  const Real sign(sign_of(divisor.terms().begin()->second));
  const Expr below = task.formula(sign * divisor);
  std::vector<Expr> solution;
  for (VariableId id = 0; id < task.count(); ++id) {
    PolynomialMatrix replaced = rows;
    for (std::size_t row = 0; row < rows.size(); ++row) replaced[row][id] = right[row];
    solution.push_back(algebra::simplified(
        combine(Kind::Divide, {task.formula(sign * determinant(replaced)), below})));
    task.working.show(task.symbol(id), {{task.working.symbols(solution.back())}});
  }
  Finding finding{.formula = task.count() == 1 ? solution[0] : combine(Kind::List, solution),
                  .subject = task.point_symbol()};
  if (!divisor.is_constant()) {
    finding.remark = {"where ",
                      equation_of(task.working.symbols(below), formula::numeral(0), "!=")};
  }
  return finding;
}

Finding solve_equations(Task& task) {
  const Tensor formulas = differences(task);
  const Range range = task.range();
  task.working.stage("Solve");
  const auto are_all = [&](auto holds) { return std::ranges::all_of(formulas, holds); };
  const bool is_linear =
      are_all([&](const Polynomial& p) { return task.has_degree_at_most(p, 1); });
  if (task.in_letters) {
    if (task.count() == 1 && formulas.size() == 1) return isolated(task, formulas[0]);
    if (!is_linear) task.require_numbers();
    return linear_in_letters(task, formulas);
  }
  std::vector<std::vector<Real>> found;
  if (task.count() == 1) {
    found = on_line(task, formulas);
  } else if (is_linear) {
    LinearSolution solution = worked_linear(task, formulas);
    if (solution.exists && !solution.is_unique)
      refuse_endless("the equations leave an unknown free");
    if (solution.exists) found.push_back(std::move(solution.values));
  } else if (task.count() == 2 && formulas.size() == 2 &&
             are_all([&](const Polynomial& p) { return !task.variables.has_calls(p); })) {
    auto zeros = common_zeros(formulas[0], formulas[1], 0, 1);
    if (!zeros) refuse_endless("the two equations share a factor, which may hold along a curve");
    found = *std::move(zeros);
    show_elimination(task, formulas, found);
  } else {
    throw Error(
        "several unknowns need linear equations, or two polynomial equations in two unknowns");
  }
  Finding finding = task.points(found);
  if (found.empty())
    finding.remark = {range.low ? "there is no solution in this range"
                                : "there is no real solution"};
  return finding;
}

}  // namespace gradstep::unknowns
