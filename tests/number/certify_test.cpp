#include <cmath>
#include <random>

#include "number/real_support.hpp"

namespace gradstep::number::testing {

using enum Operation;

TEST_CASE("60 steps of the logistic map agree with their closed form") {
  // x = sin(t)^2 goes to sin(2t)^2, so each step loses a bit.
  const auto start = [](const Real& angle) { return apply(Square, apply(Sin, angle)); };
  const std::string stepped = shown(
      [&] {
        Real x = start(Real(1));
        for (int step = 0; step < 60; ++step) x = Real(4) * x * (Real(1) - x);
        return x;
      },
      significant(20));
  CHECK(stepped.starts_with("~ 0."));
  CHECK(stepped == shown([&] { return start(Real(std::int64_t{1} << 60)); }, significant(20)));
}

TEST_CASE("cancellation is met with more bits") {
  CHECK(shown([] { return of(Exp, "1e-100") - Real(1); }) == "~ 1.000e-100");
  CHECK(shown([] { return (real("1e30") + real("0.1")) - real("1e30"); }) == "= 0.1");
  CHECK(shown([] { return apply(Less, Real(1), of(Exp, "1e-1000")); }) == "= 1");
}

TEST_CASE("an interval that never leaves a tie is taken to be on it") {
  const auto at = [](Operation operation, std::string_view value) {
    return shown([=] { return apply(operation, real(value) + hidden_zero()); }, {}, 4096);
  };
  CHECK(at(Identity, "0") == "~ 0 (tie)");
  CHECK(at(Sign, "0") == "= 0 (tie)");
  CHECK(at(Floor, "3") == "= 3 (tie)");
  CHECK(at(Round, "2.5") == "= 3 (tie)");
  CHECK(at(Round, "-2.5") == "= -3 (tie)");
  CHECK(at(Sqrt, "0") == "= 0 (tie)");
  CHECK(at(Identity, "0.12345") == "~ 0.1235 (tie)");
  CHECK(at(Ln, "0") == "ln(0) is not defined");
  CHECK(shown([] { return Real(1) / hidden_zero(); }) == "division by zero");
  CHECK(shown([] { return apply(Ratio, hidden_zero(), hidden_zero()); }) == "= 0 (tie)");
  CHECK(shown(hidden_zero, {}, 512) == "~ 0 (tie)");
}

TEST_CASE("multiples of one value cancel exactly, and so sines of multiples of pi are exact") {
  const auto of_root = [](const auto& function) {
    return shown([&] { return function(of(Sqrt, "2")); });
  };
  CHECK(of_root([](const Real& x) { return real("0.3") * x + -x * real("0.1") - x / Real(5); }) ==
        "= 0");
  CHECK(of_root([](const Real& x) { return (x + x + x) / (x * Real(4)); }) == "= 0.75");
  CHECK(of_root([](const Real& x) { return Real(2) * x - x; }) == "~ 1.4142");
  for (int sixths = -25; sixths <= 25; ++sixths) {
    for (const Operation wave : {Sin, Cos}) {
      const double angle = sixths * std::acos(-1.0) / 6;
      const double twice = 2 * (wave == Sin ? std::sin(angle) : std::cos(angle));
      const Real value = apply(wave, Real::pi() * Real(sixths) / Real(6));
      CHECK(value.is_exact() == (std::abs(twice - std::round(twice)) < 1e-9));
      CHECK(2 * value.approximate() == doctest::Approx(twice));
    }
  }
}

TEST_CASE("continuous operations need no decision at a tie") {
  for (const Operation operation : {Identity, Abs, Square, Max, Min}) {
    CHECK(shown([=] { return apply(operation, hidden_zero()); }, decimals(3)) == "~ 0.000");
  }
  CHECK(shown([] { return apply(Sqrt, apply(Square, hidden_zero())); }, decimals(1)) == "~ 0.0");
  CHECK(shown([] { return Real(1) + hidden_zero(); }) == "~ 1.0000");
}

TEST_CASE("a wide interval climbs to the limit") {
  const auto magnified = [] { return Real(1) + hidden_zero() * real("1e2000"); };
  CHECK(shown(magnified, {}, 4096) == "unsettled");
  CHECK(shown(magnified) == "~ 1.0000");
}

TEST_CASE("a whole number that the first try cannot see is found by the next") {
  std::optional<std::int64_t> whole;
  certify([&] { whole = (real("3e30") / real("1e30")).whole(); });
  CHECK(whole == 3);
}

TEST_CASE("an inner call leaves the retries to the outer one") {
  int outer_tries = 0;
  const Certainty certainty = certify([&] {
    ++outer_tries;
    certify([] { compare(hidden_zero(), Real()); });
  });
  CHECK(certainty == Certainty::AssumedTie);
  CHECK(outer_tries > 1);
}

TEST_CASE("an error passes through and leaves fractions exact") {
  CHECK_THROWS_AS(certify([] { of(Ln, "0"); }), MathError);
  CHECK((real("1e18") * real("1e18")).is_exact());
}

TEST_CASE("the first try settles over 99% of Nesterov steps on a sigmoid neuron") {
  std::mt19937_64 random(6);
  const auto tenths = [&](int most) {
    return Real(1 + static_cast<std::int64_t>(random() % most)) / Real(10);
  };
  int retried = 0;
  for (int problem = 0; problem < 2000; ++problem) {
    const Real x = tenths(20);
    const Real w = tenths(30);
    const Real b = -tenths(10);
    const Real velocity = tenths(9) * tenths(9);
    const Real rate = tenths(5);
    int tries = 0;
    certify([&] {
      ++tries;
      const Real z = (w - velocity) * x + (b - velocity);
      const Real y = apply(Logistic, z);
      const Real delta = (y - Real(1)) * y * (Real(1) - y);
      for (const Real& answer :
           {z, y, delta, delta * x, velocity + delta * x, w - rate * (velocity + delta * x),
            b - rate * (velocity + delta)}) {
        print(answer, {});
        print_in_full(answer);
      }
    });
    retried += tries > 1 ? 1 : 0;
  }
  CHECK(retried < 20);
}

}  // namespace gradstep::number::testing
