// Eigenvalues and the condition number.
#include <algorithm>
#include <cmath>

#include "formula/print.hpp"
#include "formula/search.hpp"
#include "unknowns/task.hpp"

namespace gradstep::unknowns {
namespace {

using formula::combine;
using formula::Expr;
using formula::Kind;

Matrix matrix_asked(const Task& task) {
  task.require_numbers();
  const number::Shape& shape = task.plan.graph.value_of(task.search.operands[0].equation).shape;
  const Tensor& entries = task.operands[0];
  if (entries.size() > 1 && (shape.size() != 2 || shape[0] != shape[1])) {
    throw Error(std::string(task.search.function->name()) + " needs a square matrix, not " +
                number::describe(shape));
  }
  Matrix rows(entries.size() == 1 ? 1 : shape[0]);
  for (std::size_t i = 0; i < entries.size(); ++i)
    rows[i / rows.size()].push_back(entries[i].coefficient());
  return rows;
}

Expr matrix_symbol(const Task& task) {
  const Expr& typed = task.search.operands[0].formula;
  if (typed->kind == Kind::Call && typed->text == "hessian") return formula::name("H");
  return typed->kind == Kind::List ? formula::name("A") : task.subject();
}

}  // namespace

Matrix hessian_of(const Task& task, const Polynomial& quadratic) {
  Matrix rows(task.count());
  for (VariableId i = 0; i < task.count(); ++i) {
    for (VariableId j = 0; j < task.count(); ++j) {
      rows[i].push_back(Real(i == j ? 2 : 1) *
                        quadratic.coefficient({std::min(i, j), std::max(i, j)}));
    }
  }
  return rows;
}

std::vector<Real> worked_eigenvalues(Task& task, const Expr& symbol, const Matrix& matrix) {
  Working& working = task.working;
  std::vector<Real> values = eigenvalues_of(matrix, task.variables.closed_forms);
  if (!working.is_wanted()) return values;
  const Expr lambda = formula::name("lambda");
  const document::Term entries = working.matrix(matrix);
  const bool is_hessian = symbol->text == "H";
  if (!working.is_new("eigenvalues " + formula::print(entries.expr))) {
    working.stage("Recall the eigenvalues");
  } else {
    working.stage(is_hessian ? "Find the Hessian's eigenvalues" : "Find the eigenvalues",
                  {is_diagonal(matrix) ? "Those of a diagonal matrix are its diagonal entries."
                                       : "They are the roots of the characteristic polynomial."});
    working.show(symbol, {entries});
    if (!is_diagonal(matrix)) {
      Variables letters;
      const Polynomial shift = letters.add_letter(lambda);
      const Polynomial characteristic =
          polynomial_of(characteristic_polynomial(matrix), shift.variables()[0]);
      const Expr shifted =
          combine(Kind::Subtract, {combine(Kind::Multiply, {lambda, formula::name("I")}), symbol});
      working.show(formula::call("det", {shifted}), {working.term(letters, characteristic)});
      if (matrix.size() <= 3) show_roots(working, letters, characteristic, 0);
      if (matrix.size() <= 3) return values;
    }
  }
  working.show(lambda, {working.numbers(values)});
  return values;
}

Finding eigenvalues(Task& task) {
  const Matrix matrix = matrix_asked(task);
  std::vector<Real> values = worked_eigenvalues(task, matrix_symbol(task), matrix);
  if (values.size() < matrix.size()) {
    throw Error("some of this matrix's eigenvalues are not real numbers", {},
                "those of a symmetric matrix all are");
  }
  return {.shape = values.size() == 1 ? number::Shape{} : number::Shape{values.size()},
          .values = std::move(values),
          .subject = formula::name("lambda"),
          .remark = {"the eigenvalues of ", matrix_symbol(task)}};
}

Finding condition_number(Task& task) {
  const Matrix matrix = matrix_asked(task);
  // A Hessian is symmetric, though its two halves are computed by different routes.
  for (std::size_t i = 0; task.search.operands[0].formula->text != "hessian" && i < matrix.size();
       ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (compare(matrix[i][j], matrix[j][i]) == 0) continue;
      throw Error("condition_number needs a symmetric matrix", {},
                  "for any other A, ask for sqrt(condition_number(A^T @ A))");
    }
  }
  const std::vector<Real> values = worked_eigenvalues(task, matrix_symbol(task), matrix);
  Real smallest = apply(Operation::Abs, values[0]);
  Real largest = smallest;
  for (const Real& value : values) {
    smallest = apply(Operation::Min, smallest, apply(Operation::Abs, value));
    largest = apply(Operation::Max, largest, apply(Operation::Abs, value));
  }
  const Expr kappa = formula::name("kappa");
  task.working.stage("Divide the largest by the smallest",
                     {"Each counts by its size, without its sign."});
  if (sign_of(smallest) == 0) {
    task.working.say({"The smallest is 0, so the matrix is singular."});
    return infinite(1, kappa);
  }
  const document::Term both = task.working.numbers({largest, smallest});
  std::vector<document::Term> terms = {task.working.number(largest / smallest)};
  if (both.exact) terms.insert(terms.begin(), {combine(Kind::Divide, both.expr->args)});
  task.working.show(kappa, terms);
  return {.values = {largest / smallest}, .subject = kappa, .remark = {"the condition number"}};
}

}  // namespace gradstep::unknowns
