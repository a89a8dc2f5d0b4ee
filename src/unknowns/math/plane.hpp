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

/// For the terms of one degree of a polynomial in the variables 0 and 1: 1 or -1 if they have that
/// sign in every direction, 0 if they take both, and nothing if they only vanish in some.
std::optional<int> sign_of_form(const Polynomial& p, std::size_t degree);

/// For such a polynomial that is 0 at the origin, and stationary there but nowhere near: its sign
/// all round the origin, or 0 if it takes both signs however close.
int sign_near_origin(const Polynomial& p);

}  // namespace gradstep::unknowns
