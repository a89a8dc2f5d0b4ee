// Every derivative against central differences of the forward pass.
#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "catalog/formulas.hpp"
#include "catalog/functions.hpp"
#include "catalog/losses.hpp"
#include "formula/print.hpp"
#include "support/solving.hpp"

namespace {

using gradstep::testing::values;
namespace catalog = gradstep::catalog;

struct Parameter {
  std::string name;
  std::size_t rows;  ///< 0 for a flat vector.
  std::size_t columns;
};

/// A problem whose parameters are seeded numbers that can be nudged one at a time.
class Nudged {
 public:
  Nudged(std::string body, std::vector<Parameter> parameters)
      : body_(std::move(body)), parameters_(std::move(parameters)) {
    std::mt19937 random(7);
    for (const Parameter& parameter : parameters_) {
      for (std::size_t i = 0; i < std::max<std::size_t>(parameter.rows, 1) * parameter.columns;
           ++i) {
        // Odd thousandths keep clear of the kinks at 0 and 1.
        numbers_.push_back(static_cast<double>(static_cast<int>(random() % 1400) * 2 - 1399) /
                           1000);
      }
    }
  }

  /// Holds `derivative`, whose last axis runs over all parameters, to differences of `of`.
  void check(const std::string& derivative, const std::string& of) {
    const std::vector<double> exact = values(text(), derivative);
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      constexpr double h = 1e-5;
      const std::vector<double> above = values(text(i, h), of);
      const std::vector<double> below = values(text(i, -h), of);
      REQUIRE(exact.size() == above.size() * numbers_.size());
      for (std::size_t row = 0; row < above.size(); ++row) {
        INFO(body_, ": ", derivative, " by entry ", i);
        CHECK(exact[row * numbers_.size() + i] ==
              doctest::Approx((above[row] - below[row]) / (2 * h)).epsilon(1e-5));
      }
    }
  }

  std::string all_gradients() const {
    std::vector<std::string> parts;
    parts.reserve(parameters_.size());
    for (const Parameter& each : parameters_) parts.push_back("flatten(grad(" + each.name + "))");
    return fmt::format("concat({})", fmt::join(parts, ", "));
  }

  void check_gradient() { check(all_gradients(), "loss"); }
  void check_hessian() { check("hessian()", all_gradients()); }

 private:
  std::string text(std::size_t nudged = 0, double by = 0) const {
    std::vector<std::string> members;
    std::size_t at = 0;
    for (const Parameter& parameter : parameters_) {
      std::vector<std::string> rows;
      for (std::size_t row = 0; row < std::max<std::size_t>(parameter.rows, 1); ++row) {
        std::vector<double> entries;
        for (std::size_t i = 0; i < parameter.columns; ++i, ++at) {
          entries.push_back(numbers_[at] + (at == nudged ? by : 0));
        }
        rows.push_back(fmt::format("[{:.5f}]", fmt::join(entries, ", ")));
      }
      members.push_back(
          fmt::format(fmt::runtime(parameter.rows > 0 ? R"("{}": [{}])" : R"("{}": {})"),
                      parameter.name, fmt::join(rows, ", ")));
    }
    return fmt::format(R"({{"parameters": {{{}}}, {}}})", fmt::join(members, ", "), body_);
  }

  std::string body_;
  std::vector<Parameter> parameters_;
  std::vector<double> numbers_;
};

Nudged objective(const std::string& formula, std::vector<Parameter> parameters) {
  return {fmt::format(R"("loss": "{}")", formula), std::move(parameters)};
}

}  // namespace

TEST_CASE("every entry-wise function of the catalog has the right first and second derivative") {
  for (const catalog::Function& row : catalog::functions()) {
    using enum catalog::Function::Kind;
    if ((row.kind != Elementwise && row.kind != Activation) || row.name() == "stop_gradient")
      continue;
    const bool needs_positive = row.name().starts_with("l") || row.name() == "sqrt";
    std::vector<std::string> args = {needs_positive && row.kind == Elementwise ? "u^2 + 0.3" : "u"};
    if (row.name() == "max" || row.name() == "min" || row.name() == "leaky_relu")
      args.emplace_back("v");
    if (row.name() == "clip") args.insert(args.end(), {"-v^2", "v^2"});
    Nudged problem = objective(fmt::format("dot(v, {}({}))", row.name(), fmt::join(args, ", ")),
                               {{"u", 0, 3}, {"v", 0, 3}});
    problem.check_gradient();
    problem.check_hessian();
  }
}

