// Our intervals against those of MPFI, which gives the narrowest interval for each operation.
#include "number/interval.hpp"

#include <mpfi.h>

#include <cmath>
#include <random>

#include "number/precision.hpp"
#include "number/real_support.hpp"

namespace gradstep::number::testing {
namespace {

using detail::Interval;

class Oracle {
 public:
  Oracle() { mpfi_init2(value_, detail::precision.bits); }
  explicit Oracle(const Interval& ours) : Oracle() {
    mpfi_interv_fr(value_, ours.low(), ours.high());
  }
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  ~Oracle() { mpfi_clear(value_); }
  mpfi_ptr get() { return value_; }

  bool is_inside(const Interval& ours) const {
    return mpfr_lessequal_p(ours.low(), &value_->left) != 0 &&
           mpfr_lessequal_p(&value_->right, ours.high()) != 0;
  }
  bool equals(const Interval& ours) const {
    return mpfr_equal_p(ours.low(), &value_->left) != 0 &&
           mpfr_equal_p(&value_->right, ours.high()) != 0;
  }

 private:
  mpfi_t value_;
};

/// Its ends use all their bits and are often 0 or of opposite signs. Half of them are narrow.
Interval draw_interval(std::mt19937_64& random) {
  const auto draw_end = [&]() -> mpq_class {
    return mpq_class(static_cast<int>(random() % 15) - 7) / 3;
  };
  const mpq_class one = draw_end();
  const mpq_class other = random() % 2 == 0 ? draw_end() : mpq_class(one + std::ldexp(1, -40));
  Interval drawn;
  mpfr_set_q(drawn.low(), std::min(one, other).get_mpq_t(), MPFR_RNDD);
  mpfr_set_q(drawn.high(), std::max(one, other).get_mpq_t(), MPFR_RNDU);
  return drawn;
}

}  // namespace

TEST_CASE("the four operations on intervals give MPFI's ends, for every pattern of signs") {
  using Arithmetic = int (*)(mpfi_ptr, mpfi_srcptr, mpfi_srcptr);
  const std::pair<Operation, Arithmetic> operations[] = {{Operation::Add, mpfi_add},
                                                         {Operation::Subtract, mpfi_sub},
                                                         {Operation::Multiply, mpfi_mul},
                                                         {Operation::Divide, mpfi_div}};
  std::mt19937_64 random(11);
  for (int trial = 0; trial < 2000; ++trial) {
    const Interval a = draw_interval(random);
    const Interval b = draw_interval(random);
    for (const auto& [operation, arithmetic] : operations) {
      if (operation == Operation::Divide && mpfi_has_zero(Oracle(b).get()) != 0) continue;
      Oracle truth;
      arithmetic(truth.get(), Oracle(a).get(), Oracle(b).get());
      REQUIRE(truth.equals(interval_arithmetic(operation, a, b)));
    }
  }
}

TEST_CASE("a function of an interval holds MPFI's, and is MPFI's where it takes no shortcut") {
  struct Function {
    Operation operation;
    int (*oracle)(mpfi_ptr, mpfi_srcptr);
    bool is_narrowest;
    bool needs_positive = false;
  };
  const Function functions[] = {
      {Operation::Negate, mpfi_neg, true},      {Operation::Square, mpfi_sqr, true},
      {Operation::Abs, mpfi_abs, true},         {Operation::Tanh, mpfi_tanh, true},
      {Operation::Sqrt, mpfi_sqrt, true, true}, {Operation::Ln1p, mpfi_log1p, true, true},
      {Operation::Log2, mpfi_log2, true, true}, {Operation::Log10, mpfi_log10, true, true},
      {Operation::Ln, mpfi_log, false, true},   {Operation::Exp, mpfi_exp, false},
      {Operation::Sin, mpfi_sin, false},        {Operation::Cos, mpfi_cos, false}};
  std::mt19937_64 random(12);
  for (int trial = 0; trial < 300; ++trial) {
    const Interval a = draw_interval(random);
    for (const Function& function : functions) {
      if (function.needs_positive && proved_sign(a) != 1) continue;
      CAPTURE(static_cast<int>(function.operation));
      Oracle truth;
      function.oracle(truth.get(), Oracle(a).get());
      const Interval ours = interval_function(function.operation, a);
      REQUIRE((function.is_narrowest ? truth.equals(ours) : truth.is_inside(ours)));
    }
  }
}

TEST_CASE("the interval of pi is MPFI's") {
  Oracle truth;
  mpfi_const_pi(truth.get());
  CHECK(truth.equals(detail::pi_interval()));
}

}  // namespace gradstep::number::testing
