// Tensors of numbers as formulas: a number, a row, or a matrix.
#pragma once

#include <functional>
#include <span>

#include "document/document.hpp"
#include "number/digits.hpp"
#include "number/shape.hpp"

namespace gradstep::solution {

inline constexpr std::size_t longest_axis_shown = 8;
/// The most entries in one cell of a table.
inline constexpr std::size_t widest_cell = 4;

/// The longest axis to show of a value that is stated or asked for, and so wanted whole if it can
/// be.
constexpr std::size_t longest_axis_stated(std::size_t entries) {
  return entries <= 400 ? SIZE_MAX : longest_axis_shown;
}

/// Entry i is `print(i)`. The middle of an axis longer than `longest` is left out.
document::Term tensor_term(const number::Shape& shape,
                           const std::function<number::Printed(std::size_t)>& print,
                           std::size_t longest = longest_axis_shown);

/// Results, rounded as asked.
document::Term result_term(std::span<const number::Real> values, const number::Shape& shape,
                           const number::Rounding& rounding);

/// Numbers that go into a calculation: as the problem gives them, where they are short decimals.
document::Term operand_term(std::span<const number::Real> values, const number::Shape& shape,
                            const number::Rounding& rounding, int extra_digits = 0);

/// Numbers that the question states: in full however results are rounded, 2/3 as a fraction.
document::Term given_term(std::span<const number::Real> values, const number::Shape& shape,
                          const number::Rounding& rounding);

/// An operand, but 1e-8 where there would be zeros to count, and never 0.000 for what is not 0.
number::Printed readable_operand(const number::Real& value, const number::Rounding& rounding,
                                 int extra_digits);

}  // namespace gradstep::solution
