#include <thread>

#include "number/real_support.hpp"

namespace gradstep::number::testing {

using enum Operation;

TEST_CASE("decimals are read exactly") {
  CHECK(compare(Real::parse("0.1") + Real::parse(".2"), Real(3) / Real(10)) == 0);
  CHECK(Real::parse("+5.").whole() == 5);
  CHECK(Real::parse("-1.50E+3").whole() == -1500);
  CHECK(Real::parse("-0.0").whole() == 0);
  CHECK(Real::parse("9223372036854775807").whole() == INT64_MAX);
  CHECK_FALSE(Real::parse("9223372036854775808").whole());
  CHECK_FALSE(Real::parse("2.5").whole());
  CHECK((Real::parse("1e10000") * Real::parse("1e-10000")).whole() == 1);
  CHECK(Real::parse("0.1234567890123456789012345").approximate() == 0.1234567890123456789012345);
  for (const char* text : {"", "-", ".", "e5", "1e", "1e+", "1.2.3", "1 ", "--1", "1e--1"}) {
    CHECK_THROWS_WITH_AS(Real::parse(text), "this is not a decimal number", MathError);
  }
  for (const char* text : {"1e10001", "1e-99999999999999999999999"}) {
    CHECK_THROWS_WITH(Real::parse(text), "a number's exponent must be from -10000 to 10000");
  }
  CHECK_THROWS_WITH(Real::parse(std::string(10001, '1')),
                    "a number may have at most 10000 characters");
}

TEST_CASE("functions are exact where their value is a fraction") {
  CHECK(shown(Exp, "0") == "= 1");
  CHECK(shown(Ln, "1.0") == "= 0");
  CHECK(shown(Ln1p, "0") == "= 0");
  CHECK(shown(Log2, "0.125") == "= -3");
  CHECK(shown(Log10, "1e400") == "= 400");
  CHECK(shown(Sqrt, "0.090") == "= 0.3");
  CHECK(shown(Sqrt, "4e-60") == "= 2e-30");
  CHECK(shown(Power, "8/27", "-2/3") == "= 2.25");
  CHECK(shown(Power, "-2", "-3") == "= -0.125");
  CHECK(shown(Power, "-1", "1000000000000000000000000000001") == "= -1");
  CHECK(shown(Power, "0", "0") == "= 1");
  CHECK(shown(Power, "0", "0.5") == "= 0");
  CHECK(shown(Logistic, "0") == "= 0.5");
  for (const Operation odd : {Sin, Tan, Tanh}) CHECK(shown(odd, "0") == "= 0");
  for (const Operation one_at_zero : {Cos, Erfc}) CHECK(shown(one_at_zero, "0") == "= 1");
  CHECK(shown(Ratio, "0", "0") == "= 0");
  CHECK(shown(TimesLn, "0", "0") == "= 0");
}

TEST_CASE("identities keep an irrational value out of the result") {
  CHECK(shown([] { return Real() * Real::pi() + Real() / Real::pi(); }) == "= 0");
  CHECK(shown([] { return apply(Power, Real::pi(), Real()); }) == "= 1");
  const auto with_copy = [](Operation operation) {
    return shown([=] {
      const Real x = Real::pi();
      return apply(operation, x, apply(Power, x * Real(1) + Real(), Real(1)));
    });
  };
  CHECK(with_copy(Subtract) == "= 0");
  CHECK(with_copy(Divide) == "= 1");
  CHECK(with_copy(Equal) == "= 1");
  CHECK(shown([] { return apply(Max, -Real::pi(), Real()); }) == "= 0");
}

TEST_CASE("rounding and comparing") {
  CHECK(shown(Round, "-2.5") == "= -3");
  CHECK(shown(Floor, "-2.5") == "= -3");
  CHECK(shown(Floor, "-1e-30") == "= -1");
  CHECK(shown(Sign, "-1e-400") == "= -1");
  CHECK(shown(RoundDecimals, "1.005", "2") == "= 1.01");
  CHECK(shown(RoundDecimals, "1250", "-2") == "= 1300");
  CHECK(shown(RoundSignificant, "-0.09995", "3") == "= -0.1");
  CHECK(shown([] { return apply(RoundDecimals, Real::pi(), Real(3)); }) == "= 3.142");
  CHECK(shown([] { return apply(Floor, -Real::pi()); }) == "= -4");
  CHECK(shown(Less, "0.5", "1/2") == "= 0");
  CHECK(shown(LessEqual, "0.5", "1/2") == "= 1");
  CHECK(shown(NotEqual, "0.3333", "1/3") == "= 1");
}

TEST_CASE("errors name the function and the value") {
  CHECK(shown(Ln, "0") == "ln(0) is not defined");
  CHECK(shown(Ln, "-2") == "ln(-2) is not defined: ln needs a number above 0");
  CHECK(shown(Ln1p, "-1") == "ln(0) is not defined");
  CHECK(shown(Log2, "-0.5") == "log2(-0.5) is not defined: log2 needs a number above 0");
  CHECK(shown(Divide, "0", "0") == "division by zero");
  CHECK(shown(Ratio, "1", "0") == "division by zero");
  CHECK(shown(Sqrt, "-1") == "sqrt(-1) is not a real number");
  CHECK(shown(Power, "0", "-1") == "0^(-1) is a division by zero");
  CHECK(shown(Power, "-8", "0.5") ==
        "(-8)^(0.5) is not a real number: a negative base needs a whole exponent");
  CHECK(shown(RoundSignificant, "1", "0") ==
        "cannot round to 0 digits: give a whole number from 1 to 1000");
  CHECK(shown([] { return apply(Tan, Real::pi() / Real(2)); }, {}, 512) ==
        "tan(1.5708) is not defined: the cosine is 0 there");
}

TEST_CASE("huge values overflow and tiny ones do not") {
  const std::string overflow = "overflow: a value is larger than 10^1000000";
  CHECK(shown([] { return apply(Power, Real(9), of(Power, "9", "9")); }) == overflow);
  CHECK_THROWS_WITH(of(Power, "9", "387420489"), overflow.c_str());
  CHECK(shown(Exp, "1e30") == overflow);
  CHECK(shown(Power, "1.5", "1e30") == overflow);
  const auto squared_often = [](std::string_view start) {
    return shown([=] {
      Real x = real(start);
      for (int step = 0; step < 100; ++step) x = x * x;
      return x;
    });
  };
  CHECK(squared_often("1.1") == overflow);
  CHECK(squared_often("0.9") == "~ 0 (tie)");
  CHECK(shown(Exp, "-1e30") == "~ 0 (tie)");
  CHECK(shown(Logistic, "-1e9") == "~ 0 (tie)");
  CHECK(shown(Power, "10", "-2000000") == "~ 0 (tie)");
  CHECK(shown(Logistic, "1e30") == "~ 1.0000");
  CHECK(shown(Tanh, "-1e30") == "~ -1.0000");
  CHECK(shown(Erfc, "-1e30") == "~ 2.0000");
  CHECK(shown(Erfc, "1e30") == "~ 0 (tie)");
  // 800 log10(e) = 347.43559, and 10^0.56441 = 3.668.
  CHECK(shown(Logistic, "-800") == "~ 3.668e-348");
  CHECK(shown([] { return apply(Ln, Real(1) - of(Logistic, "5000")); }) == "~ -5000.0000");
  CHECK(shown([] { return apply(Sin, of(Power, "10", "900000")); }) == "unsettled");
}

TEST_CASE("uncertified values compute as doubles") {
  const Real sum = Real::uncertified(0.1) + Real::parse("0.2");
  CHECK(sum.approximate() == 0.1 + 0.2);
  CHECK_FALSE(sum.is_exact());
  CHECK(compare(sum, Real::parse("0.3")) == 1);
  CHECK(print(sum, {}).text == "0.3");
  CHECK(print(sum, {}).exact);
  CHECK(print_in_full(sum) == "0.30000000000000004");
  CHECK(print(Real::uncertified(2.675), decimals(2)).text == "2.68");
  CHECK(apply(RoundDecimals, Real::uncertified(2.675), Real(2)).approximate() == 2.68);
  CHECK(apply(Power, Real::uncertified(-2), Real::uncertified(3)).whole() == -8);
  CHECK(apply(Exp, sum).approximate() == doctest::Approx(1.349858807576003));
  CHECK_FALSE(apply(Max, sum, Real(1)).is_exact());
  CHECK_THROWS_AS(apply(Exp, Real::uncertified(1000)), MathError);
}

TEST_CASE("threads share a large constant") {
  const Real constant = Real::parse("1e400");
  const auto count_equal = [&](int& equal) {
    for (int i = 0; i < 1000; ++i) equal += compare(constant * Real(1), constant) == 0 ? 1 : 0;
  };
  int first = 0;
  int second = 0;
  std::thread other(count_equal, std::ref(first));
  count_equal(second);
  other.join();
  CHECK(first + second == 2000);
}

}  // namespace gradstep::number::testing
