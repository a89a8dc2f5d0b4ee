// What would be silently wrong is refused, and the message holds the way out.
#include <doctest/doctest.h>

#include "support/solving.hpp"

namespace {

void check_refused(const std::string& members, std::initializer_list<const char*> words) {
  const std::string message = gradstep::testing::refusal("{" + members + "}");
  for (const char* word : words) {
    INFO(members, " gives: ", message);
    CHECK(message.find(word) != std::string::npos);
  }
}

void check_ask_refused(const std::string& ask, std::initializer_list<const char*> words) {
  check_refused(
      R"("given": {"M": [[1, 2], [3, 4]], "v": [1, 2], "u": [1, 2, 3]}, "ask": [")" + ask + "\"]",
      words);
}

void check_optimizer_refused(const std::string& optimizer,
                             std::initializer_list<const char*> words) {
  check_refused(
      R"("parameters": {"w": 1, "b": 2}, "loss": "w^4 + b^2", "optimizer": {)" + optimizer + "}",
      words);
}

const std::string neuron = R"("neuron": "sigmoid", "given": {"x": 1, "y": 0}, )";

}  // namespace

TEST_CASE("a parameter that nothing uses") {
  check_refused(neuron + R"("parameters": {"w": 1, "bias": 1}, "loss": "squared_error")",
                {"nothing uses bias", "call it b"});
  check_refused(R"("layers": ["relu"], "given": {"x": [1], "B1": 1}, "parameters": {"W1": [[1]]})",
                {"nothing uses B1", "b1"});
  check_refused(R"("layers": ["relu"], "given": {"x": [1]}, "parameters": {"w1": [[1]]})",
                {"rename w1 to W1"});
}

TEST_CASE("one weight for several inputs") {
  check_refused(R"("layers": ["relu"], "given": {"x": [1, 2]}, "parameters": {"W1": 3})",
                {"a weight for each entry of x"});
}

TEST_CASE("a setting or a state that the rule never reads") {
  check_optimizer_refused(R"("name": "gd", "learning_rate": 1, "beta": 0.9)",
                          {"gd has no setting \"beta\""});
  check_optimizer_refused(R"("name": "momentum", "learning_rate": 1, "dampening": 0.1)",
                          {"dampening"});
  check_optimizer_refused(R"("name": "adam", "learning_rate": 1, "state": {"velocity": 1})",
                          {"no state", "m and v"});
  check_optimizer_refused(R"("name": "momentum", "learning_rate": 1, "velocity": 1)",
                          {"\"state\""});
  check_optimizer_refused(R"("rule": ["theta = theta - g"], "learning_rate": 1)",
                          {"learning_rate"});
  check_optimizer_refused(R"("name": "gd", "learning_rate": {"w": 1})", {"no rate for b"});
  check_optimizer_refused(R"("name": "gd", "learning_rate": {"w": 1, "b": 1, "c": 1})",
                          {"c is not a parameter"});
}

TEST_CASE("a starting velocity needs a convention, unless it is 0") {
  check_optimizer_refused(
      R"("name": "momentum", "learning_rate": 1, "state": {"velocity": {"b": 1}})",
      {"sum", "update", "velocity", "average"});
  CHECK(gradstep::testing::refusal(R"({"parameters": {"w": 1}, "loss": "w^2", "optimizer":
      {"name": "momentum", "learning_rate": 1, "state": {"velocity": 0}}})")
            .empty());
}

TEST_CASE("nothing to differentiate, or more than one number") {
  check_refused(neuron + R"j("parameters": {"w": 1}, "ask": ["grad(w)"])j",
                {"nothing to differentiate"});
  check_refused(
      neuron + R"("parameters": {"w": 1}, "optimizer": {"name": "gd", "learning_rate": 1})",
      {"nothing to differentiate"});
  check_refused(R"("parameters": {"w": [1, 2]}, "loss": "w^2")", {"one number", "sum("});
  check_optimizer_refused(R"("name": "gd", "learning_rate": "line_search")", {"quadratic"});
}

TEST_CASE("a target that does not suit its loss") {
  const std::string start = neuron + R"("parameters": {"w": 1}, "loss": )";
  check_refused(start + R"("cross_entropy")", {"binary_cross_entropy"});
  check_refused(start + R"("hinge")", {"1 or -1"});
  check_refused(start + R"("squared eror")", {"no loss", "squared_error"});
  check_refused(
      R"("equations": ["yhat = x"], "given": {"x": [1, 2], "y": 1}, "loss": "squared_error")",
      {"y is a single number", "classes"});
  check_refused(
      R"("neuron": "sign", "data": {"x": [1, 2], "y": [1, 0]}, "parameters": {"w": 1}, "steps": 1,
                   "optimizer": {"name": "perceptron", "convention": "margin", "learning_rate": 1})",
      {"1 or -1"});
}

TEST_CASE("a sum over one sample's single number is not a sum over the batch") {
  for (const char* loss : {"sum((w*x)^2)", "mean(w*x)", "max(abs(w*x))", "normalize(w*x)"}) {
    check_refused(
        R"("data": {"x": [1, 2]}, "parameters": {"w": 1}, "loss": ")" + std::string(loss) + "\"",
        {"reduction", "\"given\""});
  }
}

TEST_CASE("formulas that could mean two things, or nothing") {
  check_ask_refused("v*v", {"@", ".*"});
  check_ask_refused("M*M", {"@", ".*"});
  check_ask_refused("v + u", {"v (a vector of 2)", "u (a vector of 3)"});
  check_ask_refused("0.9^T", {"T is not defined"});
  check_ask_refused("v[0]", {"count from 1"});
  check_ask_refused("normalize(M)", {"per=column", "per=row"});
  check_ask_refused("conv(v, u)", {"does not fit"});
  check_ask_refused("Mv", {"M*v"});
  check_ask_refused("zeros(100000, 100000)", {"limit"});
}

TEST_CASE("names out of order") {
  check_refused(R"("equations": ["a = b + 1", "b = 2"])", {"b is used before it is defined"});
  check_refused(R"j("functions": {"f(x)": "f(x)"}, "ask": ["f(1)"])j", {"call itself"});
  check_refused(R"("equations": ["a = 1"], "assume": {"c": 2})",
                {"c is not a value that the model computes"});
}

TEST_CASE("a failure names its step and its quantity") {
  // w goes 1, -1; the gradient 2/w would carry on happily.
  check_refused(
      R"j("parameters": {"w": 1}, "loss": "2*ln(w)", "steps": 3, "optimizer": {"name": "gd", "learning_rate": 1})j",
      {"in step 2, loss cannot be computed", "ln(-1)"});
  check_refused(R"("given": {"x": 0}, "equations": ["z = 1/x"])",
                {"z cannot be computed: division by zero"});
}

TEST_CASE("what fails but was not asked does not cost the answer") {
  const auto solution =
      gradstep::testing::solve(R"j({"parameters": {"w": 3}, "loss": "6*ln(w)", "steps": 2,
      "optimizer": {"name": "gd", "learning_rate": 1}})j");
  CHECK(solution.answers[0].entries[0].printed.text == "-5");  // 3, 1, -5; ln(-5) is never needed.
}
