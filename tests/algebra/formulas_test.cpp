// The normaliser on scalar formulas: known results, and random formulas that must keep their value.
#include "algebra/formulas.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "formula/parse.hpp"
#include "formula/print.hpp"

namespace gradstep::algebra {
namespace {

std::string simple(const std::string& text) {
  return formula::print(simplified(formula::parse(text)));
}

double value_of(const formula::Expr& expr) {
  using enum formula::Kind;
  const auto arg = [&](std::size_t i) { return value_of(expr[i]); };
  switch (expr->kind) {
    case Number: return std::stod(expr->text);
    case Name: return expr->text == "x" ? 0.7319 : expr->text == "y" ? -1.2843 : 2.1907;
    case Negate: return -arg(0);
    case Add: return arg(0) + arg(1);
    case Subtract: return arg(0) - arg(1);
    case Multiply: return arg(0) * arg(1);
    case Divide: return arg(0) / arg(1);
    case Power: return std::pow(arg(0), arg(1));
    default: return expr->text == "sqrt" ? std::sqrt(arg(0)) : std::sin(arg(0));
  }
}

std::string random_formula(std::mt19937& random, int depth) {
  const char* leaves[] = {"x", "y", "z", "x", "1", "2", "3", "0.5"};
  if (depth == 0) return leaves[random() % 8];
  const std::string a = "(" + random_formula(random, depth - 1) + ")";
  const std::string b = "(" + random_formula(random, static_cast<int>(random() % depth)) + ")";
  const std::string forms[] = {a + "+" + b, a + "-" + b,          b + "-" + a, a + "*" + b,
                               b + "*" + a, a + "/" + b,          a + "^2",    "-" + a,
                               "sin" + a,   "sqrt(" + a + "^2+1)"};
  return forms[random() % 10];
}

TEST_CASE("like terms are gathered, and common factors taken out") {
  CHECK(simple("3*w^2 + w*w + w*w + w*w + 3 - 1") == "6*w^2 + 2");
  CHECK(simple("2*x - 2*y") == "2*(x - y)");
  CHECK(simple("-2*(y - f)") == "2*(f - y)");
  CHECK(simple("a*x + a*y + b") == "a*(x + y) + b");
  CHECK(simple("w*(1 - 2*h) - 2*h*w*(1 - 2*h)") == "w*(1 - 2*h)^2");
  CHECK(simple("x^2 + 2*x*y + y^2 - (y + x)^2") == "0");
}

TEST_CASE("fractions cancel") {
  CHECK(simple("(-y/a + (1 - y)/(1 - a))*a*(1 - a)") == "a - y");
  CHECK(simple("(x^2 - 1)/(x - 1)") == "x + 1");
  CHECK(simple("(a - b)/(b - a)") == "-1");
}

TEST_CASE("what is short already keeps its form") {
  for (const char* text :
       {"w - eta*(yhat - y)*x", "0.5*(y - f)^2", "a*(1 - a)", "sqrt(x^2)", "1/0"}) {
    CHECK(simple(text) == text);
  }
}

TEST_CASE("constants come out in closed form") {
  CHECK(simple("sigmoid(ln(3))") == "3/4");
  CHECK(simple("1/sqrt(2)") == "sqrt(2)/2");
  CHECK(simple("sigmoid(0.17)") == "1/(1 + exp(-0.17))");
  CHECK(simple("relu(1 - sqrt(2)) + log2(8)") == "3");
}

TEST_CASE("multiplying out orders a polynomial by degree") {
  CHECK(formula::print(expanded(formula::parse("(n + 1)*(2*n - 3)"))) == "2*n^2 - n - 3");
}

TEST_CASE("random formulas keep their value") {
  std::mt19937 random(14);
  for (int round = 0; round < 1500; ++round) {
    const formula::Expr given = formula::parse(random_formula(random, 2 + round % 4));
    const double wanted = value_of(given);
    if (!(std::abs(wanted) < 1e6)) continue;
    CAPTURE(formula::print(given));
    for (const formula::Expr& result : {simplified(given), expanded(given)}) {
      CAPTURE(formula::print(result));
      CHECK(value_of(formula::parse(formula::print(result))) ==
            doctest::Approx(wanted).epsilon(1e-6));
    }
  }
}

}  // namespace
}  // namespace gradstep::algebra
