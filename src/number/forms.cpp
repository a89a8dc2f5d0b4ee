// Conversions between the forms of a Real. GMP's own integers are `long`s, which have only 32 bits
// on some targets, so a 64-bit integer goes in and out through the two functions at the top.
#include "number/forms.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace gradstep::number {

using detail::Access;
using detail::Form;
using detail::Interval;
using detail::precision;

namespace {

void set_whole(mpz_ptr big, std::int64_t whole) {
  if (std::in_range<long>(whole)) return mpz_set_si(big, static_cast<long>(whole));
  const std::uint64_t size = detail::magnitude(whole);
  mpz_import(big, 1, 1, sizeof size, 0, 0, &size);
  if (whole < 0) mpz_neg(big, big);
}

std::optional<std::int64_t> machine_whole(const mpz_class& big) {
  if (mpz_sizeinbase(big.get_mpz_t(), 2) > 63) return std::nullopt;
  if (big.fits_slong_p()) return big.get_si();
  std::int64_t size = 0;
  mpz_export(&size, nullptr, 1, sizeof size, 0, 0, big.get_mpz_t());
  return sgn(big) * size;
}

[[gnu::noinline]] double nearest_double(const mpq_class& fraction) {
  mpfr_t nearest;
  mpfr_init2(nearest, std::numeric_limits<double>::digits);
  mpfr_set_q(nearest, fraction.get_mpq_t(), MPFR_RNDN);
  const double value = mpfr_get_d(nearest, MPFR_RNDN);
  mpfr_clear(nearest);
  return value;
}

}  // namespace

void Real::retain() const noexcept {
  value_.shared->owners.fetch_add(1, std::memory_order_relaxed);
}

