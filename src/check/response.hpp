// Reading an answer as a student types it. Its digits count as typed.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/wide_float.hpp"
#include "formula/expr.hpp"
#include "number/real.hpp"

namespace gradstep::check {

/// One entry of an answer.
struct Typed {
  std::string text;  ///< In ASCII, with a decimal point.
  number::Real number;
  WideFloat value;
  /// One unit of its last place. For a calculation, by how much it moves if each rounded number in
  /// it moves by one unit. It is 0 for what is exact: a fraction, sqrt(2)/2, a label.
  WideFloat unit;
  int digits = 0;  ///< Significant ones, without zeros at the end.
  bool is_calculation = false;
};

/// What kind of answer an ask takes.
struct AnswerForm {
  enum class Kind {
    Number,
    Count,  ///< A whole number that has no rounding, so that 63,338 cannot be a decimal.
    Share,  ///< It may be given as a percentage.
    Label,
  };

  Kind kind = Kind::Number;
  std::size_t entries = 1;
  std::span<const std::string> classes;
  /// The numbers that the problem states. In a calculation they are exact.
  std::span<const number::Real> stated;
};

/// The entries of `text`, row by row. Throws an Error that says why it cannot be read.
std::vector<Typed> read_response(std::string_view text, const AnswerForm& form);

/// 0.6632 and 0.54 look like rounded values; 2, 0.1 and what the problem states do not.
bool looks_rounded(const formula::Expr& part, std::span<const number::Real> stated);

/// Where the = of "ASK=VALUE" stands, or npos. Either side may hold more of them.
std::size_t end_of_ask(std::string_view text);

/// What follows the last = of "J = 0.883" or "w = 2.5 - 0.07 = 2.43".
std::string_view last_side(std::string_view text);

}  // namespace gradstep::check
