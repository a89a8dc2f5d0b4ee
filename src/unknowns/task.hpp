// One call such as solve(...), with its operands as formulas in its unknowns. Each file in kinds/
// takes a Task to a Finding, and writes its working on the way.
#pragma once

#include "unknowns/expansion.hpp"
#include "unknowns/math/curve.hpp"
#include "unknowns/working.hpp"

namespace gradstep::unknowns {

using SearchKind = catalog::Search::Kind;

/// A function of straight pieces.
struct BrokenLine {
  formula::Expr input;
  formula::Expr output;
  document::Path joints;
  double first_slope = 0;
  double last_slope = 0;
};

/// What a picture of a finding needs. Most findings leave it empty.
struct Plot {
  BrokenLine line;
  double largest_rate = 0;
  std::optional<double> best_rate;
};

/// Numbers, or else a formula. No numbers at all means that there is no solution.
struct Finding {
  number::Shape shape;
  std::vector<Real> values;
  formula::Expr formula;
  formula::Expr closed_form;  ///< Of the numbers, if all have one: [-sqrt(2), 1/3].
  formula::Expr subject;      ///< What the closing line says that they are: w, λ, κ.
  document::Prose remark;     ///< After them in that line.
  int infinite = 0;           ///< 1 or -1 where the formula is inf or -inf.
  Plot plot;
};

/// The answer inf or -inf.
inline Finding infinite(int sign, formula::Expr subject) {
  const formula::Expr name = formula::name("inf");
  return {.shape = {0},
          .formula = sign < 0 ? formula::combine(formula::Kind::Negate, {name}) : name,
          .subject = std::move(subject),
          .infinite = sign};
}

struct Task {
  /// With `wants_formula` the letters of a stand-in are left open, and a Taylor polynomial is
  /// written out. Otherwise they, and its unknowns, have their stated values.
  Task(const plan::Plan& planned, const plan::Searches& all, const plan::Search& call,
       std::span<const Real> given, Working& written, bool wants_formula);

  /// The unknowns are the variables from 0 to this.
  std::size_t count() const { return search.unknowns.size(); }
  bool is(SearchKind kind) const { return search.is(kind); }
  formula::Expr symbol(VariableId id) const { return working.symbols(variables[id].letter); }
  /// All the unknowns: w, or [w, b].
  formula::Expr point_symbol() const;
  formula::Expr subject() const { return working.subject(search.operands[0]); }
  document::Term term(const Polynomial& p) const { return working.term(variables, p); }
  /// Tidied, for an answer in letters.
  formula::Expr formula(const Polynomial& p) const;

  /// The one number that is studied. Throws Error for a tensor.
  Polynomial function() const;
  /// The same for two asks that study one function.
  std::string key() const;
  /// The values that the problem itself gives the unknowns.
  Replacements stated_values();
  /// The range that the call gives, or the whole line.
  Range range() const;
  /// Whether p is a polynomial of at most this degree in the unknowns. It may hold other letters.
  bool has_degree_at_most(const Polynomial& p, std::size_t degree) const;
  void require_numbers() const;
  void require_one_unknown() const;
  /// A list of points as an answer: one alone has the unknowns' own shape.
  Finding points(const std::vector<std::vector<Real>>& found) const;

  const plan::Plan& plan;
  const plan::Search& search;
  std::span<const Real> numbers;
  Working& working;
  Variables variables;
  std::vector<plan::Unknown> open_letters;  ///< The variables after the unknowns.
  bool stands_in = false;   ///< Numbers stand in for letters, so that a formula can be compared.
  bool in_letters = false;  ///< The answer is a formula.
  std::vector<Tensor> operands;
  std::vector<Tensor> arguments;

 private:
  void expand();
};

// kinds/equations.cpp
Finding solve_equations(Task& task);
/// The working that solves p = 0 for a polynomial in x alone.
void show_roots(Working& working, const Variables& variables, const Polynomial& p, VariableId x);
/// The zeros of a smooth formula in the one unknown, with their working.
std::vector<Real> worked_zeros(Task& task, const Curve& curve, const Polynomial& formula,
                               const Range& range);
/// Solves formulas = 0 that are linear in the unknowns, with the working.
LinearSolution worked_linear(Task& task, const Tensor& formulas);
/// The same where the coefficients hold other letters.
Finding linear_in_letters(Task& task, const Tensor& formulas);
/// The working for two polynomials in two unknowns, given where both are 0.
void show_elimination(Task& task, const Tensor& formulas,
                      const std::vector<std::vector<Real>>& points);
/// "for x < 2", or nothing for the whole line.
document::Prose range_in_words(const Task& task, const Range& range);

// kinds/line_extrema.cpp, for one unknown, and kinds/extrema.cpp.
Finding stationary_on_line(Task& task);
Finding optimum_on_line(Task& task);
Finding stationary_points(Task& task);
Finding optimum(Task& task);
Finding convexity(Task& task);

// kinds/spectrum.cpp
Finding eigenvalues(Task& task);
Finding condition_number(Task& task);
/// Of a quadratic in the unknowns.
Matrix hessian_of(const Task& task, const Polynomial& quadratic);
/// The eigenvalues, with a stage of working unless this matrix has had one.
std::vector<Real> worked_eigenvalues(Task& task, const formula::Expr& symbol, const Matrix& matrix);

// kinds/rates.cpp
Finding learning_rate(Task& task);

// kinds/taylor.cpp
Finding taylor_polynomial(Task& task);

// kinds/shapes.cpp
Finding decision_boundary(Task& task);
Finding joints(Task& task);
Finding limit(Task& task);

}  // namespace gradstep::unknowns
