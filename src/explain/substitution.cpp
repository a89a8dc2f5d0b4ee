// Trying a substitution with more and more digits, as a reader with a calculator would.
#include "explain/substitution.hpp"

#include <cmath>

#include "explain/calculator.hpp"
#include "solution/values.hpp"

namespace gradstep::explain {
namespace {

using number::Real;

/// A near miss earns a few more digits, so that the last printed digit comes out too. Only a
/// cancellation earns many.
constexpr int digits_for_last_place = 2;
constexpr int most_extra_digits = 40;

/// The unit to which a substitution must agree. An exact "1" is held to more than its one digit.
Real unit_of(const number::Printed& result, const Real& value, const number::Rounding& rounding) {
  const bool is_fraction = result.text.find('/') != std::string::npos;
  if (!is_fraction && (!result.exact || rounding.kind != number::Rounding::Kind::Automatic)) {
    return number::last_place(result.text);
  }
  const Real relative = apply(number::Operation::Abs, value) / Real(10'000);
  const Real unit =
      apply(number::Operation::Min, Real::parse("0.0001"), value.whole() == 0 ? Real(1) : relative);
  return is_fraction ? unit : apply(number::Operation::Min, unit, number::last_place(result.text));
}

/// By how many units a substitution misses its result; infinite if it has no value.
double miss_of(const formula::Expr& substitution, const Real& value, const Real& unit) {
  try {
    return std::abs(((calculate(substitution) - value) / unit).approximate());
  } catch (const number::MathError&) {
    return HUGE_VAL;
  }
}

}  // namespace

Substitution substitute(const formula::Expr& pattern, const EntryFormula& formula,
                        const Frame& frame, const number::Printed& result,
                        const number::Rounding& rounding) {
  const Real value = number::read_printed(result.text);
  const Real unit = unit_of(result, value, rounding);
  Substitution acceptable;
  for (int extra = 0; extra <= most_extra_digits; extra += extra < 8 ? 1 : 4) {
    Substitution attempt{.extra_digits = extra};
    attempt.expr = plan::filled_in(pattern, [&](std::size_t i) {
      const Operand& operand = formula.operands[i];
      number::Printed printed = solution::readable_operand(
          frame.values(operand.node, operand.sample)[operand.entry], rounding, extra);
      attempt.exact = attempt.exact && printed.exact;
      return formula::numeral(std::move(printed.text));
    });
    if (formula.is_abridged) return attempt;
    const double miss = miss_of(attempt.expr, value, unit);
    attempt.is_exactly_zero =
        miss == 0 && result.exact && value.whole() == 0 && calculate(attempt.expr).is_exact();
    if (miss < 0.499 || (attempt.exact && miss <= 1)) return attempt;
    if (miss < 0.999 && !acceptable.expr) acceptable = attempt;
    if (attempt.exact ||
        (acceptable.expr && extra >= acceptable.extra_digits + digits_for_last_place))
      break;
  }
  return acceptable;
}

}  // namespace gradstep::explain
