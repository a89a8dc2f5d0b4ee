// Formulas as books write them, and the names that solutions print, each held to a value by hand.
#include <doctest/doctest.h>

#include <cmath>

#include "support/solving.hpp"

using namespace gradstep::testing;

namespace {

/// A problem's text with one more key.
std::string with_key(const std::string& problem, const std::string& key) {
  return "{" + key + ", " + problem.substr(1);
}

bool refuses(const std::string& problem, const std::string& ask, const char* words) {
  return refusal(with_key(problem, "\"ask\": \"" + ask + "\"")).find(words) != std::string::npos;
}

constexpr const char* algebra = R"({"given": {"A": [[3, 1], [0, 2]], "x": [1, 2], "v": [3, -1],
  "X": [[1, 1], [1, 2], [1, 3]], "y": [1, 2, 2], "a": 3, "w1": 5, "n": 2}})";

}  // namespace

TEST_CASE("factors side by side multiply as matrices do") {
  CHECK(printed(algebra, "x^T A x") == "13");
  CHECK(printed(algebra, "xᵀAx") == "13");
  CHECK(printed(algebra, "x^T @ A @ v") == "4");
  CHECK(printed(algebra, "-0.5 x^T A v + 1") == "-1");
  CHECK(printed(algebra, "xᵀ v vᵀ x") == "1");
  CHECK(printed(algebra, "x v^T") == "3 -1 6 -2");
  CHECK(printed(algebra, "A x v^T") == "15 -5 12 -4");
  CHECK(printed(algebra, "x^T x v") == "15 -5");
  CHECK(printed(algebra, "(x^T A)^T") == "3 5");
  CHECK(printed(algebra, "6 (X^TX)^-1 X^Ty") == "4 3");
  CHECK(printed(algebra, "6 A^-T") == "2 0 -1 3");
  CHECK(printed(algebra, "a(1 - a)^2") == "12");
  CHECK(printed(algebra, "A(x + v)") == "13 2");
  CHECK(refuses(algebra, "x v", "x @ v"));
  CHECK(refuses(algebra, "a(w1 - 1)^2", "a*(...)"));
  CHECK(refuses(algebra, "x(2)", "x*(...)"));
  CHECK(refuses(R"({"given": {"p": [1, 2], "T": 2}})", "p^T", "two things"));
}

TEST_CASE("a named row stays a row") {
  const char* problem = R"({"given": {"x": [1, 2]}, "equations": ["r = 2 x^T"]})";
  CHECK(printed(problem, "r r^T") == "20");
  CHECK(printed(problem, "r^T r") == "4 8 8 16");
}

TEST_CASE("gradients pass through written products") {
  const char* problem =
      R"({"loss": "x^T A x + ‖A x‖²", "parameters": {"A": [[3, 1], [0, 2]], "x": [1, 2]}})";
  CHECK(printed(problem, "grad(x)") == "38 35");        // (A + Aᵀ)x + 2AᵀAx
  CHECK(printed(problem, "grad(A)") == "11 22 10 20");  // xxᵀ + 2Axxᵀ
  CHECK(printed(problem, "hessian(x)") == "24 7 7 14");
}

TEST_CASE("norms, subscripts, LaTeX and other names of functions") {
  CHECK(printed(algebra, "‖v‖₁ + ‖v‖_∞ + ||x||^2 + |-2|") == "14");
  CHECK(printed(algebra, R"(\frac{1}{2}\left\| \mathbf{x} \right\|_2^2 w_1)") == "12.5");
  CHECK(printed(algebra, "A_{12} + x_2 + x_n + Σ(x)") == "8");
  CHECK(printed(algebra, "x · v") == "1");
  CHECK(printed(algebra,
                R"(\mathbf{x} \cdot \mathbf{v} + 2^{(3)} + \cos^2(0) + \sin^{2} a + cos²(a))") ==
        "11.0000");
  CHECK(printed(algebra, "logsig(0) + tansig(0) + purelin(2)") == "2.5");
}

TEST_CASE("diag, trace, var and sizes that are givens") {
  CHECK(printed(algebra, "diag(v)") == "3 0 0 -1");
  CHECK(printed(algebra, "diag(A)") == "3 2");
  CHECK(printed(algebra, "trace(A A^T)") == "14");
  CHECK(printed(algebra, "var(v)") == "4");
  CHECK(printed(algebra, "3 var(X, per=column)") == "0 2");
  CHECK(printed(algebra, "A + eye(n)") == "4 1 0 3");
  CHECK(printed(algebra, "ones(n + 1)") == "1 1 1");
  CHECK(refuses(algebra, "trace(X)", "square"));
  CHECK(refuses(R"({"parameters": {"n": 2}})", "eye(n)", "\"given\""));
}

