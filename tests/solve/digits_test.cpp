// Whole problems on which doubles print a wrong digit, and the choice of arithmetic.
#include <doctest/doctest.h>

#include "support/solving.hpp"

using gradstep::testing::printed;
using gradstep::testing::solve;

namespace {

std::string descent(const std::string& start, const std::string& loss, const std::string& rate,
                    const std::string& rest) {
  return R"({"parameters": {"w": )" + start + R"(}, "loss": ")" + loss +
         R"(", "optimizer": {"name": "gd", "learning_rate": )" + rate + "}, " + rest + "}";
}

}  // namespace

TEST_CASE("a tie is rounded away from zero, wherever a double would put it") {
  // 1 - 0.1*(-0.05) = 1.005, which doubles hold just below the tie.
  CHECK(printed(descent("1", "-0.05*w", "0.1", R"("round": {"decimals": 2})"), "[w, -w]") ==
        "1.01 -1.01");
}

TEST_CASE("chaos keeps its digits") {
  // w - (w - 4w(1 - w)) is the logistic map, which takes sin²(θ) to sin²(2θ).
  const std::string problem =
      descent(R"("sin(1)^2")", "4w^3/3 - 3w^2/2", "1", R"("steps": 80, "round": {"decimals": 12})");
  CHECK(printed(problem, "w") == printed(problem, "sin(2^80)^2"));
  CHECK(solve(problem).certified);
}

TEST_CASE("a value far below a double's range of error keeps its own digits") {
  // Each step halves w - 3, so the loss is 9/4^600.
  const std::string problem = descent("0", "(w - 3)^2", "0.25", R"("steps": 600)");
  CHECK(printed(problem, "loss") == printed(problem, "9/4^600"));
}

TEST_CASE("a saturated sigmoid still has a loss and a gradient, in a long run too") {
  const std::string problem =
      R"({"neuron": "sigmoid", "given": {"x": 1000, "y": 0}, "parameters": {"w": 5},
      "loss": "binary_cross_entropy", "steps": 2000, "round": {"decimals": 3},
      "optimizer": {"name": "gd", "learning_rate": 1e-6}})";
  CHECK(printed(problem, "[w, loss]") == "3.000 3000.000");
}

TEST_CASE("long runs are in floating point and say so, unless certainty is insisted on") {
  const std::string problem = descent("0", "(w - 3)^2", "0.0001", R"("steps": 5000)");
  const auto floating = solve(problem);
  const auto certified = solve(problem, {.certify = true});
  CHECK_FALSE(floating.certified);
  CHECK(certified.certified);
  // 3(1 - 0.9998^5000)
  CHECK(floating.answers[0].entries[0].printed.text == printed(problem, "3*(1 - 0.9998^5000)"));
  CHECK(certified.answers[0].entries[0].printed.text == printed(problem, "3*(1 - 0.9998^5000)"));
}

TEST_CASE("a long run whose digits rounding would decide is certified after all") {
  const std::string converged = descent("0", "(w - 3)^2", "0.1", R"("steps": 1500)");
  CHECK(printed(converged, "loss") == printed(converged, "9*0.64^1500"));
  const std::string chaotic = descent("0.25000001", "4w^3/3 - 3w^2/2", "1", R"("steps": 1001)");
  const auto insisted = solve(chaotic, {.certify = true});
  CHECK(printed(chaotic, "w") == insisted.answers[0].entries[0].printed.text);
  CHECK(solve(chaotic).certified);
}

TEST_CASE("the first step of a floating-point run is worked with true values") {
  // The gradient 0.1 + 0.2 - 0.3 is 0, and 5.6e-17 in doubles.
  const auto solution = solve(R"({"parameters": {"w": 1, "v": 1}, "loss": "0.1*w*v + 0.2w - 0.3w",
      "steps": 5000, "optimizer": {"name": "gd", "learning_rate": 0.0001}})",
                              {.lines = true});
  CHECK_FALSE(solution.certified);
  CHECK(solution.lines.at(0).name == "grad(w)");
  CHECK(solution.lines.at(0).text == "0");
}

TEST_CASE("a long perceptron run is exact, since it turns on z being exactly 0") {
  // XOR cannot be learnt, so the weights cycle: ten times the rate must give ten times the weights.
  const auto problem = [](const std::string& rate) {
    return R"({"neuron": "step", "data": {"x": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [0, 1, 1, 0]},
        "parameters": {"w": ["3*)" +
           rate + R"(", )" + rate + R"(], "b": 0}, "epochs": 900,
        "optimizer": {"name": "perceptron", "learning_rate": )" +
           rate + "}}";
  };
  CHECK(printed(problem("0.1"), "10*concat(w, b)") == printed(problem("1"), "concat(w, b)"));
  CHECK(solve(problem("0.1")).certified);
}

TEST_CASE("divergence is an answer while its numbers can be shown") {
  // Each step multiplies w by -3, far past the largest double.
  const std::string problem = descent("1", "w^2", "2", R"("steps": 2000)");
  CHECK(printed(problem, "w") == printed(problem, "3^2000"));
}

TEST_CASE(
    "a zero that cannot be proved is printed as one, and the solution is not called certified") {
  const auto solution = solve(R"({"ask": ["sqrt(2)^2 - 2"]})");
  CHECK(solution.answers[0].entries[0].printed.text == "0");
  CHECK_FALSE(solution.certified);
  CHECK(solve(R"j({"equations": ["a = sqrt(2)^2 - 2", "b = a + pi"], "ask": ["b"]})j").certified);
}

TEST_CASE("fractions stay fractions") {
  const auto solution =
      solve(descent("1", "w^2/3", R"("1/7")", R"("steps": 2)"), {.fractions = true});
  CHECK(solution.answers[0].entries[0].printed.text == "361/441");  // (19/21)²
}
