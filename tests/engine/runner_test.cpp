// What a run reads, when it stops, and how it fails.
#include <doctest/doctest.h>

#include "engine/networks.hpp"

namespace gradstep::testing {
namespace {

using number::Real;
using Steps = std::vector<std::int64_t>;
using Values = std::vector<double>;

std::string descent(const std::string& loss, double start, double rate, const std::string& keys) {
  return fmt::format(R"({{"loss": "{}", "parameters": {{"w": {}}},
                          "optimizer": {{"name": "gd", "learning_rate": {}}}, {}}})",
                     loss, start, rate, keys);
}

/// Each step halves w, from 64.
std::string halving(const std::string& keys) {
  return descent("w^2", 64, 0.25, keys);
}

std::string floating_failure(const std::string& text) {
  try {
    run_on<double>(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "no failure";
}

TEST_CASE_TEMPLATE("every reads the multiples of its step", Number, double, Real) {
  const Outcome after = run_on<Number>(halving(R"("steps": 7, "ask": ["w after every 3"])"));
  CHECK(after.steps == Steps{0, 3, 6});
  CHECK(after.values == Values{64, 8, 1});
  const Outcome during =
      run_on<Number>(halving(R"json("steps": 5, "ask": ["grad(w) in every 2"])json"));
  CHECK(during.steps == Steps{2, 4});
  CHECK(during.values == Values{64, 16});
}

TEST_CASE_TEMPLATE("until stops at the first step that meets it", Number, double, Real) {
  const Outcome met = run_on<Number>(halving(
      R"json("steps": 50, "until": "w < 5", "ask": ["w", "grad(w)", "w after every 2"])json"));
  CHECK(met.met_until);
  CHECK(met.last_step == 4);
  CHECK(met.values == Values{4, 16, 64, 16, 4});
  const Outcome capped = run_on<Number>(halving(R"("steps": 3, "until": "w < 5", "ask": ["w"])"));
  CHECK_FALSE(capped.met_until);
  CHECK(capped.values == Values{8});
}

TEST_CASE("a failure in doubles names its step, its quantity and its cause") {
  // w goes 2.5, 1.5, 0.5, -0.5, so the fourth step starts below 0.
  CHECK(floating_failure(R"json({"equations": ["a = ln(w)"], "loss": "w", "parameters": {"w": 2.5},
          "optimizer": {"name": "gd", "learning_rate": 1}, "steps": 9, "ask": ["a in every 1"]})json") ==
        "in step 4, a cannot be computed: ln needs a number above 0");
  CHECK(floating_failure(R"json({"equations": ["a = 1/w"], "loss": "w", "parameters": {"w": 3},
          "optimizer": {"name": "gd", "learning_rate": 1}, "steps": 9, "ask": ["a after 3"]})json") ==
        "after step 3, a cannot be computed: division by zero");
  // Each step doubles |w| from 1, so the loss of step 513 is 2^1024.
  CHECK(floating_failure(descent("w^2", 1, 1.5, R"("steps": 2000)"))
            .starts_with("in step 513, loss cannot be computed: overflow"));
}

TEST_CASE("an infinity that no result keeps is no failure") {
  const std::string text = R"json({"equations": ["a = 1/(1 + exp(w))"], "given": {"w": 800},
                                   "ask": ["a"]})json";
  CHECK(run_on<double>(text).values == Values{0});
}

}  // namespace
}  // namespace gradstep::testing