TEST_CASE("a prime differentiates any function of one argument") {
  const char* problem =
      R"x({"functions": {"f(u)": "u^3 + u*z"}, "parameters": {"z": 2}, "loss": "f'(z)"})x";
  CHECK(printed(problem, "loss") == "14");     // 3u² + z
  CHECK(printed(problem, "grad(z)") == "13");  // 6z + 1
  CHECK(printed(problem, "f''([1, 2])") == "6 12");
  CHECK(printed(problem, "σ′(0)") == "0.25");
  CHECK(printed(problem, "relu'([-1, 2])") == "0 1");
  CHECK(printed(problem, "identity'([5, 7])") == "1 1");
  CHECK(refuses(problem, "softmax'([1, 2])", "mixes entries"));
}

TEST_CASE("a subscript is an entry of a vector and a step of a number") {
  const char* neuron =
      R"({"neuron": "linear", "given": {"x": [1, 2], "y": 1}, "parameters": {"w": [1, 1], "b": 0},
    "loss": "half_squared_error", "optimizer": {"name": "gd", "learning_rate": 0.1}})";
  CHECK(printed(neuron, "w₂") == "0.6");
  CHECK(printed(neuron, "w₂ⁿᵉʷ") == "0.6");
  CHECK(printed(neuron, "∂L/∂w₂") == "4");
  CHECK(printed(neuron, "Δw₁") == "-0.2");
  CHECK(printed(neuron, "δ") == "2");
  CHECK(printed(neuron, "η") == "0.1");
  const char* steps = R"({"loss": "(w - 3)^2", "parameters": {"w": 0}, "steps": 3,
    "optimizer": {"name": "momentum", "learning_rate": 0.1, "beta": 0.5}})";
  CHECK(printed(steps, "w₀") == "0");
  CHECK(printed(steps, "w₁") == "0.6");
  CHECK(printed(steps, "w^{(2)}") == "1.38");
  CHECK(printed(steps, "v₂") == "-7.8");
  CHECK(printed(steps, "v₁(w)") == "-6");
  CHECK(printed(steps, "∇L(w₁)") == "-4.8");
  CHECK(refuses(steps, "w₂ - w₁", "one moment"));
  CHECK(refuses(steps, "L₂", "\"L in 2\" or \"L after 2\""));
}

TEST_CASE("the letters of the working's own lines can be asked for") {
  const char* problem =
      R"x({"equations": ["n = normalize(x)"], "parameters": {"x": [1, 5]}, "loss": "n[1]", "penalty": "sum(x^2)"})x";
  CHECK(printed(problem, "μ") == "3");
  CHECK(printed(problem, "σ²") == "4");
  CHECK(printed(problem, "∂L/∂σ²") == "0.125");  // -(x₁ - μ)/(2σ³)
  CHECK(printed(problem, "R") == "26");
  CHECK(printed(problem, "∂R/∂x") == "2 10");
  CHECK(printed(R"x({"loss": "a^2*b", "parameters": {"a": 3, "b": 1}})x", "H₁₂") == "6");
}

TEST_CASE("a mark in brackets is a sample") {
  const char* problem = R"({"layers": ["identity"], "data": {"x": [1, 2], "y": [[0, 0], [0, 0]]},
    "parameters": {"W1": [[1], [3]]}, "loss": "squared_error"})";
  CHECK(printed(problem, "ŷ⁽²⁾") == "2 6");
  CHECK(printed(problem, "ŷ₁⁽²⁾") == "2");
  CHECK(printed(problem, "L⁽¹⁾") == "10");
  CHECK(printed(problem, "W^{[1]}") == "1 3");
  CHECK(refuses(problem, "ŷ₁", "an entry or a sample"));
}

