#include "formula/parse.hpp"

#include <doctest/doctest.h>

#include <random>

#include "formula/print.hpp"
#include "formula/symbol.hpp"

using namespace gradstep;
using namespace gradstep::formula;

namespace {

bool same_tree(const Expr& a, const Expr& b) {
  return a->kind == b->kind && a->text == b->text &&
         std::equal(a->args.begin(), a->args.end(), b->args.begin(), b->args.end(), same_tree);
}

bool reads_as(const char* text, const char* bracketed) {
  return same_tree(parse(text), parse(bracketed));
}

Error refusal(const std::string& text) {
  try {
    parse(text, {100, 0});
  } catch (const Error& error) {
    return error;
  }
  return Error("accepted");
}

bool says(const std::string& text, const char* words) {
  const Error error = refusal(text);
  return (error.what() + ("; " + error.hint)).find(words) != std::string::npos;
}

std::string repeated(const std::string& text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

Expr random_tree(std::mt19937& random, int depth) {
  if (depth == 0) return random() % 2 ? numeral("2") : name(random() % 2 ? "x" : "T");
  constexpr Kind kinds[] = {Kind::Add,   Kind::Subtract, Kind::Multiply,  Kind::Divide,
                            Kind::Power, Kind::MatMul,   Kind::Hadamard,  Kind::Index,
                            Kind::List,  Kind::Negate,   Kind::Transpose, Kind::Compare,
                            Kind::Call};
  const Kind kind = kinds[random() % std::size(kinds)];
  std::vector<Expr> args{random_tree(random, depth - 1)};
  if (kind != Kind::Negate && kind != Kind::Transpose) {
    args.push_back(random_tree(random, static_cast<int>(random() % depth)));
  }
  return {kind, kind == Kind::Compare ? "<=" : kind == Kind::Call ? "f" : "", args};
}

}  // namespace

TEST_CASE("operators group as in mathematics") {
  CHECK(reads_as("a - b - c*d/f", "(a - b) - ((c*d)/f)"));
  CHECK(reads_as("-x^2", "-(x^2)"));
  CHECK(reads_as("a**b^c", "a^(b^c)"));
  CHECK(reads_as("2^-1*x", "(2^(-1))*x"));
  CHECK(reads_as("K^T @ x .* y + 1 < 2", "((((K^T) @ x) .* y) + 1) < 2"));
  CHECK(parse("K^T")->kind == Kind::Transpose);
  CHECK(parse("k^(T)")->kind == Kind::Power);
}

TEST_CASE("a number may stand before a name or a bracket") {
  CHECK(reads_as("-4x^2", "(-4)*(x^2)"));
  CHECK(reads_as("2(w - 3)", "2*(w - 3)"));
  CHECK(reads_as("2[1, 3]", "2*[1, 3]"));
  CHECK(reads_as("2e - 1", "2*e - 1"));
  CHECK(reads_as("2.*x", "2 .* x"));
  CHECK(parse("2e3")->text == "2e3");
  CHECK(parse(".5")->text == "0.5");
}

TEST_CASE("calls take keywords, and anything takes indices") {
  const Expr total = parse("sum(E[x[1]], per=row)[1,2]");
  REQUIRE(total->kind == Kind::Index);
  CHECK(total->args.size() == 3);
  CHECK(total[0][1]->kind == Kind::Keyword);
  CHECK(total[0][1]->text == "per");
  CHECK(total[0][1][0]->text == "row");
  CHECK(parse("hessian()")->args.empty());
}

TEST_CASE("text pasted from a PDF reads like typed text") {
  CHECK(reads_as("θ₁\u00a0−\u2009η·∂L/∂θ₁", "theta1 - eta·dL/dtheta1"));
  CHECK(reads_as("½(ŷ – y\u0302)²", "(1/2)*(yhat - yhat)^2"));
  CHECK(reads_as("σ(Wᵀ × x) ⊙ σ ÷ √v ≥ 2π", "sigmoid(W^T*x) .* sigma/sqrt(v) >= 2*pi"));
  CHECK(reads_as("1e−8 ≠ 10⁻¹²", "1e-8 != 10^-12"));
  CHECK(reads_as("𝑤 − 𝜂", "w - eta"));
  CHECK(parse_name("w₁") == "w1");
  CHECK_THROWS_AS(parse_name("my weight"), Error);
}

TEST_CASE("factors may stand side by side") {
  CHECK(reads_as("x^T A x + 1", "(((x^T) A) x) + 1"));
  CHECK(reads_as("xᵀAx", "x^T A x"));
  CHECK(reads_as("w^Tx", "w^T x"));
  CHECK(reads_as("(X^T X)^-1 X^T y", "((X^T X)^(-1)) (X^T) y"));
  CHECK(reads_as("W^T d ⊙ a", "(W^T d) .* a"));
  CHECK(reads_as("w₁x₁", "w1 x1"));
  CHECK(reads_as("y ln p - y ln q", "y ln(p) - y ln(q)"));
  for (const char* text :
       {"x^T A x", "2 a (b)", "(a + b)(c - d) x", "(a*b) c", "a/(b c)", "-a b"}) {
    CHECK_MESSAGE(same_tree(parse(print(parse(text))), parse(text)), text);
  }
  for (const char* text : {"a/b c", "1/2 x", "e^-w x", "ln x y", "√2 x"})
    CHECK(says(text, "ambiguous"));
  CHECK(says("[a -b]", "comma"));
  CHECK(says("[a b]", "comma"));
  CHECK(reads_as("[a - b, c-d, -2 x]", "[a - b, c - d, -2*x]"));
}

TEST_CASE("bars, sums and gradients are functions") {
  CHECK(reads_as("‖x‖₂² + ||x||_1 + |a - |b| |", "norm(x)^2 + sum(abs(x)) + abs(a - abs(b))"));
  CHECK(reads_as("1/N Σᵢ (ŷᵢ − yᵢ)xᵢⱼ", "1/N*sum((yhat[i] - y[i]) x[i,j], i)"));
  CHECK(reads_as("∑x² + Σ_k @ v", "sum(x^2) + Sigma_k @ v"));
  CHECK(reads_as("⟨w, x⟩ + ∇_w L", "dot(w, x) + derivative(L, w)"));
  CHECK(parse("σ′(z)")->text == "sigmoid'");
}

TEST_CASE("pasted LaTeX reads like typed text") {
  CHECK(reads_as(R"($\frac{1}{2}(y - \sigma(w_1x + b))^{2}$)", "(1/2)(y - sigmoid(w_1 x + b))^2"));
  CHECK(reads_as(R"(-y\log\hat{y} - (1-y)\log\left(1-\hat y\right))",
                 "-y log(yhat) - (1 - y) log(1 - yhat)"));
  CHECK(reads_as(R"(\mathbf{w}^\top\mathbf{x} + \eta\,\lambda \cdot e^{-wx})",
                 "w^T x + (eta lambda)*e^(-w x)"));
  CHECK(reads_as(R"(\frac{\partial L}{\partial w_{12}})", "dL/dw_12"));
  CHECK(reads_as(R"(\frac1n\sum_{i=1}^{n} x^2_i y^{(i)})", "(1/n) sum(x[i]^2 y[i], i)"));
  CHECK(reads_as(R"(\sqrt{v}\,\operatorname{relu}(z))", "sqrt(v) relu(z)"));
  CHECK(reads_as(R"(\begin{bmatrix} 1 & -2 \\ 3 & 4 \end{bmatrix})", "[[1, -2], [3, 4]]"));
  CHECK(parse_name("W^{[2]}") == "W2");
  CHECK(says(R"(\sum_{i=2}^{n} x_i)", "limits"));
  CHECK(says(R"(h_{t-1})", "subscript"));
  CHECK(says(R"(\frac{1}{2)", "never closed"));
  CHECK(refusal(R"(\frac{1}{2} + \foo)").span.offset == 114);
  CHECK(refusal(R"(\frac{1}{2} + ?)").span.offset == 114);
}

TEST_CASE("ambiguous text is refused with both readings") {
  CHECK(says("3 + 1/2x", "\"1/2x\" is ambiguous; write (1/2)*x or 1/(2*x)"));
  CHECK(says("e^2x", "\"e^2x\" is ambiguous; write (e^2)*x or e^(2*x)"));
  CHECK(says("a < b < c", "(a < b)*(b < c)"));
  CHECK(says("a < b < c", "(a < b) < c"));
}

TEST_CASE("errors name the cause and its place") {
  CHECK(says("(a)2", "write *"));
  CHECK(says("x³⁻¹", "x^(3 - 1)"));
  CHECK(says("x = 1", "=="));
  CHECK(says("0,5", "point"));
  CHECK(says("|x", "never closed"));
  CHECK(says("x +", "ends too early"));
  CHECK(says(" ", "empty"));
  CHECK(says("a\x1b", "U+001B"));
  CHECK(refusal("2*(w - 3").span.offset == 102);
  CHECK(refusal("w - 3)").span.offset == 105);
}

TEST_CASE("nodes know their place") {
  const auto [defined, sum] = parse_definition("z = (a + b)*x + 1", {10, 0});
  CHECK(defined.text == "z");
  CHECK(sum[0]->span.offset == 14);
  CHECK(sum[0]->span.length == 9);
  CHECK(sum[1]->span.offset == 26);
  CHECK_FALSE(parse("x")->span.known());
  CHECK(parse_definition("J(w, b) = w*b").name.text == "J");
  CHECK(parse_definition("f(w) == 2").name.text.empty());
}

TEST_CASE("formulas past the limits are refused") {
  for (const char* opening :
       {"(", "[", "-", "√", "2^", "f(", "2(", "{", "∑ ", "ln ", "\\sqrt", "\\hat{"}) {
    CHECK(says(repeated(opening, 5000) + "x", "limit"));
  }
  for (const char* link : {"+x", "[1]", "²ᵀ"}) CHECK(says("x" + repeated(link, 5000), "limit"));
  CHECK(says(repeated(" ", 200'000), "limit"));
  CHECK(parse("x" + repeated("+x", 400))->kind == Kind::Add);
}

TEST_CASE("a printed tree parses back to itself") {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    const Expr tree = random_tree(random, 4);
    REQUIRE_MESSAGE(same_tree(parse(print(tree)), tree), print(tree));
  }
  CHECK(print(parse("(w) - ((beta*u))")) == "w - beta*u");
}

TEST_CASE("printed values keep their meaning") {
  CHECK(print(combine(Kind::Power, {numeral("-0.72"), numeral("2/3")})) == "(-0.72)^(2/3)");
  CHECK(print(combine(Kind::Divide, {numeral("1/2"), numeral("2/3")})) == "1/2/(2/3)");
  CHECK(print(combine(Kind::Subtract, {numeral("-1"), numeral("-3e-9")})) == "-1 - (-3e-9)");
}

TEST_CASE("names and symbols have a look") {
  CHECK(print(look_of_name("w12")) == "w_12");
  CHECK(print(look_of_name("yhat2")) == "y_hat_2");
  CHECK(look_of_name("v_hat")->kind == Kind::Accent);
  CHECK(look_of_name("W_xh")->kind == Kind::Subscript);
  CHECK(look_of_name("learning_rate")->kind == Kind::Name);
  CHECK(print(look_of_symbol("α")) == "alpha");
  CHECK(look_of_symbol("x^[2]")[1]->kind == Kind::Bracketed);
  CHECK(print(look_of_symbol("\\hat{\\theta}_{i,j}^{(l-1)}")) == "theta_hat_i,j^(l - 1)");
  for (const char* text : {"Δw", "50% of <b>", "\\input{x}", "w_{", ""}) {
    CHECK(look_of_symbol(text)->kind == Kind::Word);
  }
}
