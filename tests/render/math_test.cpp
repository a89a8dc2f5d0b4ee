#include "render/math.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "formula/parse.hpp"
#include "formula/print.hpp"
#include "formula/symbol.hpp"
#include "render/samples.hpp"

using namespace gradstep::formula;
using namespace gradstep::render;

namespace {

std::string drawn(const Expr& expr, Notation notation = Notation::Unicode) {
  Math math;
  typeset(math, expr, notation, 1000);
  return math.text;
}

std::string drawn(const char* text, Notation notation = Notation::Unicode) {
  return drawn(samples::with_values(text), notation);
}

/// A reader knows that xy and x(y + 1) are products of the letters x and y.
std::string with_dots(const std::string& text) {
  std::string out;
  for (const char c : text) {
    const bool follows_factor =
        out.ends_with('x') || out.ends_with('y') || out.ends_with(')') || out.ends_with("²");
    if (follows_factor && (c == 'x' || c == 'y' || c == '(')) out += "·";
    out += c;
  }
  return out;
}

double value_of(const Expr& expr) {
  if (expr->kind == Kind::Name) return expr->text == "x" ? 1.37 : 0.61;
  if (expr->kind == Kind::Number) {
    const auto slash = expr->text.find('/');
    return std::stod(expr->text) /
           (slash == std::string::npos ? 1 : std::stod(expr->text.substr(slash + 1)));
  }
  if (expr->kind == Kind::Negate) return -value_of(expr[0]);
  const double a = value_of(expr[0]), b = value_of(expr[1]);
  switch (expr->kind) {
    case Kind::Add: return a + b;
    case Kind::Subtract: return a - b;
    case Kind::Multiply: return a * b;
    case Kind::Divide: return a / b;
    default: return std::pow(a, b);
  }
}

Expr random_arithmetic(std::mt19937& random, int depth) {
  const Expr leaves[] = {numeral("2"),    numeral("-0.7"),   numeral("2/3"), numeral("-5/7"),
                         numeral("1e-1"), numeral("2.5e-2"), name("x"),      name("y")};
  if (depth == 0) return leaves[random() % std::size(leaves)];
  constexpr Kind kinds[] = {Kind::Add,    Kind::Subtract, Kind::Multiply, Kind::Multiply,
                            Kind::Divide, Kind::Power,    Kind::Negate};
  const Kind kind = kinds[random() % std::size(kinds)];
  std::vector<Expr> args{random_arithmetic(random, static_cast<int>(random() % depth))};
  if (kind != Kind::Negate)
    args.push_back(random_arithmetic(random, static_cast<int>(random() % depth)));
  return combine(kind, args);
}

}  // namespace

TEST_CASE("what is drawn, typed back in, has the value of the tree") {
  std::mt19937 random(7);
  for (int round = 0; round < 5000; ++round) {
    const Expr tree = random_arithmetic(random, 5);
    const double value = value_of(tree);
    if (!std::isfinite(value) || std::abs(value) > 1e9) continue;
    for (const auto& text : {with_dots(drawn(tree)), drawn(tree, Notation::Ascii), print(tree)}) {
      CAPTURE(print(tree));
      CAPTURE(text);
      REQUIRE(value_of(parse(text)) == doctest::Approx(value));
    }
  }
}

TEST_CASE("a product takes the sign that a textbook gives it") {
  CHECK(drawn("2*(w - 3) + 4*x^2 - beta*u") == "2(w − 3) + 4x² − βu");
  CHECK(drawn("2*eta*yhat*(1 - yhat) + (1 - beta)*g") == "2ηŷ(1 − ŷ) + (1 − β)g");
  CHECK(drawn("inverse(X^T @ X) @ X^T @ y") == "(XᵀX)⁻¹Xᵀy");
  CHECK(drawn("0.5*dot(x, A @ x)") == "0.5xᵀAx");
  CHECK(drawn("W_f*x + y*ln(p) + keep*h + sigma*(x - m)") ==
        "W_f·x + y·ln(p) + keep·h + σ·(x − m)");
  CHECK(drawn("(2*(A @ x)) .* b") == "(2Ax) ⊙ b");
  CHECK(drawn("2*(0 - 3)") == "2 × (0 − 3)");
  CHECK(drawn("1.78*0.5 + -0.72*2") == "1.78 × 0.5 + (−0.72) × 2");
  CHECK(drawn("2*(3*x)") == "2·3x");
  CHECK(drawn("(W^T @ d) .* (z > 0)") == "(Wᵀd) ⊙ (z > 0)");
  CHECK(drawn("W @ x", Notation::Latex) == "W x");
  CHECK(drawn("sum(a)*b") == "(Σ a)b");
  CHECK(drawn("2*(w - 3)*eta", Notation::Ascii) == "2*(w - 3)*eta");
}