TEST_CASE("delta has the course's sign, and the update is the same") {
  const char* network = R"({"layers": ["relu", "identity"], "given": {"x": [1, 2], "y": 1},
    "parameters": {"W1": [[1, 0], [0, 1]], "W2": [[2, 1]]}, "loss": "half_squared_error",
    "optimizer": {"name": "gd", "learning_rate": 0.1}})";
  const std::string descent = with_key(network, R"("delta": "descent")");
  CHECK(printed(network, "δ₂") == "3");
  CHECK(printed(network, "δ₁") == "6 3");
  CHECK(printed(descent, "δ₂") == "-3");
  CHECK(printed(descent, "δ₁[2]") == "-3");
  CHECK(printed(descent, "grad(z1)") == "6 3");
  CHECK(printed(descent, "W1") == "0.4 -1.2 -0.3 0.4");
  const std::string own = with_key(
      network, R"("symbols": {"yhat": "o", "learning_rate": "α", "loss": "E", "a1": "h"})");
  CHECK(printed(own, "o") == "4");
  CHECK(printed(own, "α") == "0.1");
  CHECK(printed(own, "∂E/∂h₂") == "3");
}

TEST_CASE("the classes and the threshold follow from the model and the loss") {
  const auto predicted = [](const std::string& model, const std::string& samples) {
    return printed("{" + model + R"(, "parameters": {"w": 0.3}, )" + samples + "}", "prediction");
  };
  const std::string positive = R"("data": {"x": [1, -1], "y": [1, 1]})";
  CHECK(predicted(R"("neuron": "linear", "loss": "hinge")", positive) == "1 -1");
  CHECK(predicted(R"x("neuron": "linear", "loss": "ln(1 + exp(-y*yhat))")x", positive) == "1 -1");
  CHECK(predicted(R"("neuron": "tanh")", positive) == "1 -1");
  CHECK(predicted(R"("neuron": "sign")", R"("data": {"x": [1, -1]})") == "1 -1");
  CHECK(predicted(R"("neuron": "sigmoid")", positive) == "1 0");
  CHECK(predicted(R"("neuron": "sigmoid")", R"("data": {"x": [1, -1], "y": [1, -1]})") == "1 -1");
  CHECK(predicted(R"("neuron": "step")", R"("data": {"x": [1, -1], "y": [1, -1]})") == "1 -1");
  CHECK(predicted(R"("neuron": "tanh")", R"("data": {"x": [1, 9], "y": [0, 1]})") == "0 1");
  CHECK(predicted(R"("neuron": "tanh", "classes": ["no", "yes"])", R"("data": {"x": [1, -1]})") ==
        "yes no");
  CHECK(
      printed(
          R"({"layers": ["tanh"], "given": {"x": [9000]}, "parameters": {"W1": [[1], [3], [2]]}})",
          "prediction") == "2");
}

TEST_CASE("kinks sets sign(0) and the slope of abs, each alone") {
  const char* problem = R"x({"loss": "abs(w)", "parameters": {"w": 0}, "kinks": {"sign": -1}})x";
  CHECK(printed(problem, "sign([0, 2])") == "-1 1");
  CHECK(printed(problem, "grad(w)") == "0");
  CHECK(printed(R"x({"loss": "abs(w)", "parameters": {"w": 0}, "kinks": {"abs": 1}})x",
                "grad(w)") == "1");
}

TEST_CASE("what would be misread is refused") {
  for (const char* value : {"[1 -2]", "1 -2", "(1 -2)", "[[1 -2], [3, 4]]", "[1 2]", "[2 pi]"}) {
    CHECK_MESSAGE(refuses(std::string(R"({"given": {"x": ")") + value + "\"}}", "x", "comma"),
                  value);
  }
  const char* own_e = R"({"given": {"e": 3, "e1": 4}})";
  CHECK(refuses(own_e, "2e-1", "2*e-1"));
  CHECK(refuses(own_e, "2e1", "2*e1"));
  CHECK(printed(own_e, "2e - 1 + 1e-1") == "5.1");
  CHECK(values("{}", "2e²")[0] == doctest::Approx(2 * std::exp(2.0)));
  CHECK(printed("{}", "4/2*10^-1") == "0.2");
  for (const char* y : {"0", "1"}) {
    for (const char* w : {"2", "-2"}) {
      const std::string logits =
          std::string(R"({"neuron": "linear", "loss": "bce", "given": {"x": 1, "y": )") + y +
          R"(}, "parameters": {"w": )" + w + "}}";
      CHECK(refuses(logits, "loss", "end the model with sigmoid"));
      CHECK(refuses(logits, "grad(w)", "end the model with sigmoid"));
    }
  }
}
