// Numeric solutions in a textbook's notation, and the identities that shorten a backward pass.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>

#include "render/render.hpp"
#include "render/writers.hpp"
#include "support/solving.hpp"

using namespace gradstep;
using doctest::Approx;

namespace {

std::string worked(const std::string& problem) {
  std::string text;
  render::write_text(text, testing::solve(problem).document, {.width = 400}, 0);
  return text;
}

bool has(const std::string& text, const char* piece) {
  return text.find(piece) != std::string::npos;
}

bool is_proved_zero(const std::string& problem) {
  const solution::Solution solved = testing::solve(problem);
  return solved.certified &&
         std::ranges::all_of(solved.answers.at(0).entries, [](const auto& entry) {
           return entry.number.is_exact() && entry.number.whole() == 0;
         });
}

}  // namespace

TEST_CASE("no example prints a name that the planner made up, or an option as code") {
  for (const api::Example& example : api::examples()) {
    const std::string text = worked(std::string(example.text));
    for (const char* code : {" s_", "var_", "μ_", "per=", "mask=", "stride=", "e⁻⁰", "1e-77"}) {
      CHECK_MESSAGE(!has(text, code), example.name, " has ", code);
    }
  }
}

TEST_CASE("a product inside another goes by its formula") {
  const std::string text = worked(R"j({"loss": "0.5*dot(x, A @ x)", "parameters": {"x": [1, 2]},
      "given": {"A": [[3, 1], [1, 2]]}})j");
  CHECK(has(text, "L = 0.5xᵀAx"));
  CHECK(has(text, "(Ax)₁ = 3 × 1 + 1 × 2 = 5"));
}

TEST_CASE("like terms are gathered") {
  CHECK(has(worked(R"({"loss": "w^3 + w*w*w", "parameters": {"w": 2}})"),
            "∂L/∂w = 6w² = 6 × 2² = 24"));
}

TEST_CASE("terms that are 0 are left out of a sum that they crowd") {
  const std::string text =
      worked(R"j({"equations": ["Z = conv(X, K)"], "gradients": {"Z": [0, 0, 0, 6]},
      "given": {"X": [1, 2, 3, 4, 5]}, "parameters": {"K": [1, 1]}, "ask": ["grad(K)"]})j");
  CHECK(has(text, "∂L/∂K₁ = ∂L/∂Z₄ · X₄ = 6 × 4 = 24"));
}

TEST_CASE("the logarithm of a softmax leaves the error, however the loss is written") {
  const double total = std::exp(1) + std::exp(2) + std::exp(4);
  const double error[] = {std::exp(1) / total, std::exp(2) / total - 1, std::exp(4) / total};
  for (const char* loss : {"-ln(p[2])", "-ln(p[k])", "-ln(p)[2]", "-sum(t .* ln(p))",
                           "-dot(t, ln(p))", "-ln(softmax(z)[2])"}) {
    CAPTURE(loss);
    const std::string problem = fmt::format(
        R"j({{"equations": ["p = softmax(z)"], "loss": "{}", "given": {{"k": 2, "t": [0, 1, 0]}},
            "parameters": {{"z": [1, 2, 4]}}, "ask": ["grad(z)"]}})j",
        loss);
    const std::vector<double> gradient = testing::values(problem, "grad(z)");
    for (std::size_t i = 0; i < 3; ++i) CHECK(gradient.at(i) == Approx(error[i]));
    const std::string text = worked(problem);
    CHECK((has(text, "= p − y") || has(text, "= p − t") || has(text, "= softmax(z) − y")));
  }
}

TEST_CASE("a target that does not sum to 1 scales the softmax in the error") {
  // At z = 0 both outputs are 1/2, so the gradient of -3(ln p1 + 4 ln p2) is 3(5/2 - y).
  CHECK(testing::printed(R"j({"equations": ["p = softmax(z)"], "loss": "-3*sum(y .* ln(p))",
      "given": {"y": [1, 4]}, "parameters": {"z": [0, 0]}})j",
                         "grad(z)") == "4.5 -4.5");
}

TEST_CASE("a bias before a normalization has a gradient of exactly 0, and no other has") {
  const auto problem = [](const char* equations) {
    return fmt::format(
        R"j({{"equations": ["Z = tanh(X) + b", {}], "loss": "sum(G^3)", "ask": ["grad(b)"],
        "given": {{"X": [[1, 2], [0, 1], [3, -1]]}}, "parameters": {{"b": [0.1, 0.2]}}}})j",
        equations);
  };
  CHECK(is_proved_zero(problem(R"j("G = normalize(Z, per=column)")j")));
  CHECK(is_proved_zero(problem(R"j("m = mean(Z, per=column)", "G = Z - m")j")));
  for (const char* moved :
       {R"j("G = normalize(Z, per=row) .* X + 0.1*Z")j", R"j("G = normalize(Z, per=column) + Z")j",
        R"j("m = mean(Z, per=column)", "G = (Z - m) .* m")j", R"j("G = Z - mean(Z)")j",
        R"j("G = Z - sum(Z, per=column)/2")j"}) {
    CAPTURE(moved);
    constexpr double h = 1e-6;
    const auto loss_at = [&](double b) {
      return testing::values(problem(moved), "loss", {fmt::format("b=[{:.9f}, 0.2]", b)})[0];
    };
    CHECK(testing::values(problem(moved), "grad(b)")[0] ==
          Approx((loss_at(0.1 + h) - loss_at(0.1 - h)) / (2 * h)).epsilon(1e-5));
  }
}

TEST_CASE("sums that are 0 by algebra are exactly 0 in a forward pass and in an ask") {
  for (const char* ask : {"mean(n)", "sum(x - mean(x))", "sum(grad(x))", "grad(b)"}) {
    CAPTURE(ask);
    CHECK(is_proved_zero(fmt::format(
        R"j({{"equations": ["x = exp(u)", "n = normalize(x)", "z = n + b", "p = softmax(z)"],
        "loss": "p[1]", "parameters": {{"u": [1, 3, 2], "b": 0.5}}, "ask": ["{}"]}})j",
        ask)));
  }
  CHECK_FALSE(
      testing::refusal(
          R"j({"given": {"x": [1, 1]}, "equations": ["n = normalize(x)"], "ask": ["mean(n)"]})j")
          .empty());
}
