// A function of one unknown: its smooth pieces, its zeros and its limits.
//
// The line is cut wherever a max, an abs or a comparison switches, and wherever a divisor or the
// argument of a logarithm or a root is 0. Between two cuts the function is one smooth formula, or
// is not defined at all.
#pragma once

#include "unknowns/math/roots.hpp"
#include "unknowns/math/variables.hpp"

namespace gradstep::unknowns {

/// The numbers between two ends. A missing end is infinite.
struct Range {
  std::optional<Real> low;
  std::optional<Real> high;

  bool has_inside(const Real& x) const {
    return (!low || compare(*low, x) < 0) && (!high || compare(x, *high) < 0);
  }
  /// Some number inside.
  Real sample() const;
};

struct Piece {
  Range range;
  std::optional<Polynomial> formula;  ///< Missing where the function is not defined.
};

/// One step in solving an equation, for the working: `left` = each of `right`.
struct Reduction {
  Polynomial left;
  std::vector<Real> right;
};

struct Limit {
  int infinite = 0;  ///< 1 or -1 where it grows without bound.
  Real value;
};

class Curve {
 public:
  /// The function is defined where all calls that `variables` has so far are. Throws Error where
  /// the cuts cannot all be found.
  Curve(Variables& variables, VariableId x, Polynomial function, const Range& range = {});

  /// From left to right.
  const std::vector<Piece>& pieces() const { return pieces_; }
  /// The finite ends of the pieces, from left to right.
  std::vector<Real> ends() const;
  /// Missing where the function is not defined.
  std::optional<Real> value(const Real& at) const;

  /// Where a smooth formula, which is not 0 throughout, is 0 inside a range on which it is defined.
  /// Throws Error if it cannot be proved that none is missed.
  std::vector<Real> zeros(const Polynomial& formula, const Range& range,
                          std::vector<Reduction>* steps = nullptr) const;

  /// At the right end of a piece for `side` 1, and at its left for -1. In asymptotes.cpp.
  Limit limit(const Piece& piece, int side) const;

 private:
  std::optional<std::vector<Real>> zeros_by_algebra(const Polynomial& formula,
                                                    std::vector<Reduction>& steps) const;
  std::optional<std::vector<Real>> where_equal(VariableId id, const Real& target,
                                               std::vector<Reduction>& steps) const;
  std::vector<Real> zeros_by_halving(const Polynomial& formula, const Range& range) const;

  Variables& variables_;
  VariableId x_;
  Polynomial function_;
  std::vector<VariableId> restricted_;  ///< The calls that are not defined everywhere.
  std::vector<Piece> pieces_;
};

/// What the one operand of a call that holds x must be for the call to equal `target`: ln(t) for
/// exp(u) = t. Nothing if the call has no inverse. Throws MathError if it never takes that value.
struct Inversion {
  Polynomial operand;
  Polynomial value;
};
std::optional<Inversion> inverted(Variables& variables, VariableId call, VariableId x,
                                  const Polynomial& target);

/// Whether the operation is defined only for some operands.
bool is_restricted(Operation operation);

/// Sorted, each once.
void put_in_order(std::vector<Real>& values);

}  // namespace gradstep::unknowns
