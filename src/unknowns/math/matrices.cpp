#include "unknowns/math/matrices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "number/enclosure.hpp"
#include "unknowns/limits.hpp"

namespace gradstep::unknowns {
namespace {

/// The row from `first` on whose entry in the column is not 0. The largest is tried first, since
/// its sign is the easiest to prove.
std::optional<std::size_t> pivot_row(const Matrix& a, std::size_t first, std::size_t column) {
  const auto size = [&](std::size_t row) { return std::abs(a[row][column].approximate()); };
  std::size_t largest = first;
  for (std::size_t row = first; row < a.size(); ++row) {
    if (size(row) > size(largest)) largest = row;
  }
  for (std::size_t row = first; row < a.size(); ++row) {
    if (sign_of(a[largest][column]) != 0) return largest;
    if (sign_of(a[row][column]) != 0) return row;
  }
  return std::nullopt;
}

}  // namespace

LinearSolution solve_linear(Matrix a, const std::vector<Real>& b) {
  const std::size_t columns = a[0].size();
  for (std::size_t row = 0; row < a.size(); ++row) a[row].push_back(b[row]);
  std::vector<std::size_t> pivot_columns;
  for (std::size_t column = 0; column < columns; ++column) {
    const std::size_t rank = pivot_columns.size();
    const std::optional<std::size_t> pivot = pivot_row(a, rank, column);
    if (!pivot) continue;
    std::swap(a[rank], a[*pivot]);
    for (std::size_t row = 0; row < a.size(); ++row) {
      if (row == rank) continue;
      const Real factor = a[row][column] / a[rank][column];
      for (std::size_t i = column + 1; i <= columns; ++i)
        a[row][i] = a[row][i] - factor * a[rank][i];
    }
    pivot_columns.push_back(column);
  }
  LinearSolution solution{true, pivot_columns.size() == columns, std::vector<Real>(columns)};
  for (std::size_t row = 0; row < a.size(); ++row) {
    if (row < pivot_columns.size()) {
      solution.values[pivot_columns[row]] = a[row][columns] / a[row][pivot_columns[row]];
    } else if (sign_of(a[row][columns]) != 0) {
      return {false, false};
    }
  }
  return solution;
}

Polynomial determinant(const PolynomialMatrix& a) {
  if (a.size() > max_size_in_letters) {
    throw Error(
        fmt::format("a determinant in letters may have at most {} rows", max_size_in_letters));
  }
  if (a.empty()) return Real(1);
  Polynomial sum;
  for (std::size_t row = 0; row < a.size(); ++row) {
    PolynomialMatrix rest;
    for (std::size_t other = 0; other < a.size(); ++other) {
      if (other != row) rest.emplace_back(a[other].begin() + 1, a[other].end());
    }
    const Polynomial term = a[row][0] * determinant(rest);
    sum = row % 2 == 0 ? sum + term : sum - term;
  }
  return sum;
}

/// After k rounds each entry is a minor of size k + 1, so the division by the last pivot is exact.
Coefficients determinant_in(PolynomialMatrix a, VariableId x) {
  Coefficients last_pivot = {Real(1)};
  for (std::size_t k = 0; k < a.size(); ++k) {
    std::size_t pivot = k;
    while (pivot < a.size() && coefficients_of(a[pivot][k], x).empty()) ++pivot;
    if (pivot == a.size()) return {};
    if (pivot != k) {
      // Swapping two rows and negating one leaves the determinant as it is.
      std::swap(a[k], a[pivot]);
      for (Polynomial& entry : a[k]) entry = -entry;
    }
    for (std::size_t row = k + 1; row < a.size(); ++row) {
      for (std::size_t column = k + 1; column < a.size(); ++column) {
        Coefficients cross;
        for (const Polynomial& power :
             (a[k][k] * a[row][column] - a[row][k] * a[k][column]).in_powers_of(x)) {
          cross.push_back(power.coefficient());
        }
        a[row][column] = polynomial_of(exact_quotient(std::move(cross), last_pivot), x);
      }
    }
    last_pivot = coefficients_of(a[k][k], x);
  }
  return last_pivot;
}

Coefficients characteristic_polynomial(const Matrix& a) {
  if (a.size() > max_matrix_size) {
    throw Error(
        fmt::format("this needs the eigenvalues of a matrix of {} rows, and the limit is {}",
                    a.size(), max_matrix_size));
  }
  PolynomialMatrix shifted(a.size());
  for (std::size_t row = 0; row < a.size(); ++row) {
    for (const Real& entry : a[row]) shifted[row].emplace_back(-entry);
    shifted[row][row] += Polynomial::variable(0);
  }
  return determinant_in(std::move(shifted), 0);
}

bool is_diagonal(const Matrix& a) {
  for (std::size_t row = 0; row < a.size(); ++row) {
    for (std::size_t column = 0; column < a.size(); ++column) {
      if (row != column && number::sign_if_proved(a[row][column]) != 0) return false;
    }
  }
  return true;
}

std::vector<Real> eigenvalues_of(const Matrix& a, ClosedForms& closed_forms) {
  std::vector<Real> values;
  if (is_diagonal(a)) {
    for (std::size_t i = 0; i < a.size(); ++i) values.push_back(a[i][i]);
    std::ranges::sort(values, [](const Real& x, const Real& y) { return compare(x, y) < 0; });
    return values;
  }
  const Coefficients characteristic = characteristic_polynomial(a);
  const std::vector<Root> roots = real_roots(characteristic);
  closed_forms.note_surds(roots);
  for (const Root& root : roots) {
    values.insert(values.end(), multiplicity(characteristic, root), root.value);
  }
  return values;
}

}  // namespace gradstep::unknowns
