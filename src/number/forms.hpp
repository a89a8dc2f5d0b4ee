// The six forms of a Real, for the files that implement it, and the conversions between them.
//
//   Fraction     exact, in two 64-bit integers          fraction.hpp
//   BigFraction  exact, in GMP's integers
//   Ball         a double with a bound on its error     ball.hpp
//   WideBall     two doubles with such a bound          wide_ball.hpp
//   Interval     two MPFR numbers of any precision      interval.hpp
//   Uncertified  a double from a floating-point run, which promises nothing
#pragma once

#include <atomic>
#include <bit>
#include <optional>

#include "number/ball.hpp"
#include "number/interval.hpp"
#include "number/real.hpp"
#include "number/wide_ball.hpp"

namespace gradstep::number::detail {

/// A BigFraction or an Interval is on the heap, where all copies of the Real share it.
struct Shared {
  mutable std::atomic<std::size_t> owners{1};
};

template <class Value>
struct SharedValue : Shared {
  explicit SharedValue(Value moved) : value(std::move(moved)) {}
  Value value;
};

/// An interval that was made as a fraction times another remembers that, so that 2x - 2x is 0 and
/// cos(1.5π) is 0 exactly.
struct SharedInterval : SharedValue<Interval> {
  using SharedValue::SharedValue;
  Real base;  ///< 0 if it is no such multiple. Never a multiple itself.
  Fraction factor{1, 1};
  bool is_pi = false;
};

/// Reads a Real's private parts and makes one from them. A reader must be given a Real of the form
/// that it is named for.
struct Access {
  static Form form(const Real& a) { return a.form_; }
  static Fraction fraction(const Real& a) { return a.value_.fraction; }
  static Ball ball(const Real& a) { return a.value_.ball; }
  static WideBall wide_ball(const Real& a) {
    const auto [high, low] = a.value_.parts;
    return {high, {low, std::bit_cast<double>(std::uint64_t{a.radius_} << 32)}};
  }
  static const mpq_class& big_fraction(const Real& a) { return shared<mpq_class>(a); }
  static const Interval& interval(const Real& a) { return shared<Interval>(a); }

  static const SharedInterval& origin(const Real& a) {
    return *static_cast<const SharedInterval*>(a.value_.shared);
  }

  /// Whether a and b are one value or copies of it, and so equal however little is known of it.
  static bool identical(const Real& a, const Real& b) {
    return &a == &b || (a.is_shared() && b.is_shared() && a.value_.shared == b.value_.shared);
  }

  static Real make(Fraction a) { return {{.fraction = a}, Form::Fraction}; }
  static Real make(Ball a) { return {{.ball = a}, Form::Ball}; }
  static Real make(const WideBall& a) {
    const auto upper = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(a.low.radius) >> 32);
    return {{.parts = {a.high, a.low.middle}}, Form::WideBall, upper + 1};
  }
  /// A machine fraction if it fits one.
  static Real make(mpq_class a);
  /// Throws MathError on an overflow.
  static Real make(Interval a, const Real& base = {}, Fraction factor = {1, 1}, bool is_pi = false);

 private:
  template <class Value>
  static const Value& shared(const Real& a) {
    return static_cast<const SharedValue<Value>*>(a.value_.shared)->value;
  }
};

inline bool is(Form form, const Real& a) {
  return Access::form(a) == form;
}

inline bool is_ball(const Real& a) {
  return is(Form::Ball, a) || is(Form::WideBall, a);
}

inline bool is_exactly_zero(const Real& a) {
  return is(Form::Fraction, a) && Access::fraction(a).numerator == 0;
}

inline bool is_exactly_one(const Real& a) {
  return is(Form::Fraction, a) && Access::fraction(a).numerator == Access::fraction(a).denominator;
}

/// The interval of which an interval is a known multiple, or else itself.
inline const Real& base_of(const Real& a) {
  const Real& base = Access::origin(a).base;
  return is_exactly_zero(base) ? a : base;
}

/// An exact value in lowest terms.
mpq_class to_big_fraction(const Real& a);

/// The bits of an exact value's numerator and denominator together, or a little more.
std::size_t bits_of_fraction(const Real& a);

Ball to_ball(const Interval& a);
WideBall to_wide_ball(const Interval& a);
/// For any form but Ball and Fraction, which `to_ball` does inline for speed.
Ball other_to_ball(const Real& a);

inline Ball to_ball(const Real& a) {
  if (is(Form::Ball, a)) return Access::ball(a);
  return is(Form::Fraction, a) ? to_ball(Access::fraction(a)) : other_to_ball(a);
}

WideBall to_wide_ball(const Real& a);

/// A value that holds the interval, in the form that the working precision calls for.
Real enclosing(Interval a);

/// A certified Real as an interval: its own if it has one, or else a new one round it.
class Enclosure {
 public:
  explicit Enclosure(const Real& a);
  const Interval& operator*() const { return converted_ ? *converted_ : Access::interval(source_); }

 private:
  const Real& source_;
  std::optional<Interval> converted_;
};

/// `proved_sign` of a BigFraction or an Interval.
std::optional<int> shared_proved_sign(const Real& a);

/// The sign, if no more precision and no assumption is needed to tell it.
inline std::optional<int> proved_sign(const Real& a) {
  const auto sign = [](auto value) { return (value > 0) - (value < 0); };
  switch (Access::form(a)) {
    case Form::Fraction: return sign(Access::fraction(a).numerator);
    case Form::Uncertified: return sign(a.approximate());
    case Form::Ball:
    case Form::WideBall: {
      const Ball ball = to_ball(a);
      if (holds_zero(ball)) return std::nullopt;
      return sign(ball.middle);
    }
    default: return shared_proved_sign(a);
  }
}

/// The sign. Where that is open it throws Undecided, until the precision is so high that a value
/// this near 0 is taken to be 0.
int sign_of(const Real& a);

/// The sign where 0 would be an error. That tie is assumed only in the last try, so that
/// ln(1 - logistic(5000)) gets its answer.
int sign_where_zero_fails(const Real& a);

/// An uncertified result. Throws MathError if it is not finite.
Real finite_double(double value, double margin = 0);

}  // namespace gradstep::number::detail