TEST_CASE("tensor formulas have the right first and second derivatives") {
  for (const char* formula : {
           "sum((A @ B @ v)^3)",
           "dot(v @ B, v @ A^T @ A)",
           "sum(outer(v, v) .* B/(2 + B^2)) + sum(A)^2",
           "sum(tanh(A + v) .* (A - mean(A, per=row))) + norm(B)",
           "sum(max(A @ B, per=row)^2) + min(B)*max(v) + sum(min(B, per=column) .* v)",
           "det(B)*sum(A) + sum(inverse(B) @ v)",
           "sum(softmax(A @ B) .* A) + softmax(v, mask=[1, 0, 1])[1]",
           "sum(normalize(B, per=column, epsilon=0.1) @ v .* v) + sum(normalize(A, per=row)^3)",
           "sum(conv(B, A, padding=1)^2) + sum(conv(v, v, stride=2, padding=2, bias=v[1])^2)",
           "sum(maxpool(B, 2, stride=1)^2) + sum(avgpool(A, 2, stride=1)^3)*v[2]",
           "sum(concat(flatten(A), v, B[2])^3) + [v[1], B[3,1]*A[2,2]][2]",
           "(2 + v[1])^v[2] + e^(v[3]*A[1,1]) + 2^B[2,2]/sqrt(3 + v[1])",
       }) {
    Nudged problem = objective(formula, {{"A", 2, 3}, {"B", 3, 3}, {"v", 0, 3}});
    problem.check_gradient();
    problem.check_hessian();
  }
}

TEST_CASE("every loss has the right derivatives over a batch, with each output activation") {
  for (const catalog::Loss& loss : catalog::losses()) {
    const bool signs = loss.target == catalog::Loss::Target::PlusOrMinusOne;
    // The last row does not add up to 1, where softmax's shortcut is more than yhat - y.
    const char* targets = signs ? "[[1, -1], [-1, 1], [1, 1]]" : "[[1, 0], [0, 1], [0.7, 0.6]]";
    for (const char* output : {"sigmoid", "softmax"}) {
      for (const char* reduction : {"mean", "sum"}) {
        Nudged problem(fmt::format(R"j("layers": ["tanh", "{}"], "loss": "{}", "reduction": "{}",
                                   "penalty": "0.1*sum(W1^2)",
                                   "data": {{"x": [[1, 2], [-1, 0.5], [0, 1]], "y": {}}})j",
                                   output, loss.name, reduction, targets),
                       {{"W1", 2, 2}, {"W2", 2, 2}, {"b2", 0, 2}});
        problem.check_gradient();
        problem.check_hessian();
      }
    }
  }
}

TEST_CASE("a weight shared over time, and rows picked by a sample, get the sum of their paths") {
  Nudged(R"j("given": {"h0": [0, 0]}, "data": {"x": [[1, 3, 1], [2, 2, 3]]}, "loss": "sum(h3^2)",
         "equations": [{"repeat": "t", "from": 1, "to": 3,
                        "equations": ["h{t} = tanh(U @ h{t-1} + E[x[{t}]]) + h{t-1}"]}])j",
         {{"U", 2, 2}, {"E", 3, 2}})
      .check_gradient();
}

TEST_CASE("derivative of a vector is its Jacobian") {
  Nudged(R"j("equations": ["p = softmax(z^2)"])j", {{"z", 0, 4}}).check("derivative(p, z)", "p");
}

TEST_CASE("derivatives are written as a textbook writes them") {
  const auto written = [](const std::string& loss) {
    const auto solution = gradstep::testing::solve(
        fmt::format(
            R"j({{"parameters": {{"w": 2}}, "given": {{"x": 3}}, "loss": "{}", "ask": ["grad(w)"]}})j",
            loss),
        {.lines = true});
    return gradstep::formula::print(solution.lines.back().formula);
  };
  CHECK(written("(w - 3)^2") == "2*(w - 3)");
  CHECK(written("w^2/2") == "w");
  CHECK(written("4w^2 - 4w*x") == "8*w - 4*x");
  CHECK(written("0.01/2*w^2") == "0.01*w");
  CHECK(written("w*w") == "2*w");
  CHECK(written("-ln(w)") == "-(1/w)");
  CHECK(written("w^3/3 + x") == "w^2");
}
