// Linear systems, determinants and eigenvalues of small matrices.
#pragma once

#include "unknowns/math/closed_forms.hpp"
#include "unknowns/math/roots.hpp"

namespace gradstep::unknowns {

/// Row by row.
using Matrix = std::vector<std::vector<Real>>;
using PolynomialMatrix = std::vector<std::vector<Polynomial>>;

struct LinearSolution {
  bool exists = true;
  bool is_unique = true;
  std::vector<Real> values;  ///< One solution, if any exists.
};

/// The x with A x = b, by Gauss-Jordan elimination. A need not be square.
LinearSolution solve_linear(Matrix a, const std::vector<Real>& b);

/// By cofactors, for entries in any variables. Throws Error past the limit on its size.
Polynomial determinant(const PolynomialMatrix& a);

/// By Bareiss's elimination, for entries that hold no variable but x.
Coefficients determinant_in(PolynomialMatrix a, VariableId x);

/// det(λI - A). Throws Error past the limit on its size.
Coefficients characteristic_polynomial(const Matrix& a);

/// The real ones in increasing order, each as often as it occurs.
std::vector<Real> eigenvalues_of(const Matrix& a, ClosedForms& closed_forms);

bool is_diagonal(const Matrix& a);

}  // namespace gradstep::unknowns
