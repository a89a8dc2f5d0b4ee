// All real points at which two polynomials in two variables are both 0.
//
// Their resultant in y is a polynomial in x that is 0 wherever they share a root y, so its roots
// include every x. At each such x the y's are the roots of the two polynomials' greatest common
// divisor. Euclid's algorithm finds that with x still a variable, so that whether a coefficient
// vanishes there is decided exactly, by `sign_at`.
#pragma once

#include "unknowns/math/roots.hpp"

namespace gradstep::unknowns {

/// In increasing order of x, then of y. Nothing if the two share a factor, so that their common
/// zeros may fill a curve.
std::optional<std::vector<std::vector<Real>>> common_zeros(const Polynomial& f, const Polynomial& g,
                                                           VariableId x, VariableId y);

}  // namespace gradstep::unknowns
