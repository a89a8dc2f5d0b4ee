// Every form of a Real holds the true value: fractions against GMP, the rest against MPFR.
#include <cmath>
#include <random>
#include <vector>

#include "number/forms.hpp"
#include "number/real_support.hpp"

namespace gradstep::number::testing {
namespace {

using detail::Access;
using detail::Ball;
using detail::WideBall;

/// An MPFR number with far more bits than what it is compared with.
class Reference {
 public:
  explicit Reference(const mpq_class& value) {
    mpfr_init2(value_, 400);
    mpfr_set_q(value_, value.get_mpq_t(), MPFR_RNDN);
  }
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;
  ~Reference() { mpfr_clear(value_); }
  mpfr_ptr get() { return value_; }

 private:
  mpfr_t value_;
};

/// Nothing outside the operation's domain.
std::optional<mpq_class> true_value(Operation operation, const mpq_class& a,
                                    const mpq_class& b = 0) {
  Reference first(a);
  Reference second(b);
  mpfr_ptr x = first.get();
  mpfr_ptr y = second.get();
  switch (operation) {
    case Operation::Exp: mpfr_exp(x, x, MPFR_RNDN); break;
    case Operation::Ln: mpfr_log(x, x, MPFR_RNDN); break;
    case Operation::Ln1p: mpfr_log1p(x, x, MPFR_RNDN); break;
    case Operation::Log2: mpfr_log2(x, x, MPFR_RNDN); break;
    case Operation::Log10: mpfr_log10(x, x, MPFR_RNDN); break;
    case Operation::Sqrt: mpfr_sqrt(x, x, MPFR_RNDN); break;
    case Operation::Sin: mpfr_sin(x, x, MPFR_RNDN); break;
    case Operation::Cos: mpfr_cos(x, x, MPFR_RNDN); break;
    case Operation::Tan: mpfr_tan(x, x, MPFR_RNDN); break;
    case Operation::Erfc: mpfr_erfc(x, x, MPFR_RNDN); break;
    case Operation::Tanh: mpfr_tanh(x, x, MPFR_RNDN); break;
    case Operation::Power: mpfr_pow(x, x, y, MPFR_RNDN); break;
    case Operation::Logistic: {
      const mpq_class exponential = true_value(Operation::Exp, a).value_or(0);
      return exponential / (1 + exponential);
    }
    case Operation::TimesLn:
      mpfr_log(y, y, MPFR_RNDN);
      mpfr_mul(x, x, y, MPFR_RNDN);
      break;
    case Operation::Negate: return -a;
    case Operation::Square: return a * a;
    case Operation::Abs: return abs(a);
    case Operation::Add: return a + b;
    case Operation::Subtract: return a - b;
    case Operation::Multiply: return a * b;
    case Operation::Divide:
    case Operation::Ratio: return a / b;
    case Operation::Max: return std::max(a, b);
    case Operation::Min: return std::min(a, b);
    default: FAIL("no reference for this operation");
  }
  if (mpfr_number_p(x) == 0) return std::nullopt;
  mpq_class value;
  mpfr_get_q(value.get_mpq_t(), x);
  return value;
}

const std::vector<Operation> continuous_operations = {
    Operation::Negate,   Operation::Square, Operation::Exp,   Operation::Ln,
    Operation::Ln1p,     Operation::Log2,   Operation::Log10, Operation::Sqrt,
    Operation::Sin,      Operation::Cos,    Operation::Tan,   Operation::Erfc,
    Operation::Tanh,     Operation::Abs,    Operation::Add,   Operation::Subtract,
    Operation::Multiply, Operation::Divide, Operation::Ratio, Operation::TimesLn,
    Operation::Power,    Operation::Max,    Operation::Min,   Operation::Logistic};

bool holds(const Real& value, const mpq_class& truth) {
  const detail::Enclosure enclosure(value);
  return mpfr_cmp_q((*enclosure).low(), truth.get_mpq_t()) <= 0 &&
         mpfr_cmp_q((*enclosure).high(), truth.get_mpq_t()) >= 0;
}

/// Of either sign, from about 2^lowest to 2^highest in size.
double draw(std::mt19937_64& random, double lowest, double highest) {
  const double size = std::exp2(std::uniform_real_distribution(lowest, highest)(random));
  return random() % 2 == 0 ? size : -size;
}

/// Nothing where that try, counted from 1, gives up.
std::optional<Real> in_try(int wanted, const Calculation& calculate) {
  std::optional<Real> result;
  int tries = 0;
  certify([&] {
    if (++tries < wanted) detail::undecided();
    if (tries == wanted) result = calculate();
  });
  return result;
}

/// The middle of a ball, or one of its ends.
mpq_class point_of(std::mt19937_64& random, const WideBall& ball) {
  return mpq_class(ball.high) + ball.low.middle +
         mpq_class(ball.low.radius) * (static_cast<int>(random() % 3) - 1);
}

mpq_class point_of(std::mt19937_64& random, Ball ball) {
  return point_of(random, detail::widened(ball));
}

/// Holds each operation in that try to its true value, on the balls that `draw_ball` gives.
template <class DrawBall>
void check_operations(int wanted_try, std::mt19937_64& random, const DrawBall& draw_ball) {
  for (const Operation operation : continuous_operations) {
    CAPTURE(static_cast<int>(operation));
    int checked = 0;
    for (int trial = 0; trial < 300; ++trial) {
      const auto a = draw_ball();
      const auto b = draw_ball();
      const auto truth = true_value(operation, point_of(random, a), point_of(random, b));
      if (!truth) continue;
      const auto result =
          in_try(wanted_try, [&] { return apply(operation, Access::make(a), Access::make(b)); });
      if (!result) continue;
      REQUIRE(holds(*result, *truth));
      ++checked;
    }
    CHECK(checked > 100);
  }
}

}  // namespace

TEST_CASE("a ball's result holds the true value at both ends and the middle of its operands") {
  std::mt19937_64 random(1);
  check_operations(1, random, [&] {
    const double middle = draw(random, -8, 4);
    return Ball{middle, std::abs(middle * draw(random, -70, -3))};
  });
}

TEST_CASE("a wide ball's result holds the true value at both ends and the middle of its operands") {
  std::mt19937_64 random(9);
  check_operations(2, random, [&] {
    const double high = draw(random, -8, 4);
    return WideBall{high, {high * draw(random, -60, -54), std::abs(high * draw(random, -140, -8))}};
  });
}

TEST_CASE("a wide ball's functions hold the true value over their range, to 90 bits") {
  std::mt19937_64 random(10);
  for (int trial = 0; trial < 1000; ++trial) {
    const double moderate = draw(random, -3, 6);
    const double any = std::abs(draw(random, -300, 300));
    const std::vector<std::pair<Operation, double>> cases = {
        {Operation::Exp, 4 * moderate}, {Operation::Exp, draw(random, -60, 0)},
        {Operation::Ln, any},           {Operation::Sqrt, any},
        {Operation::Tanh, moderate},    {Operation::Logistic, moderate}};
    for (const auto& [operation, x] : cases) {
      const WideBall ball = ball_function(operation, detail::widely(x)).value_or(WideBall{});
      REQUIRE(holds(Access::make(ball), true_value(operation, x).value_or(0)));
      const double size = std::max(std::abs(ball.high), operation == Operation::Ln ? 1.0 : 0.0);
      REQUIRE(ball.low.radius <= 0x1p-90 * size);
    }
  }
}

TEST_CASE("exp and ln of a narrow interval hold their values at both its ends") {
  std::mt19937_64 random(7);
  for (int trial = 0; trial < 1000; ++trial) {
    const Operation operation = trial % 2 == 0 ? Operation::Exp : Operation::Ln;
    const double drawn = trial % 25 == 0 ? 1 : draw(random, -20, 8);
    const mpq_class low = operation == Operation::Ln ? std::abs(drawn) : drawn;
    const mpq_class high = low + std::abs(draw(random, -170, -25));
    detail::Interval ends;
    mpfr_set_q(ends.low(), low.get_mpq_t(), MPFR_RNDD);
    mpfr_set_q(ends.high(), high.get_mpq_t(), MPFR_RNDU);
    const Real result = apply(operation, Access::make(std::move(ends)));
    REQUIRE(holds(result, true_value(operation, low).value_or(0)));
    REQUIRE(holds(result, true_value(operation, high).value_or(0)));
  }
}

TEST_CASE("a machine fraction's interval holds it") {
  std::mt19937_64 random(8);
  for (int trial = 0; trial < 500; ++trial) {
    const auto numerator = static_cast<std::int64_t>(random()) >> (random() % 64);
    const auto denominator = static_cast<std::int64_t>(random() >> (1 + random() % 63)) | 1;
    const Real fraction = Access::make(detail::Fraction{numerator, denominator});
    REQUIRE(holds(fraction,
                  mpq_class(std::to_string(numerator)) / mpq_class(std::to_string(denominator))));
  }
}

TEST_CASE("the derived bounds of exp and ln hold, and are within 64 roundings") {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 3000; ++trial) {
    const double moderate = draw(random, -3, 7);
    const double small = draw(random, -40, -0.1);
    const std::vector<std::pair<Operation, double>> cases = {
        {Operation::Exp, 2 * moderate}, {Operation::Exp, small},
        {Operation::Ln, 1 + small},     {Operation::Ln, std::abs(draw(random, -300, 300))},
        {Operation::Ln1p, small},       {Operation::Tanh, small},
        {Operation::Tanh, moderate},    {Operation::Logistic, moderate}};
    for (const auto& [operation, x] : cases) {
      const Ball ball = detail::ball_function(operation, detail::exactly(x)).value_or(Ball{});
      REQUIRE(holds(Access::make(ball), true_value(operation, x).value_or(0)));
      REQUIRE(ball.radius <= 64 * detail::unit_roundoff * std::abs(ball.middle));
    }
  }
}

