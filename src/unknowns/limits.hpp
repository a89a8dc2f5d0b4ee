// The sizes past which an ask for an unknown is refused. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace gradstep::unknowns {

inline constexpr std::size_t max_degree = 40;
inline constexpr std::size_t max_terms = 2'000;
/// Different calls such as sigmoid(2x + 1) in one formula.
inline constexpr std::size_t max_calls = 500;
/// Of a matrix whose eigenvalues are wanted, and so also of the unknowns of a quadratic loss.
inline constexpr std::size_t max_matrix_size = 16;
/// Of a determinant whose entries are not all numbers.
inline constexpr std::size_t max_size_in_letters = 5;
/// Operations on terms, in writing a value as a formula in its unknowns.
inline constexpr double max_work = 2e6;

/// The highest precision that is tried.
inline constexpr int max_bits = 16384;

}  // namespace gradstep::unknowns
