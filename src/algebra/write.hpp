// Terms as formulas of our language, with indices turned back into matrix notation:
// Σₖ Aₖᵢxₖ is Aᵀx, uᵢvⱼ is outer(u, v), and δᵢⱼpᵢ is diag(p).
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "algebra/term.hpp"

namespace gradstep::algebra {

/// A term has no matrix form, as the derivative of a matrix by a matrix has none.
class NoMatrixForm : public std::exception {};

/// The user's own habits, which the formulas follow.
struct Style {
  /// What to write for a symbol, if not its own formula.
  std::function<formula::Expr(Term entry)> symbol;
  bool decimals = false;  ///< 0.17 rather than 17/100.
  bool halves = false;    ///< But 3/4 rather than 0.75.
  bool means = false;     ///< mean(x) rather than sum(x)/N.
  /// Sums over these sizes are written with an index, as sum(x[i], i).
  Terms indexed_sizes;
  bool indexes_all = false;     ///< Every sum is.
  std::set<std::string> taken;  ///< Names that no index may have.
};

/// An index variable that is written by name, rather than being an axis.
using NamedIndices = std::vector<std::pair<Term, std::string>>;

/// A name for one more index.
std::string next_index_name(const Style& style, const NamedIndices& named);

/// The formula of a tensor, in exactly its shape. Throws NoMatrixForm, and TooLarge.
formula::Expr write(const Tensor& tensor, const Style& style = {}, NamedIndices named = {});

/// The same for a vector that is a 1 x n row.
formula::Expr write_row(const Tensor& tensor, const Style& style, NamedIndices named);

/// The transpose of a formula, without ^T^T.
formula::Expr transposed(const formula::Expr& expr);

}  // namespace gradstep::algebra
