// Taylor polynomials. The coefficient of (x - a)^i (y - b)^j is the derivative, i times by x and j
// times by y, at (a, b), over i! j!.
#include <fmt/format.h>

#include <algorithm>

#include "unknowns/task.hpp"

namespace gradstep::unknowns {
namespace {

using formula::combine;
using formula::Expr;
using formula::Kind;

constexpr std::int64_t max_order = 12;
constexpr std::size_t max_taylor_terms = 300;

struct TaylorTerm {
  Monomial by;  ///< The unknowns by which it is differentiated.
  Polynomial derivative;
  Real factorials;
};

/// By rising order, and within an order as a textbook lists them.
std::vector<TaylorTerm> derivatives_up_to(Task& task, const Polynomial& function,
                                          std::size_t order) {
  std::vector<TaylorTerm> terms = {{{}, function, Real(1)}};
  for (std::size_t i = 0; i < terms.size() && terms[i].by.size() < order; ++i) {
    for (VariableId id = terms[i].by.empty() ? 0 : terms[i].by.back(); id < task.count(); ++id) {
      TaylorTerm next = terms[i];
      next.by.push_back(id);
      next.derivative = task.variables.derivative(next.derivative, id);
      next.factorials = next.factorials * Real(std::ranges::count(next.by, id));
      terms.push_back(std::move(next));
    }
    if (terms.size() > max_taylor_terms) {
      throw Error(fmt::format("a Taylor polynomial may have at most {} terms", max_taylor_terms));
    }
  }
  return terms;
}

void refuse_corners(Task& task, const Replacements& point) {
  for (VariableId id = 0, count = task.variables.size(); id < count; ++id) {
    const auto [letter, operation, a, b] = task.variables[id];
    const bool is_stairs = operation == Operation::Floor || operation == Operation::Round;
    if (is_stairs ||
        (is_switch(operation) && task.variables.replaced(a - b, point).trimmed().is_zero())) {
      throw Error(
          "the function may have a corner or a jump at this point, so it has no Taylor polynomial");
    }
  }
}

/// L with the unknowns below it: L_xy.
Expr derivative_symbol(const Task& task, const Expr& function, const Monomial& by) {
  std::vector<Expr> parts = {function};
  for (const VariableId id : by) parts.push_back(task.symbol(id));
  if (by.empty()) return function;
  if (task.count() > 1) return combine(Kind::Subscript, std::move(parts));
  if (by.size() > 3)
    return combine(Kind::Superscript,
                   {function, Expr(Kind::Bracketed, "(", {formula::numeral(by.size())})});
  Expr primed = function;
  for (std::size_t i = 0; i < by.size(); ++i) primed = Expr(Kind::Accent, "prime", {primed});
  return primed;
}

/// Adds coefficient × powers to a sum, keeping the brackets of (x - 3).
Expr with_term(Task& task, const Expr& sum, Polynomial coefficient, const Monomial& by) {
  const bool is_subtracted =
      sum && coefficient.terms().size() == 1 && sign_of(coefficient.terms().begin()->second) < 0;
  if (is_subtracted) coefficient = -coefficient;
  Expr term = coefficient.is_same(Real(1)) && !by.empty() ? Expr() : task.formula(coefficient);
  Expr divisor;
  if (term && term->kind == Kind::Divide && !by.empty()) {
    divisor = term[1];
    term = term[0]->text == "1" ? Expr() : Expr(term[0]);
  }
  for (auto at = by.begin(); at != by.end();) {
    const auto end = std::upper_bound(at, by.end(), *at);
    const Polynomial& centre = task.arguments[0][*at];
    Expr factor = task.variables[*at].letter;
    if (!centre.is_zero()) {
      const bool is_negative = centre.is_constant() && sign_of(centre.coefficient()) < 0;
      factor = combine(is_negative ? Kind::Add : Kind::Subtract,
                       {factor, task.formula(is_negative ? -centre : centre)});
    }
    if (end - at > 1) factor = combine(Kind::Power, {factor, formula::numeral(end - at)});
    term = term ? combine(Kind::Multiply, {term, factor}) : factor;
    at = end;
  }
  if (divisor) term = combine(Kind::Divide, {term, divisor});
  return sum ? combine(is_subtracted ? Kind::Subtract : Kind::Add, {sum, term}) : term;
}

}  // namespace

Finding taylor_polynomial(Task& task) {
  const Tensor& centre = task.arguments[0];
  const Tensor& asked = task.arguments[1];
  const std::int64_t order = asked.size() == 1 && asked[0].is_constant()
                                 ? asked[0].coefficient().whole().value_or(-1)
                                 : -1;
  if (order < 0 || order > max_order)
    throw Error(fmt::format("the order is a whole number from 0 to {}", max_order));
  if (centre.size() != task.count()) {
    throw Error(fmt::format("the point needs a number for each of the {} unknowns, and it has {}",
                            task.count(), centre.size()));
  }
  Replacements point;
  for (VariableId id = 0; id < task.count(); ++id) point[id] = centre[id];
  refuse_corners(task, point);

  Working& working = task.working;
  const bool is_named = task.search.operands[0].formula->kind == Kind::Name;
  const Expr name = is_named ? task.subject() : formula::name("f");
  document::Table table{.header = {{"derivative"}, {"formula"}, {"at the point"}, {"divided by"}}};
  Expr sum;
  Polynomial polynomial;
  for (const auto& [by, derivative, factorials] :
       derivatives_up_to(task, task.function(), static_cast<std::size_t>(order))) {
    const Polynomial value = task.variables.replaced(derivative, point);
    Polynomial term = value * (Real(1) / factorials);
    if (task.in_letters) {
      if (!term.is_zero()) sum = with_term(task, sum, term, by);
      table.rows.push_back({{derivative_symbol(task, name, by)},
                            {task.term(derivative).expr},
                            {working.symbols(task.formula(value))},
                            {working.number(factorials).expr}});
      continue;
    }
    for (const VariableId id : by) term = term * (Polynomial::variable(id) - centre[id]);
    polynomial += term;
  }
  const Expr subject = combine(Kind::Subscript, {formula::name("P"), formula::numeral(order)});
  if (!task.in_letters)
    return {.values = {task.variables.replaced(polynomial, task.stated_values()).coefficient()},
            .subject = subject};
  if (!sum) sum = formula::numeral(0);
  working.stage("Take the derivatives at the point",
                {"Each is divided by the factorial of how often it is taken by each unknown."});
  working.add(std::move(table));
  working.stage("Add up the terms",
                {"Each multiplies the same powers of the distances from the point."});
  working.show(subject, {{working.symbols(sum)}});
  return {.formula = sum, .subject = subject};
}

}  // namespace gradstep::unknowns
