// The operations on single numbers from which every formula is built.
#pragma once

#include <cstdint>

namespace gradstep::number {

enum class Operation : std::uint8_t {
  // Of one operand, a.
  Identity,
  Negate,
  Square,
  Exp,
  Ln,
  Ln1p,   ///< ln(1 + a), accurate for small a.
  Log2,   ///< Exact on powers of 2.
  Log10,  ///< Exact on powers of 10.
  Sqrt,
  Sin,
  Cos,
  Tan,
  Erfc,
  Tanh,
  Logistic,  ///< 1/(1 + exp(-a)).
  Abs,
  Sign,
  Floor,
  Round,  ///< To a whole number, halves away from zero.
  // Of two operands, a and b.
  Add,
  Subtract,
  Multiply,
  Divide,
  Ratio,    ///< a/b, but 0 wherever a is 0: an optimizer's 0/0 is 0.
  TimesLn,  ///< a*ln(b), but 0 wherever a is 0, as entropy has it.
  Power,
  Max,
  Min,
  Less,  ///< Comparisons give 1 or 0.
  LessEqual,
  Equal,
  NotEqual,
  RoundDecimals,     ///< a rounded to b decimals, halves away from zero.
  RoundSignificant,  ///< a rounded to b significant digits.
};

constexpr bool takes_two(Operation operation) {
  return operation >= Operation::Add;
}

}  // namespace gradstep::number