[[gnu::noinline]] void Real::release() const noexcept {
  if (value_.shared->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (form_ == Form::BigFraction) {
    delete static_cast<const detail::SharedValue<mpq_class>*>(value_.shared);
  } else {
    delete static_cast<const detail::SharedInterval*>(value_.shared);
  }
}

Real Real::uncertified(double value, double margin) {
  return {{.ball = {value, margin}}, Form::Uncertified};
}

Real Real::centre() const {
  if (form_ == Form::Ball || form_ == Form::WideBall) {
    const double middle = approximate();
    return form_ == Form::Ball ? Access::make(detail::exactly(middle))
                               : Access::make(detail::widely(middle));
  }
  return *this;
}

Real Real::in_doubles() const {
  if (form_ == Form::Uncertified) return *this;
  if (form_ == Form::Fraction && whole() && fits_doubles(value_.fraction)) {
    return uncertified(approximate());
  }
  const auto [middle, radius] = detail::to_ball(*this);
  return uncertified(middle, radius);
}

Real Real::pi() {
  if (precision.balls == detail::Balls::OneDouble)
    return Access::make(detail::rounded(std::numbers::pi, 0));
  if (precision.balls == detail::Balls::TwoDoubles) return enclosing(detail::pi_interval());
  return Access::make(detail::pi_interval(), {}, {1, 1}, true);
}

std::optional<std::int64_t> Real::whole() const {
  switch (form_) {
    case Form::Fraction: {
      const auto [numerator, denominator] = value_.fraction;
      if (numerator % denominator != 0) break;
      return numerator / denominator;
    }
    case Form::Uncertified:
      if (value_.ball.middle != std::floor(value_.ball.middle) ||
          std::abs(value_.ball.middle) >= 0x1p63)
        break;
      return static_cast<std::int64_t>(value_.ball.middle);
    case Form::Ball:
    case Form::WideBall: {
      const auto [middle, radius] = detail::to_ball(*this);
      if (precision.balls != detail::Balls::None &&
          std::abs(middle - std::round(middle)) <= radius) {
        detail::undecided();
      }
      break;
    }
    default: break;
  }
  return std::nullopt;
}

double Real::approximate() const {
  switch (form_) {
    case Form::Ball: return value_.ball.middle;
    case Form::WideBall: return value_.parts[0];
    case Form::Uncertified: return value_.ball.middle;
    case Form::Interval: return middle_of(Access::interval(*this));
    default:
      if (form_ == Form::Fraction && fits_doubles(value_.fraction)) {
        return to_ball(value_.fraction).middle;
      }
      return nearest_double(detail::to_big_fraction(*this));
  }
}

namespace detail {

Real Access::make(mpq_class a) {
  const auto numerator = machine_whole(a.get_num());
  const auto denominator = machine_whole(a.get_den());
  if (numerator && denominator) return make(Fraction{*numerator, *denominator});
  return {{.shared = new SharedValue<mpq_class>(std::move(a))}, Form::BigFraction};
}

Real Access::make(Interval a, const Real& base, Fraction factor, bool is_pi) {
  refuse_overflow(a);
  if (proved_sign(a) == 0) return {};
  auto* shared = new SharedInterval(std::move(a));
  shared->base = base;
  shared->factor = factor;
  shared->is_pi = is_pi;
  return {{.shared = shared}, Form::Interval};
}

[[gnu::noinline]] mpq_class to_big_fraction(const Real& a) {
  if (is(Form::BigFraction, a)) return Access::big_fraction(a);
  const auto [numerator, denominator] = reduced(Access::fraction(a));
  mpq_class big;
  set_whole(big.get_num_mpz_t(), numerator);
  set_whole(big.get_den_mpz_t(), denominator);
  return big;
}

std::size_t bits_of_fraction(const Real& a) {
  if (is(Form::Fraction, a)) return 128;
  const mpq_class& big = Access::big_fraction(a);
  return mpz_sizeinbase(big.get_num_mpz_t(), 2) + mpz_sizeinbase(big.get_den_mpz_t(), 2);
}

Ball to_ball(const Interval& a) {
  const double low = mpfr_get_d(a.low(), MPFR_RNDD);
  const double high = mpfr_get_d(a.high(), MPFR_RNDU);
  return rounded((low + high) / 2, (high - low) / 2);
}

WideBall to_wide_ball(const Interval& a) {
  const double high = to_ball(a).middle;
  return gathered(high, to_ball(shifted(a, -high)));
}

[[gnu::noinline]] Ball other_to_ball(const Real& a) {
  return is(Form::WideBall, a) ? to_ball(Access::wide_ball(a)) : to_ball(*Enclosure(a));
}

WideBall to_wide_ball(const Real& a) {
  if (is(Form::WideBall, a)) return Access::wide_ball(a);
  return is(Form::Fraction, a) ? to_wide_ball(Access::fraction(a)) : to_wide_ball(*Enclosure(a));
}

Real enclosing(Interval a) {
  if (precision.balls == Balls::None) return Access::make(std::move(a));
  return precision.balls == Balls::OneDouble ? Access::make(to_ball(a))
                                             : Access::make(to_wide_ball(a));
}

[[gnu::noinline]] Enclosure::Enclosure(const Real& a) : source_(a) {
  if (is(Form::Interval, a)) return;
  if (is(Form::Fraction, a)) {
    converted_ = to_interval(Access::fraction(a));
  } else if (is(Form::BigFraction, a)) {
    converted_ = to_interval(Access::big_fraction(a));
  } else {
    const auto [high, low] = is(Form::Ball, a) ? widened(Access::ball(a)) : Access::wide_ball(a);
    converted_ = shifted(to_interval(low), high);
  }
}

std::optional<int> shared_proved_sign(const Real& a) {
  return is(Form::Interval, a) ? proved_sign(Access::interval(a)) : sgn(Access::big_fraction(a));
}

int sign_of(const Real& a) {
  if (const auto sign = proved_sign(a)) return *sign;
  assume_on_tie(*Enclosure(a));
  return 0;
}

int sign_where_zero_fails(const Real& a) {
  if (const auto sign = proved_sign(a)) return *sign;
  if (!precision.last_try) undecided();
  return sign_of(a);
}

Real finite_double(double value, double margin) {
  if (!std::isfinite(value)) throw MathError("overflow: a value is larger than 1.8e308");
  return Real::uncertified(value, margin);
}

}  // namespace detail
}  // namespace gradstep::number
