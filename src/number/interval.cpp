// Each operation finds which ends of its operands give the least and the greatest result, and has
// MPFR work out those two. The tests hold all of this to MPFI, the interval library.
#include "number/interval.hpp"

#include <cstdlib>
#include <stdexcept>

#include "number/precision.hpp"

namespace gradstep::number::detail {
namespace {

using MpfrFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using MpfrOperation = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

/// 2 to this power is the first power of 2 past 10^largest_decade.
constexpr mpfr_exp_t largest_exponent = 3'321'929;

/// MPFR itself keeps pi and ln 2 for each thread, and only that thread can free them. This has it
/// do so when it ends. It holds no value of ours.
void free_constants_with_thread() {
  struct AtThreadEnd {
    ~AtThreadEnd() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
  };
  thread_local const AtThreadEnd at_end;
}

bool is_negative(mpfr_srcptr end) {
  return mpfr_sgn(end) < 0;
}

bool is_positive(mpfr_srcptr end) {
  return mpfr_sgn(end) > 0;
}

bool holds_zero(const Interval& a) {
  return !is_positive(a.low()) && !is_negative(a.high());
}

bool has_both_signs(const Interval& a) {
  return is_negative(a.low()) && is_positive(a.high());
}

bool reaches_power_of_two(mpfr_srcptr end, mpfr_exp_t exponent) {
  return mpfr_inf_p(end) || (mpfr_regular_p(end) && mpfr_get_exp(end) > exponent);
}

bool reaches_power_of_two(const Interval& a, mpfr_exp_t exponent) {
  return reaches_power_of_two(a.low(), exponent) || reaches_power_of_two(a.high(), exponent);
}

/// The ends of the operands at which an operation is least, or greatest.
struct Corner {
  mpfr_srcptr a;
  mpfr_srcptr b;
};

Interval between(MpfrOperation operation, Corner least, Corner greatest) {
  Interval out;
  operation(out.low(), least.a, least.b, MPFR_RNDD);
  operation(out.high(), greatest.a, greatest.b, MPFR_RNDU);
  return out;
}

/// For an operation that grows with each of its operands.
Interval end_by_end(MpfrOperation operation, const Interval& a, const Interval& b) {
  return between(operation, {a.low(), b.low()}, {a.high(), b.high()});
}

Interval rising(MpfrFunction function, const Interval& a) {
  Interval out;
  function(out.low(), a.low(), MPFR_RNDD);
  function(out.high(), a.high(), MPFR_RNDU);
  return out;
}

Interval falling(MpfrFunction function, const Interval& a) {
  Interval out;
  function(out.low(), a.high(), MPFR_RNDD);
  function(out.high(), a.low(), MPFR_RNDU);
  return out;
}

/// A function at one point, from one call: the true value is less than one step above the value
/// that was rounded down.
Interval at_point(MpfrFunction function, mpfr_srcptr point) {
  Interval out;
  function(out.low(), point, MPFR_RNDD);
  mpfr_set(out.high(), out.low(), MPFR_RNDU);
  mpfr_nextabove(out.high());
  return out;
}

Interval interval_difference(const Interval& a, const Interval& b) {
  return between(mpfr_sub, {a.low(), b.high()}, {a.high(), b.low()});
}

/// From minus the width to the width.
Interval spread_of(const Interval& a) {
  return interval_difference(a, a);
}

Interval interval_product(const Interval& a, const Interval& b) {
  if (!has_both_signs(a)) {
    // An end of b takes the end of a that pushes the product furthest its way.
    const auto lowering = [&](mpfr_srcptr end) { return is_negative(end) ? a.high() : a.low(); };
    const auto raising = [&](mpfr_srcptr end) { return is_negative(end) ? a.low() : a.high(); };
    const mpfr_srcptr for_least = is_negative(a.low()) ? b.high() : b.low();
    const mpfr_srcptr for_greatest = is_negative(a.low()) ? b.low() : b.high();
    return between(mpfr_mul, {lowering(for_least), for_least},
                   {raising(for_greatest), for_greatest});
  }
  if (!has_both_signs(b)) return interval_product(b, a);
  Interval out = between(mpfr_mul, {a.low(), b.high()}, {a.low(), b.low()});
  const Interval other = between(mpfr_mul, {a.high(), b.low()}, {a.high(), b.high()});
  mpfr_min(out.low(), out.low(), other.low(), MPFR_RNDD);
  mpfr_max(out.high(), out.high(), other.high(), MPFR_RNDU);
  return out;
}

Interval interval_quotient(const Interval& a, const Interval& b) {
  if (holds_zero(b)) undecided();
  const mpfr_srcptr for_least = is_positive(b.low()) ? a.low() : a.high();
  const mpfr_srcptr for_greatest = is_positive(b.low()) ? a.high() : a.low();
  return between(mpfr_div, {for_least, is_negative(for_least) ? b.low() : b.high()},
                 {for_greatest, is_negative(for_greatest) ? b.high() : b.low()});
}

Interval absolute(const Interval& a) {
  if (!is_negative(a.low())) return rising(mpfr_set, a);
  Interval out = falling(mpfr_neg, a);
  if (is_positive(a.high())) {
    mpfr_set_zero(out.low(), 1);
    mpfr_max(out.high(), out.high(), a.high(), MPFR_RNDU);
  }
  return out;
}

/// Sine or cosine: the value at one end, give or take the width, as the slope is at most 1.
/// Past 2^bits an interval is wider than a period, and reducing it would take very long.
Interval wave(MpfrFunction function, const Interval& a) {
  if (reaches_power_of_two(a, precision.bits)) return to_interval(Ball{0, 1});
  return end_by_end(mpfr_add, at_point(function, a.low()), spread_of(a));
}

/// Whether a width is above 0 and so small that a function is nearly straight across it.
bool is_narrow(mpfr_srcptr width) {
  return mpfr_regular_p(width) && is_positive(width) && !reaches_power_of_two(width, -32);
}

/// Of a narrow interval only the lower end needs the series: the upper is e^w times more, and
/// e^w <= 1 + w + w^2 for a width w <= 1.
Interval exponential(const Interval& a) {
  Interval spread = spread_of(a);
  mpfr_ptr growth = spread.high();
  if (!is_narrow(growth)) return rising(mpfr_exp, a);
  mpfr_fma(growth, growth, growth, growth, MPFR_RNDU);
  Interval out = at_point(mpfr_exp, a.low());
  mpfr_fma(out.high(), out.high(), growth, out.high(), MPFR_RNDU);
  return out;
}

/// Likewise with one logarithm: ln(high) <= ln(low) + (high - low)/low.
Interval logarithm(const Interval& a) {
  Interval spread = spread_of(a);
  mpfr_ptr growth = spread.high();
  mpfr_div(growth, growth, a.low(), MPFR_RNDU);
  if (!is_narrow(growth)) return rising(mpfr_log, a);
  Interval out = at_point(mpfr_log, a.low());
  mpfr_add(out.high(), out.high(), growth, MPFR_RNDU);
  return out;
}

/// Where e^-a is infinite to MPFR the result still holds the true value, with 0 as its lower end.
Interval logistic(const Interval& a) {
  return interval_quotient(to_interval(Ball{1, 0}), shifted(exponential(falling(mpfr_neg, a)), 1));
}

}  // namespace

Interval::Interval() {
  const std::size_t limbs = mpfr_custom_get_size(precision.bits) / sizeof(mp_limb_t);
  digits_ = std::make_unique<mp_limb_t[]>(2 * limbs);
  (mpfr_custom_init_set)(&low_, MPFR_ZERO_KIND, 0, precision.bits, digits_.get());
  (mpfr_custom_init_set)(&high_, MPFR_ZERO_KIND, 0, precision.bits, digits_.get() + limbs);
}

Interval to_interval(Fraction a) {
  MPFR_DECL_INIT(numerator, 64);
  MPFR_DECL_INIT(denominator, 64);
  mpfr_set_sj(numerator, a.numerator, MPFR_RNDN);
  mpfr_set_sj(denominator, a.denominator, MPFR_RNDN);
  Interval out;
  const bool is_rounded = mpfr_div(out.low(), numerator, denominator, MPFR_RNDD) != 0;
  mpfr_set(out.high(), out.low(), MPFR_RNDU);
  if (is_rounded) mpfr_nextabove(out.high());
  return out;
}

Interval to_interval(const mpq_class& a) {
  Interval out;
  mpfr_set_q(out.low(), a.get_mpq_t(), MPFR_RNDD);
  mpfr_set_q(out.high(), a.get_mpq_t(), MPFR_RNDU);
  return out;
}

Interval to_interval(Ball a) {
  Interval out;
  mpfr_set_d(out.low(), -a.radius, MPFR_RNDD);
  mpfr_set_d(out.high(), a.radius, MPFR_RNDU);
  return shifted(out, a.middle);
}

Interval pi_interval() {
  free_constants_with_thread();
  Interval out;
  mpfr_const_pi(out.low(), MPFR_RNDD);
  mpfr_const_pi(out.high(), MPFR_RNDU);
  return out;
}

Interval shifted(const Interval& a, double shift) {
  Interval out;
  mpfr_add_d(out.low(), a.low(), shift, MPFR_RNDD);
  mpfr_add_d(out.high(), a.high(), shift, MPFR_RNDU);
  return out;
}

double middle_of(const Interval& a) {
  Interval scratch;
  mpfr_ptr middle = scratch.low();
  mpfr_add(middle, a.low(), a.high(), MPFR_RNDN);
  mpfr_div_2ui(middle, middle, 1, MPFR_RNDN);
  return mpfr_get_d(middle, MPFR_RNDN);
}

Interval interval_function(Operation operation, const Interval& a) {
  free_constants_with_thread();
  switch (operation) {
    case Operation::Negate: return falling(mpfr_neg, a);
    case Operation::Square: return rising(mpfr_sqr, absolute(a));
    case Operation::Exp: return exponential(a);
    case Operation::Ln: return logarithm(a);
    case Operation::Ln1p: return rising(mpfr_log1p, a);
    case Operation::Log2: return rising(mpfr_log2, a);
    case Operation::Log10: return rising(mpfr_log10, a);
    case Operation::Sqrt: return rising(mpfr_sqrt, a);
    case Operation::Sin: return wave(mpfr_sin, a);
    case Operation::Cos: return wave(mpfr_cos, a);
    case Operation::Tan: return interval_quotient(wave(mpfr_sin, a), wave(mpfr_cos, a));
    case Operation::Erfc: return falling(mpfr_erfc, a);
    case Operation::Tanh: return rising(mpfr_tanh, a);
    case Operation::Logistic: return logistic(a);
    case Operation::Abs: return absolute(a);
    default: throw std::logic_error("not a function of one interval");
  }
}

Interval interval_arithmetic(Operation operation, const Interval& a, const Interval& b) {
  switch (operation) {
    case Operation::Add: return end_by_end(mpfr_add, a, b);
    case Operation::Subtract: return interval_difference(a, b);
    case Operation::Multiply: return interval_product(a, b);
    case Operation::Divide: return interval_quotient(a, b);
    case Operation::Max: return end_by_end(mpfr_max, a, b);
    case Operation::Min: return end_by_end(mpfr_min, a, b);
    default: throw std::logic_error("not a function of two intervals");
  }
}

Interval times_power_of_ten(const Interval& a, int exponent) {
  Interval power;
  mpfr_ui_pow_ui(power.low(), 10, std::abs(exponent), MPFR_RNDD);
  mpfr_ui_pow_ui(power.high(), 10, std::abs(exponent), MPFR_RNDU);
  return exponent < 0 ? interval_quotient(a, power) : interval_product(a, power);
}

void refuse_overflow(const Interval& a) {
  if (mpfr_nan_p(a.low()) || mpfr_nan_p(a.high())) undecided();
  if (!reaches_power_of_two(a, largest_exponent)) return;
  if (holds_zero(a) || !reaches_power_of_two(a.low(), largest_exponent) ||
      !reaches_power_of_two(a.high(), largest_exponent)) {
    undecided();
  }
  throw MathError("overflow: a value is larger than 10^1000000");
}

std::optional<int> proved_sign(const Interval& a) {
  const int low = mpfr_sgn(a.low());
  const int high = mpfr_sgn(a.high());
  return low == high ? std::optional(low) : std::nullopt;
}

void assume_on_tie(const Interval& a) {
  if (reaches_power_of_two(spread_of(a), -tie_bits)) undecided();
  assume_tie();
}

WholeEnds whole_ends(const Interval& a, int (*to_whole)(mpfr_ptr, mpfr_srcptr)) {
  if (reaches_power_of_two(a, precision.bits - 1)) undecided();
  Interval whole;
  to_whole(whole.low(), a.low());
  to_whole(whole.high(), a.high());
  WholeEnds ends;
  mpfr_get_z(ends.low.get_mpz_t(), whole.low(), MPFR_RNDN);
  mpfr_get_z(ends.high.get_mpz_t(), whole.high(), MPFR_RNDN);
  return ends;
}

}  // namespace gradstep::number::detail
