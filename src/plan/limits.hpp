// The sizes past which a problem is refused before it is run. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace gradstep::plan {

inline constexpr std::size_t max_nodes = 1'000'000;
/// Over all of a plan's tensors, for one sample.
inline constexpr std::size_t max_total_entries = 40'000'000;
/// Each row of a Jacobian or a Hessian costs one backward pass.
inline constexpr std::size_t max_jacobian_rows = 500;
/// sum(term, i) is planned term by term.
inline constexpr std::size_t max_indexed_terms = 500;
/// How deeply formulas may nest once `functions` are expanded.
inline constexpr int max_formula_depth = 1'000;
/// The nodes that one call of a problem's own function may expand to.
inline constexpr std::size_t max_expansion = 20'000;
/// The numbers that all answers together may hold.
inline constexpr std::size_t max_answer_entries = 1'000'000;

}  // namespace gradstep::plan
