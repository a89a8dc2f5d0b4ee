// How often a slip is named: nearly always when it was made, and hardly ever when it was not.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>

#include "check/checker.hpp"
#include "check/slips.hpp"
#include "problem/load.hpp"

namespace gradstep::check {
namespace {

/// Each # is a number from -1.5 to 1.5, each $ one from 0.1 to 0.9, and each % a digit.
const char* const kinds[] = {
    R"j({"neuron": "sigmoid", "given": {"x": #, "y": 1}, "parameters": {"w": #, "b": #},
        "loss": "half_squared_error", "ask": ["w", "b"], "optimizer": {"name": "nesterov",
        "convention": "iitm", "learning_rate": $, "beta": $, "state": {"velocity": #}}})j",
    R"j({"layers": ["tanh", "sigmoid"], "given": {"x": [#, #], "y": [$, $]},
        "parameters": {"W1": [[#, #], [#, #]], "b1": [#, #], "W2": [[#, #], [#, #]], "b2": [#, #]},
        "loss": "squared_error", "optimizer": {"name": "gd", "learning_rate": $},
        "ask": ["W1[1,2]", "b2"]})j",
    R"j({"neuron": "sigmoid", "data": {"x": [#, #, #], "y": [0, 1, 1]}, "steps": 2,
        "parameters": {"w": #, "b": #}, "loss": "binary_cross_entropy", "penalty": "$*w^2",
        "optimizer": {"name": "gd", "learning_rate": $}, "ask": ["w", "loss after"]})j",
    R"j({"neuron": "identity", "data": {"x": [#, #], "y": [#, #]}, "batch_size": 1, "epochs": 1,
        "parameters": {"w": #, "b": #}, "loss": "squared_error", "ask": ["w"],
        "optimizer": {"name": "gd", "learning_rate": $, "clip_value": $, "project": "max(theta, -0.45)"}})j",
    R"j({"parameters": {"w": #}, "loss": "(w - 2)^4", "steps": 3, "ask": ["w"],
        "optimizer": {"name": "adam", "learning_rate": $, "beta1": $, "beta2": $}})j",
    R"j({"given": {"x1": #, "x2": #, "h0": #, "y": #}, "parameters": {"U": #, "W": #},
        "equations": ["h1 = tanh(U*h0 + W*x1)", "h2 = tanh(U*h1 + W*x2)", "yhat = 2*h2"],
        "loss": "half_squared_error", "ask": ["grad(W)"]})j",
    R"j({"given": {"x": [#, #, #, #], "K": [#, #]}, "ask": ["c", "n"],
        "equations": ["c = conv(x, K)", "n = normalize(x)"]})j",
    R"j({"given": {"Q": [[#, #], [#, #]], "K": [[#, #], [#, #]]}, "ask": ["A"],
        "equations": ["A = softmax(Q @ K^T / sqrt(2))"]})j",
    R"j({"architecture": {"input": [3, 2%, 2%], "layers": [{"conv": 1%, "kernel": 5, "padding": 2,
        "stride": 2}, "flatten", {"dense": %}]}, "ask": ["shape(1)", "parameter_count()"]})j",
    R"j({"architecture": {"convention": "keras", "input": [2%, 2%, 4], "layers": [{"conv": 6,
        "kernel": 3, "dilation": 2, "groups": 2}, {"conv_transpose": %, "kernel": 3, "stride": 2}]},
        "ask": ["shape(2)", "parameter_count(1)", "multiplications(1)"]})j",
    R"j({"architecture": {"input": [%, 1%], "layers": [{"lstm": 4, "bidirectional": true},
        {"attention": 2}, {"dense": 1%}]},
        "ask": ["parameter_count()", "weight_shape(3)", "xavier_variance(3)"]})j",
    R"j({"given": {"N": 1%1}, "ask": ["update_count(N, 32, %)"]})j",
    R"j({"layers": ["identity"], "given": {"x": [$, $], "y": [1, 0]}, "steps": 1,
        "parameters": {"W1": [[-$, -$], [$, $]]}, "optimizer": {"name": "perceptron",
        "learning_rate": $}})j",
    R"j({"neuron": "sign", "given": {"x": $, "y": 1}, "parameters": {"w": -$}, "steps": 1,
        "optimizer": {"name": "hebb", "learning_rate": $}})j",
    R"j({"parameters": {"u": #, "v": #}, "loss": "1.%*u^2 + 4*v^2 + $*u*v", "optimizer": {"name":
        "momentum", "convention": "sum", "learning_rate": $, "beta": $},
        "ask": ["largest_rate()", "condition_number()"]})j",
    R"j({"parameters": {"w": #}, "loss": "w^3 - 1.%*w", "ask": ["local_minima()"]})j",
    R"j({"parameters": {"w": #}, "loss": "(w - 2.%)^2 + $", "ask": ["minimizer(loss, w)"]})j",
    R"j({"neuron": "sigmoid", "letters": ["x"], "given": {"w": 1.%, "b": #},
        "ask": ["solve(yhat == 0.7%, x)"]})j",
    R"j({"given": {"x": $}, "equations": ["g = sigmoid(x) + $"],
        "ask": ["limit(g, x, inf)"]})j"};