TEST_CASE("an interval's result holds the true value") {
  std::mt19937_64 random(3);
  for (const Operation operation : continuous_operations) {
    CAPTURE(static_cast<int>(operation));
    for (int trial = 0; trial < 60; ++trial) {
      const double a = draw(random, -8, 4);
      const double b = draw(random, -8, 4);
      const auto truth = true_value(operation, a, b);
      if (!truth) continue;
      const auto blurred = [](double x) { return Access::make(mpq_class(x)) + hidden_zero(); };
      const Real result = apply(operation, blurred(a), blurred(b));
      REQUIRE(holds(result, *truth));
      CHECK(result.approximate() == doctest::Approx(truth->get_d()).epsilon(1e-14));
    }
  }
}

TEST_CASE("fractions of every size agree with GMP, and balls hold the same value") {
  std::mt19937_64 random(4);
  const auto draw_fraction = [&] {
    const auto numerator = static_cast<std::int64_t>(random()) >> (random() % 64);
    const auto denominator = static_cast<std::int64_t>(random() >> (1 + random() % 63));
    return Access::make(detail::Fraction{random() % 50 == 0 ? INT64_MIN : numerator,
                                         std::max<std::int64_t>(denominator, 1)});
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const Real a = draw_fraction();
    const Real b = draw_fraction();
    const mpq_class x = detail::to_big_fraction(a);
    const mpq_class y = detail::to_big_fraction(b);
    REQUIRE(compare(a, b) == sgn(x - y));
    const mpq_class below = detail::to_big_fraction(apply(Operation::Floor, a));
    REQUIRE((below.get_den() == 1 && below <= x && x < below + 1));
    for (const Operation operation : {Operation::Add, Operation::Subtract, Operation::Multiply,
                                      Operation::Divide, Operation::Negate}) {
      if (operation == Operation::Divide && y == 0) continue;
      const mpq_class truth = true_value(operation, x, y).value_or(0);
      const Real exact = apply(operation, a, b);
      REQUIRE(exact.is_exact());
      REQUIRE((detail::to_big_fraction(exact) == truth));
      for (const int attempt : {1, 2}) {
        REQUIRE(
            holds(in_try(attempt, [&] { return apply(operation, a, b); }).value_or(Real()), truth));
      }
    }
  }
}

TEST_CASE("printed digits are those that MPFR rounds to") {
  std::mt19937_64 random(5);
  for (int trial = 0; trial < 1500; ++trial) {
    const double x = draw(random, -4, 9);
    const int count = 1 + static_cast<int>(random() % 25);
    const mpq_class truth = true_value(Operation::Exp, x).value_or(0);
    Reference reference(truth);
    std::string expected(64, ' ');
    expected.resize(mpfr_snprintf(expected.data(), 64, "%.*Re", count - 1, reference.get()));
    std::string text;
    std::string full;
    REQUIRE(certify([&] {
              const Real value = apply(Operation::Exp, Access::make(mpq_class(x)));
              text = print(value, significant(count)).text;
              full = print_in_full(value);
            }) == Certainty::Certified);
    REQUIRE(compare(real(text), real(expected)) == 0);
    const mpq_class error = abs(detail::to_big_fraction(real(full)) - truth);
    REQUIRE((error <= truth * 5e-12));
    REQUIRE((2 * error <= detail::to_big_fraction(last_place(full))));
  }
}

}  // namespace gradstep::number::testing
