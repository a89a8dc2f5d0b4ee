// Formulas as textbooks give them. Each has also passed the engine's check on its way out.
#include "letters/derivation.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formula/print.hpp"
#include "letters/verifier.hpp"
#include "problem/load.hpp"

namespace gradstep::letters {
namespace {

problem::Problem problem_with(const std::string& letters, const std::string& rest) {
  return problem::load({"test", fmt::format(R"({{"letters": "{}", {}}})", letters, rest)});
}

/// The answers, with "; " between them.
std::string answers(const std::string& letters, const std::string& rest, bool expand = false) {
  solution::Options options;
  options.expand = expand;
  std::vector<std::string> formulas;
  for (const solution::Answer& answer : solve(problem_with(letters, rest), options).answers) {
    formulas.push_back(formula::print(answer.formula));
  }
  return fmt::format("{}", fmt::join(formulas, "; "));
}

std::string gradient(const std::string& letters, const std::string& loss, const std::string& by) {
  return answers(letters, fmt::format(R"x("loss": "{}", "ask": "grad({})")x", loss, by));
}

TEST_CASE("the standard results of matrix calculus") {
  const std::string square = "A[n,n], B[n,n], x[n], y[n]";
  CHECK(gradient(square, "x^T A x", "x") == "(A + A^T) @ x");
  CHECK(gradient(square, "x^T A y", "A") == "outer(x, y)");
  CHECK(gradient(square, "trace(A @ B)", "A") == "B^T");
  CHECK(gradient(square, "ln(det(A))", "A") == "inverse(A)^T");
  CHECK(gradient(square, "norm(x)", "x") == "x/norm(x)");
  CHECK(gradient("X[N,d], w[d], t[N]", "norm(X @ w - t)^2/N", "w") == "2/N*X^T @ (X @ w - t)");
  CHECK(gradient("R[m,n], U[m,k], V[n,k]", "norm(R - U @ V^T)^2/2", "U") == "(U @ V^T - R) @ V");
}

TEST_CASE("an output activation cancels against its loss") {
  CHECK(answers(
            "z[K], y[K]",
            R"x("equations": ["yhat = softmax(z)"], "loss": "cross_entropy", "ask": "grad(z)")x") ==
        "yhat - y");
  CHECK(
      answers(
          "z, y",
          R"x("equations": ["a = 1/(1 + exp(-z))"], "loss": "-y*ln(a) - (1 - y)*ln(1 - a)", "ask": "grad(z)")x") ==
      "a - y");
}

TEST_CASE("Jacobians come whole, or by the entry") {
  CHECK(
      answers(
          "z[K], i, j",
          R"x("equations": ["p = softmax(z)"], "ask": ["derivative(p, z)", "derivative(p[i], z[j])"])x") ==
      "diag(p) - outer(p, p); p[i]*((i == j) - p[j])");
  CHECK_THROWS_WITH(
      answers("W[m,n], x[n]", R"x("equations": ["z = W @ x"], "ask": "derivative(z, W)")x"),
      doctest::Contains("cannot be written as one vector or matrix"));
}

TEST_CASE("a vector that cancels to 0 has a Jacobian of zeros") {
  CHECK(answers("x[n]", R"x("equations": ["f = x - x"], "ask": "derivative(f, x)")x") ==
        "zeros(n, n)");
}

// From rest the first step is plain descent: w₁ = 0 - η·2(0 - 3).
TEST_CASE("a gradient is taken at a look-ahead point") {
  CHECK(answers("eta",
                R"x("loss": "(w - 3)^2", "parameters": {"w": 0}, "steps": 2, "ask": "w after 1",
      "optimizer": {"name": "nesterov", "learning_rate": "eta"})x") == "6*eta");
}

TEST_CASE("a sum over samples keeps its index") {
  CHECK(
      answers(
          "w[d], x[N,d], y[N], j",
          R"x("data": ["x", "y"], "neuron": "identity", "loss": "half_squared_error", "ask": ["grad(w[j])", "hessian(w)"])x") ==
      "1/N*sum((yhat[i] - y[i])*x[i,j], i); 1/N*sum(outer(x[i], x[i]), i)");
}

TEST_CASE("named values stay, unless the formula is expanded") {
  const std::string model = R"x("equations": ["a = tanh(w*x)"], "ask": "derivative(a, w)")x";
  CHECK(answers("w, x", model) == "(1 - a^2)*x");
  CHECK(answers("w, x", model, true) == "(1 - tanh(w*x)^2)*x");
}

TEST_CASE("steps unroll into closed forms") {
  CHECK(
      answers(
          "w0, eta",
          R"x("parameters": {"w": "w0"}, "loss": "(w - 3)^2", "steps": 100, "optimizer": {"name": "gd", "learning_rate": "eta"})x") ==
      "3 + (1 - 2*eta)^100*(w0 - 3)");
  CHECK(
      answers(
          "w0[d], X[N,d], y[N]",
          R"x("parameters": {"w": "w0"}, "loss": "norm(X @ w - y)^2", "optimizer": {"name": "newton"})x") ==
      "inverse(X^T @ X) @ X^T @ y");
}

TEST_CASE("letters mix with numbers") {
  // The mean of 2x(wx - y) over (1, 2) and (3, 4) is 10w - 14.
  CHECK(
      answers(
          "w",
          R"x("data": {"x": [1, 3], "y": [2, 4]}, "neuron": "identity", "loss": "mse", "ask": "grad(w)")x") ==
      "10*w - 14");
}

TEST_CASE("a derivative never passes silently over a given's letters") {
  CHECK_THROWS_WITH(answers("c", R"x("given": {"k": "2*c"}, "loss": "k*c", "ask": "grad(c)")x"),
                    doctest::Contains("passes through the stated value of k"));
}

TEST_CASE("the engine refuses a formula that is wrong") {
  const auto holds = [](const char* formula) {
    const problem::Problem problem = problem_with("A[n,n], x[n]", R"x("loss": "x^T A x")x");
    StandIn first(problem, 0);
    verify(problem, first, {{formula::parse("grad(x)"), {}, formula::parse(formula), {}}});
  };
  CHECK_NOTHROW(holds("A @ x + A^T @ x"));
  CHECK_THROWS_AS(holds("2*A @ x"), Error);
  // It is right at the first set of sizes, where n is 3.
  CHECK_THROWS_AS(holds("(A @ x + A^T @ x)*n/3"), Error);
}

TEST_CASE("formulas past the limits are refused") {
  const auto run = [](int steps) {
    return answers(
        "w0, eta",
        fmt::format(
            R"x("parameters": {{"w": "w0"}}, "loss": "sin(w^2)*w", "steps": {}, "optimizer": {{"name": "gd", "learning_rate": "eta"}})x",
            steps));
  };
  CHECK_THROWS_WITH(run(30), doctest::Contains("too long"));
  CHECK_THROWS_WITH(run(101), doctest::Contains("at most 100 steps"));
}

}  // namespace
}  // namespace gradstep::letters