/// The first kinds are runs on decimals, where two slips' values may lie close together.
constexpr std::size_t kinds_of_run = 6;
constexpr int problems_of_a_run = 25;
constexpr int problems_of_another_kind = 8;

problem::Problem drawn(std::string_view kind, std::mt19937& random) {
  std::string text;
  for (const char c : kind) {
    if (c == '#') {
      text += fmt::format("{:.2f}", static_cast<double>(random() % 301) / 100 - 1.5);
    } else if (c == '$') {
      text += fmt::format("{:.2f}", static_cast<double>(random() % 81) / 100 + 0.1);
    } else if (c == '%') {
      text += std::to_string(1 + random() % 9);
    } else {
      text += c;
    }
  }
  return problem::load({"drawn.json", text});
}

std::string in_six_digits(const solution::Answer& answer) {
  std::string text;
  for (const solution::Entry& entry : answer.entries) {
    text += fmt::format("{:#.6g} ", entry.number.approximate());
  }
  return text;
}

struct Tally {
  int named = 0;
  int tried = 0;
};

}  // namespace

TEST_CASE("each slip is named at least 95% of the times that it gives a wrong answer") {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::map<std::string, Tally> tallies;
  for (std::size_t kind = 0; kind < std::size(kinds); ++kind) {
    for (int i = 0; i < (kind < kinds_of_run ? problems_of_a_run : problems_of_another_kind); ++i) {
      INFO(std::string(kinds[kind]));
      const problem::Problem problem = drawn(kinds[kind], random);
      Checker checker(problem, {});
      for (const SlipOutcome& outcome : SlipTrials(problem.structure, {}).run(problem)) {
        std::vector<std::string> answers(outcome.answers.size());
        std::ranges::transform(outcome.answers, answers.begin(), in_six_digits);
        const Findings findings = checker.mark(problem, answers);
        const Finding* first = first_wrong(findings);
        if (first == nullptr) continue;
        const auto is_it = [&](const Mistake* named) { return named->slip->name == outcome.name; };
        ++tallies[outcome.name].tried;
        tallies[outcome.name].named += std::ranges::any_of(first->mistakes, is_it) ? 1 : 0;
      }
    }
  }
  // A Taylor polynomial is a formula, so its slip has no number to type.
  for (int i = 0; i < problems_of_another_kind; ++i) {
    const problem::Problem problem = drawn(
        R"j({"given": {"x": $, "a": 1.%}, "equations": ["f = exp(a*x)"], "ask": "taylor(f, x, 0, 2)"})j",
        random);
    Checker checker(problem, {});
    Tally& tally = tallies["taylor-without-factorial"];
    ++tally.tried;
    const Findings findings = checker.mark(problem, {"1 + a*x + a^2*x^2"});
    for (const Mistake* named : findings[0].mistakes) {
      tally.named += named->slip->name == "taylor-without-factorial" ? 1 : 0;
    }
  }
  for (const Slip* slip : all_slips()) {
    const Tally& tally = tallies[std::string(slip->name)];
    INFO(fmt::format("{}: {} of {}", slip->name, tally.named, tally.tried));
    CHECK(tally.tried >= 5);
    CHECK(100 * tally.named >= 95 * tally.tried);
  }
}

TEST_CASE("a slip is named for at most 2% of stray numbers, however near and short they are") {
  std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::map<int, Tally> by_digits;
  for (const char* kind : std::span(kinds).first(kinds_of_run)) {
    for (int i = 0; i < 5; ++i) {
      const problem::Problem problem = drawn(kind, random);
      Checker checker(problem, {problem.structure->asks[0]});
      const double right = checker.mark(problem, {""})[0].expected.entries[0].number.approximate();
      for (const int digits : {3, 4, 6}) {
        for (int stray = 0; stray < 20; ++stray) {
          const double spread = stray % 2 == 0 ? 2 : 0.1;
          const double off = spread * (static_cast<double>(random() % 2'000'001) / 1e6 - 1);
          const Findings findings =
              checker.mark(problem, {fmt::format("{:#.{}g}", right + off, digits)});
          ++by_digits[digits].tried;
          by_digits[digits].named += findings[0].verdict == Verdict::Mistake ? 1 : 0;
        }
      }
    }
  }
  for (const auto& entry : by_digits) {
    INFO(fmt::format("{} digits: {} of {}", entry.first, entry.second.named, entry.second.tried));
    CHECK(100 * entry.second.named <= 2 * entry.second.tried);
  }
}

}  // namespace gradstep::check
