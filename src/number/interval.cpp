#include "number/interval.hpp"

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "number/precision.hpp"

namespace gradstep::number::detail {
namespace {

/// 2 to this power is the first power of 2 past 10^largest_decade.
constexpr mpfr_exp_t largest_exponent = 3'321'929;

/// Ends that this thread is done with. Using them again spares a third of a run's time.
struct Spares {
  std::array<__mpfi_struct, 16> ends;
  std::size_t count;
  std::size_t room;  ///< 0 unless a ThreadMemory will free them.
};
constinit thread_local Spares spares{};

/// Frees the spares, and the pi and ln 2 that MPFR keeps for each thread.
struct ThreadMemory {
  ThreadMemory() { spares.room = spares.ends.size(); }
  ~ThreadMemory() {
    spares.room = 0;
    while (spares.count > 0) mpfi_clear(&spares.ends[--spares.count]);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  }
};

bool reaches_power_of_two(mpfr_srcptr end, mpfr_exp_t exponent) {
  return mpfr_inf_p(end) || (mpfr_regular_p(end) && mpfr_get_exp(end) > exponent);
}

bool reaches_power_of_two(const Interval& a, mpfr_exp_t exponent) {
  return reaches_power_of_two(a.low(), exponent) || reaches_power_of_two(a.high(), exponent);
}

/// Sine or cosine: the value at one end, give or take the width, as the slope is at most 1.
/// Past 2^bits an interval is wider than a period, and reducing it would take very long.
void wave(Interval& out, const Interval& a, int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) {
  if (reaches_power_of_two(a, precision.bits)) {
    mpfi_interv_si(out, -1, 1);
    return;
  }
  function(out.low(), a.low(), MPFR_RNDD);
  mpfr_set(out.high(), out.low(), MPFR_RNDU);
  mpfr_nextabove(out.high());
  Interval spread;
  mpfi_sub(spread, a, a);
  mpfi_add(out, out, spread);
}

void tangent(Interval& out, const Interval& a) {
  Interval cosine;
  wave(cosine, a, mpfr_cos);
  if (mpfi_has_zero(cosine)) undecided();
  wave(out, a, mpfr_sin);
  mpfi_div(out, out, cosine);
}

/// Whether a width is above 0 and so small that a function is nearly straight across it.
bool is_narrow(mpfr_srcptr width) {
  return mpfr_regular_p(width) && mpfr_sgn(width) > 0 && !reaches_power_of_two(width, -32);
}

/// Of a narrow interval only the lower end needs the series: the upper is e^w times more, and
/// e^w <= 1 + w + w^2 for a width w <= 1. `out` may be `a`.
void exponential(Interval& out, const Interval& a) {
  Interval scratch;
  mpfr_ptr growth = scratch.high();
  mpfr_sub(growth, a.high(), a.low(), MPFR_RNDU);
  if (!is_narrow(growth)) {
    mpfi_exp(out, a);
    return;
  }
  mpfr_fma(growth, growth, growth, growth, MPFR_RNDU);
  mpfr_exp(out.low(), a.low(), MPFR_RNDD);
  mpfr_set(out.high(), out.low(), MPFR_RNDU);
  mpfr_nextabove(out.high());
  mpfr_fma(out.high(), out.high(), growth, out.high(), MPFR_RNDU);
}

/// Likewise with one logarithm: ln(high) <= ln(low) + (high - low)/low.
void logarithm(Interval& out, const Interval& a) {
  Interval scratch;
  mpfr_ptr growth = scratch.high();
  mpfr_sub(growth, a.high(), a.low(), MPFR_RNDU);
  mpfr_div(growth, growth, a.low(), MPFR_RNDU);
  if (!is_narrow(growth)) {
    mpfi_log(out, a);
    return;
  }
  mpfr_log(out.low(), a.low(), MPFR_RNDD);
  mpfr_set(out.high(), out.low(), MPFR_RNDU);
  mpfr_nextabove(out.high());
  mpfr_add(out.high(), out.high(), growth, MPFR_RNDU);
}

/// Where e^-a is infinite to MPFR the result still holds the true value, with 0 as its lower end.
void logistic(Interval& out, const Interval& a) {
  mpfi_neg(out, a);
  exponential(out, out);
  mpfi_add_ui(out, out, 1);
  mpfi_inv(out, out);
}

/// erfc falls, so the ends change places.
void erfc(Interval& out, const Interval& a) {
  mpfr_erfc(out.low(), a.high(), MPFR_RNDD);
  mpfr_erfc(out.high(), a.low(), MPFR_RNDU);
}

}  // namespace

Interval::Interval() {
  thread_local const ThreadMemory memory;
  if (spares.count == 0) {
    mpfi_init2(&ends_, precision.bits);
    return;
  }
  ends_ = spares.ends[--spares.count];
  if (mpfr_get_prec(low()) != precision.bits) mpfi_set_prec(&ends_, precision.bits);
}

Interval::Interval(Interval&& other) noexcept
    : ends_(other.ends_), owns_ends_(std::exchange(other.owns_ends_, false)) {}

Interval& Interval::operator=(Interval&& other) noexcept {
  std::swap(ends_, other.ends_);
  std::swap(owns_ends_, other.owns_ends_);
  return *this;
}

Interval::~Interval() {
  if (!owns_ends_) return;
  if (spares.count < spares.room) {
    spares.ends[spares.count++] = ends_;
  } else {
    mpfi_clear(&ends_);
  }
}

Interval interval_function(Operation operation, const Interval& a) {
  Interval out;
  switch (operation) {
    case Operation::Negate: mpfi_neg(out, a); break;
    case Operation::Square: mpfi_sqr(out, a); break;
    case Operation::Exp: exponential(out, a); break;
    case Operation::Ln: logarithm(out, a); break;
    case Operation::Ln1p: mpfi_log1p(out, a); break;
    case Operation::Log2: mpfi_log2(out, a); break;
    case Operation::Log10: mpfi_log10(out, a); break;
    case Operation::Sqrt: mpfi_sqrt(out, a); break;
    case Operation::Sin: wave(out, a, mpfr_sin); break;
    case Operation::Cos: wave(out, a, mpfr_cos); break;
    case Operation::Tan: tangent(out, a); break;
    case Operation::Erfc: erfc(out, a); break;
    case Operation::Tanh: mpfi_tanh(out, a); break;
    case Operation::Logistic: logistic(out, a); break;
    case Operation::Abs: mpfi_abs(out, a); break;
    default: throw std::logic_error("not a function of one interval");
  }
  return out;
}

Interval interval_arithmetic(Operation operation, const Interval& a, const Interval& b) {
  Interval out;
  switch (operation) {
    case Operation::Add: mpfi_add(out, a, b); break;
    case Operation::Subtract: mpfi_sub(out, a, b); break;
    case Operation::Multiply: mpfi_mul(out, a, b); break;
    case Operation::Divide: mpfi_div(out, a, b); break;
    case Operation::Max:
      mpfr_max(out.low(), a.low(), b.low(), MPFR_RNDD);
      mpfr_max(out.high(), a.high(), b.high(), MPFR_RNDU);
      break;
    case Operation::Min:
      mpfr_min(out.low(), a.low(), b.low(), MPFR_RNDD);
      mpfr_min(out.high(), a.high(), b.high(), MPFR_RNDU);
      break;
    default: throw std::logic_error("not a function of two intervals");
  }
  return out;
}

Interval times_power_of_ten(const Interval& a, long exponent) {
  Interval power;
  mpfr_ui_pow_ui(power.low(), 10, std::labs(exponent), MPFR_RNDD);
  mpfr_ui_pow_ui(power.high(), 10, std::labs(exponent), MPFR_RNDU);
  return interval_arithmetic(exponent < 0 ? Operation::Divide : Operation::Multiply, a, power);
}

void refuse_overflow(const Interval& a) {
  if (mpfi_nan_p(a)) undecided();
  if (!reaches_power_of_two(a, largest_exponent)) return;
  if (mpfi_has_zero(a) || !reaches_power_of_two(a.low(), largest_exponent) ||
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
  Interval spread;
  mpfi_sub(spread, a, a);
  if (reaches_power_of_two(spread, -tie_bits)) undecided();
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
