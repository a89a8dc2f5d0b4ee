// The certified real: an exact fraction while it can be, otherwise an interval round the true
// value. docs/digits.md describes its forms and limits.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "number/operation.hpp"

namespace gradstep::number {

/// The mathematics has no answer: "ln(0) is not defined", "division by zero".
class MathError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

/// Not always in lowest terms. The denominator is above 0.
struct Fraction {
  std::int64_t numerator;
  std::int64_t denominator;
};

/// The true value is at most `radius` away from `middle`.
struct Ball {
  double middle;
  double radius;
};

/// The reference count in front of an immutable GMP fraction or MPFR interval.
struct Shared;

enum class Form : std::uint8_t { Fraction, Ball, WideBall, Uncertified, BigFraction, Interval };

struct Access;

}  // namespace detail

/// Cheap to copy, and safe to read from several threads.
class Real {
 public:
  Real() = default;
  explicit Real(std::int64_t whole) : value_{.fraction = {whole, 1}} {}

  Real(const Real& other) noexcept
      : value_(other.value_), form_(other.form_), radius_(other.radius_) {
    if (is_shared()) retain();
  }
  Real(Real&& other) noexcept : value_(other.value_), form_(other.form_), radius_(other.radius_) {
    other.forget();
  }
  Real& operator=(const Real& other) noexcept { return *this = Real(other); }
  Real& operator=(Real&& other) noexcept {
    std::swap(value_, other.value_);
    std::swap(form_, other.form_);
    std::swap(radius_, other.radius_);
    return *this;
  }
  ~Real() {
    if (is_shared()) release();
  }

  /// The exact value of a decimal such as "-1.5e-3". Throws MathError on an absurd exponent.
  static Real parse(std::string_view decimal);
  /// A finite result of a floating-point run. It carries no guarantee, and never needs a retry.
  /// `margin` is an estimate of how far it may be off; digits within that are never printed.
  static Real uncertified(double value, double margin = 0);
  static Real pi();

  /// Whether this is known to be exactly a fraction.
  bool is_exact() const {
    return form_ == detail::Form::Fraction || form_ == detail::Form::BigFraction;
  }
  /// The value, if it is exactly a whole number that fits. Throws Undecided in the early tries of
  /// `certify` if a later try might find it so.
  std::optional<std::int64_t> whole() const;
  /// The nearest double to the fraction, or to the middle of the interval.
  double approximate() const;
  /// The middle of a ball, as a number without error; any other value as it is.
  Real centre() const;
  /// Of an uncertified value; 0 for any other.
  double margin() const { return form_ == detail::Form::Uncertified ? value_.ball.radius : 0; }
  /// As an uncertified value whose margin covers this one. Call it under `certify`.
  Real in_doubles() const;

 private:
  friend struct detail::Access;

  union Value {
    detail::Fraction fraction;
    detail::Ball ball;            ///< Also an uncertified value and its margin.
    std::array<double, 2> parts;  ///< Of a wide ball's middle.
    const detail::Shared* shared;
  };

  Real(Value value, detail::Form form, std::uint32_t radius = 0)
      : value_(value), form_(form), radius_(radius) {}

  bool is_shared() const { return form_ >= detail::Form::BigFraction; }
  void retain() const noexcept;
  void release() const noexcept;
  void forget() noexcept {
    value_.fraction = {0, 1};
    form_ = detail::Form::Fraction;
  }

  Value value_{.fraction = {0, 1}};
  detail::Form form_ = detail::Form::Fraction;
  /// The upper half of the bits of a wide ball's radius, rounded up. It fits beside the form.
  std::uint32_t radius_ = 0;
};

/// Throws MathError outside the operation's domain and Undecided when more precision is needed.
Real apply(Operation operation, const Real& a, const Real& b = {});

Real operator+(const Real& a, const Real& b);
Real operator-(const Real& a, const Real& b);
Real operator*(const Real& a, const Real& b);
Real operator/(const Real& a, const Real& b);
Real operator-(const Real& a);

/// -1, 0 or 1 as a is below, at or above b. Throws Undecided when the intervals cannot tell.
int compare(const Real& a, const Real& b);

}  // namespace gradstep::number
