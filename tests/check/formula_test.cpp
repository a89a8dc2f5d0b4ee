// A right formula is accepted, and no seeded mutation of it is.
#include <doctest/doctest.h>

#include <random>

#include "check/checker.hpp"
#include "formula/print.hpp"
#include "problem/load.hpp"

namespace gradstep::check {
namespace {

using formula::combine;
using formula::Expr;
using formula::Kind;

struct Textbook {
  const char* problem;
  const char* answer;
};

/// In each answer every part matters: scaling it, shifting it or leaving it out changes the value.
const Textbook textbook[] = {
    {R"j({"letters": ["w", "b", "x", "y"], "neuron": "sigmoid", "loss": "half_squared_error",
         "ask": "grad(w)"})j",
     "(yhat - y)*yhat*(1 - yhat)*x"},
    {R"j({"letters": ["X[N,d]", "w[d]", "t[N]"], "loss": "norm(X @ w - t)^2/N", "ask": "grad(w)"})j",
     "2*(X^T @ (X @ w - t))/N"},
    {R"j({"letters": ["A[n,n]", "x[n]"], "loss": "dot(x, A @ x)", "ask": "grad(x)"})j",
     "(A + A^T) @ x"},
    {R"j({"letters": ["W[m,n]", "x[n]", "y[m]"], "equations": ["h = tanh(W @ x)"],
         "loss": "sum((h - y)^2)", "ask": "grad(W)"})j",
     "2*outer((h - y) .* (1 - h^2), x)"},
    {R"j({"letters": ["z[K]", "i", "j"], "equations": ["p = softmax(z)"],
         "ask": "derivative(p[i], z[j])"})j",
     "p[i]*((i == j) - p[j])"},
    {R"j({"letters": ["w", "x", "y"], "loss": "(relu(w*x) - y)^2", "ask": "grad(w)"})j",
     "2*(w*x - y)*x*(w*x > 0)"},
    {R"j({"letters": ["w0", "eta"], "parameters": {"w": "w0"}, "loss": "w^2", "steps": 3,
         "optimizer": {"name": "gd", "learning_rate": "eta"}, "ask": "w"})j",
     "(1 - 2*eta)^3*w0"},
    {R"j({"given": {"x": 0.7, "y": 1}, "parameters": {"w": 0.4, "b": 0.3}, "neuron": "sigmoid",
         "loss": "half_squared_error", "ask": "grad(w)"})j",
     "(yhat - y)*yhat*(1 - yhat)*x"}};

constexpr int mutations_of_each = 12;

/// A part is doubled, made a little larger, shifted, or replaced by its own first operand.
Expr mutated(const Expr& formula, std::mt19937& random) {
  const bool is_whole =
      formula->args.empty() || formula->kind == Kind::Index || formula->kind == Kind::Compare;
  if (!is_whole && random() % 4 != 0) {
    std::vector<Expr> args = formula->args;
    Expr& chosen = args[random() % args.size()];
    chosen = mutated(chosen, random);
    return {formula->kind, formula->text, std::move(args)};
  }
  switch (random() % (formula->args.empty() ? 3 : 4)) {
    case 0: return combine(Kind::Multiply, {formula::numeral(2), formula});
    case 1:
      return combine(Kind::Add,
                     {formula, combine(Kind::Divide, {formula, formula::numeral(10000)})});
    case 2: return combine(Kind::Add, {formula, formula::numeral(1)});
    default: return formula[0];
  }
}

}  // namespace

TEST_CASE("no mutation of a right formula is accepted") {
  std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const Textbook& each : textbook) {
    const problem::Problem problem = problem::load({"textbook.json", each.problem});
    Checker checker(problem, {});
    INFO(std::string(each.answer));
    CHECK(checker.mark(problem, {each.answer})[0].verdict == Verdict::Correct);
    for (int i = 0; i < mutations_of_each; ++i) {
      const std::string text = formula::print(mutated(formula::parse(each.answer), random));
      INFO(text);
      CHECK(is_own_fault(checker.mark(problem, {text})[0].verdict));
    }
  }
}

}  // namespace gradstep::check