TEST_CASE("a derivative before a slash is bracketed, since it has a slash of its own") {
  const Expr slope = combine(Kind::Partial, {name("L"), name("a")});
  const Expr step = combine(Kind::Multiply, {name("eta"), slope});
  CHECK(drawn(combine(Kind::Divide, {slope, name("s")})) == "(∂L/∂a)/s");
  CHECK(drawn(combine(Kind::Divide, {step, name("s")})) == "(η · ∂L/∂a)/s");
}

TEST_CASE("functions have their usual signs") {
  CHECK(drawn("sigmoid(z) + exp(x) + relu(z) + log2(p)") == "σ(z) + e^x + ReLU(z) + log₂(p)");
  CHECK(drawn("sqrt(v + 1) + abs(x) + floor(x) + norm(g)") == "√(v + 1) + |x| + ⌊x⌋ + ‖g‖");
  CHECK(drawn("dot(a, b) + outer(a, b) + inverse(M)") == "aᵀb + abᵀ + M⁻¹");
  CHECK(drawn("sum(M, per=row)") == "sum(M, per row)");
  CHECK(drawn("conv(X, K, stride=1) + conv(X, K, stride=2)") == "X ∗ K + conv(X, K, stride 2)");
  CHECK(drawn("softmax(S, mask=M) + max([1, 2])") == "softmax(S, masked by M) + max(1, 2)");
  CHECK(drawn("sigmoid'(z) + trace(A + c*eye(2)) + sum(W[i,j]*x[j], j)") ==
        "σ′(z) + tr(A + cI) + Σⱼ Wᵢⱼxⱼ");
  CHECK(drawn(parse("exp(-0)")) == "e⁰");
  CHECK(drawn("3.668e-348") == "3.668 × 10⁻³⁴⁸");
  CHECK(drawn("(1/(1 + exp(-z)))^2", Notation::Latex) ==
        "\\left(\\frac{1}{1 + e^{-z}}\\right)^{2}");
}

TEST_CASE("symbols gather their scripts and accents") {
  CHECK(drawn("W12 + W_xh + w_ij + yhat") == "W₁₂ + W_xh + wᵢⱼ + ŷ");
  CHECK(drawn(look_of_symbol("w_{t+1}^{(1)}")) == "wₜ₊₁⁽¹⁾");
  CHECK(drawn(look_of_symbol("x^[2]")) == "x^[2]");
  CHECK(drawn(combine(Kind::Subscript, {name("u"), numeral("-1")})) == "u₋₁");
  const Expr twice(Kind::Accent, "tilde", {combine(Kind::Subscript, {name("w1"), numeral("9")})});
  CHECK(drawn(twice, Notation::Latex) == "\\tilde{w}_{1,9}");
  CHECK(drawn(combine(Kind::Transpose, {look_of_symbol("W^{(2)}")})) == "(W⁽²⁾)ᵀ");
  CHECK(drawn(Expr(Kind::Name, "rate", {name("alpha")})) == "α");
  CHECK(drawn("w1^2", Notation::MathML) ==
        "<msubsup><mrow><mi>w</mi></mrow><mrow><mn>1</mn></mrow><mrow><mn>2</mn></mrow></msubsup>");
}

TEST_CASE("lines break between terms before they break inside one") {
  Math math;
  typeset(math, parse("a*b*c + (d + f)*g - h*i*j"), Notation::Ascii, 14);
  CHECK(break_lines(math, 14) == std::vector<std::string_view>{"a*b*c", "+ (d + f)*g", "- h*i*j"});
}
