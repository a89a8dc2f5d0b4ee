// Which moment an ask means, and what its names stand for there.
#include <doctest/doctest.h>

#include "support/solving.hpp"

using gradstep::testing::answer;
using gradstep::testing::printed;

namespace {

/// z = 2w and L = z²/2, so the gradient is 4w and each step multiplies w by 0.6.
std::string shrinking(const std::string& rest = {}) {
  return R"({"parameters": {"w": 1}, "given": {"x": 2}, "equations": ["z = w*x"], "loss": "E = z^2/2",
             "optimizer": {"name": "gd", "learning_rate": 0.1})" +
         rest + "}";
}

const std::string line = R"({"neuron": "identity", "data": {"x": [1, 2, 3], "y": [2, 2, 2]},
    "test": {"x": [10], "y": [4]}, "parameters": {"w": 1}, "loss": "half_squared_error",
    "penalty": "w^2", "batch_size": 2, "steps": 3, "optimizer": {"name": "gd", "learning_rate": 0}})";

}  // namespace

TEST_CASE("without an ending, the model's values mean in for one step and after for several") {
  CHECK(printed(shrinking(), "z") == "2");
  CHECK(printed(shrinking(), "w") == "0.6");
  CHECK(printed(shrinking(), "w + z") == "3");
  CHECK(printed(shrinking(R"(, "steps": 2)"), "z") == "0.72");
  CHECK(printed(shrinking(R"(, "steps": 2)"), "grad(w)") == "2.4");
  CHECK(printed(shrinking(R"(, "steps": 2)"), "grad(w) after") == "1.44");
}

TEST_CASE("steps are numbered on from steps_done") {
  const std::string problem = shrinking(R"(, "steps_done": 9, "steps": 3)");
  CHECK(printed(problem, "w after 9") == "1");
  CHECK(printed(problem, "w in 11") == "0.6");
  CHECK(printed(problem, "step_count") == "12");
  CHECK(printed(problem, "w after every 3") == "1 0.216");
  CHECK(printed(problem, "step_count in every 2") == "10 12");
}

TEST_CASE("until stops after the first step at which it holds, or at the cap") {
  CHECK(printed(shrinking(R"(, "steps": 50, "until": "w <= 0.36")"), "step_count") == "2");
  CHECK(printed(shrinking(R"(, "steps": 50, "until": "w <= 0.36 in")"), "step_count") == "3");
  CHECK(printed(shrinking(R"j(, "steps": 50, "until": "abs(change(w)) < 0.2")j"),
                "w after every 1") == "1 0.6 0.36 0.216");
  CHECK(printed(shrinking(R"(, "steps": 50, "until": "w <= 0.36")"), "grad(w)") == "2.4");
  CHECK(printed(shrinking(R"(, "steps": 4, "until": "w < 0")"), "step_count") == "4");
}

TEST_CASE("Leibniz's notation is read inside formulas, and with the course's name for the loss") {
  CHECK(printed(shrinking(), "dE/dw") == "4");
  CHECK(printed(shrinking(), "dL/dz") == "2");
  CHECK(printed(shrinking(), "w - 0.1*dL/dw") == "0.6");
  CHECK(printed(shrinking(), "-dz/dx") == "-1");
  CHECK(printed(R"({"given": {"dy": 6, "dx": 3}})", "dy/dx") == "2");
}

TEST_CASE("a value that depends on the sample has the sample as its first index") {
  CHECK(printed(line, "yhat in 1") == "1 2");
  CHECK(printed(line, "yhat in 2") == "3");
  CHECK(printed(line, "yhat in every 1") == "1 2 3 1 2");
  CHECK(printed(line, "sum(yhat - y) after") == "0");
  CHECK(printed(line, "sample_loss[3] after") == "0.5");
  CHECK(printed(line, "derivative(yhat, w) after") == "1 2 3");
  CHECK(answer(line, "yhat after every 3").shape == gradstep::number::Shape{2, 3});
}

TEST_CASE("a mean is over its own batch, and the test loss has no penalty") {
  CHECK(printed(line, "loss in every 1") == "1.25 1.5 1.25");
  CHECK(printed(line, "grad(yhat) in 1") == "-0.5 0");
  CHECK(printed(line, "test_loss") == "18");
}

TEST_CASE("a prediction is a label, a place from 1, or one of the targets' two values") {
  const std::string scores =
      R"("equations": ["yhat = x"], "data": {"x": [[1, 3, 2], [5, 5, 0]], "y": )";
  CHECK(printed("{" + scores + R"(["b", "c"]}, "classes": ["a", "b", "c"]})", "prediction") ==
        "b a");
  CHECK(printed("{" + scores + R"([20, 30]}, "classes": [10, 20, 30]})", "prediction") == "20 10");
  CHECK(printed("{" + scores + "[[0, 1, 0], [0, 0, 1]]}}", "concat(prediction, accuracy)") ==
        "2 1 0.5");
  const std::string single = R"({"equations": ["yhat = x"], "data": {"x": [-0.1, 0, 0.5], "y": )";
  CHECK(printed(single + "[0, 1, 1]}}", "prediction") == "0 0 1");
  CHECK(printed(single + "[-1, 1, 1]}}", "prediction") == "-1 1 1");
  CHECK(printed(single + R"(["no", "yes", "yes"]}})", "prediction") == "no no yes");
}

TEST_CASE("an assumed value holds in the first step only, and its slope uses it") {
  const std::string problem =
      R"({"neuron": "sigmoid", "given": {"x": 1, "y": 1}, "parameters": {"w": 0},
      "loss": "half_squared_error", "assume": {"yhat": 0.8}, "steps": 2,
      "optimizer": {"name": "gd", "learning_rate": 0}})";
  CHECK(printed(problem, "yhat in every 1") == "0.8 0.5");
  CHECK(printed(problem, "grad(w) in every 1") == "-0.032 -0.125");
  CHECK(printed(problem, "yhat after 0") == "0.5");
}

TEST_CASE("carrying rounds each named value before it is used") {
  // σ(1) = 0.731..., carried as 0.7; then 0.7 - 1 = -0.3, and -0.3 × 0.7 × 0.3 = -0.063.
  const std::string problem =
      R"({"neuron": "sigmoid", "given": {"x": 1, "y": 1}, "parameters": {"w": 1},
      "loss": "half_squared_error", "round": {"significant": 1, "carry": true}})";
  CHECK(printed(problem, "yhat") == "0.7");
  CHECK(printed(problem, "grad(w)") == "-0.06");
}

TEST_CASE("kinks follow the problem's convention") {
  const auto slopes = [](const std::string& kinks) {
    return printed(
        R"j({"parameters": {"r": 0, "p": 1, "q": 1}, "loss": "relu(r) + max(p, q)", "kinks": {)j" +
            kinks + "}}",
        "[grad(r), grad(p), grad(q), step(r)]");
  };
  CHECK(slopes("") == "0 1 0 1");
  CHECK(slopes(R"("relu": 0.5, "ties": "split", "step": 0)") == "0.5 0.5 0.5 0");
  CHECK(slopes(R"("relu": 1, "ties": "all")") == "1 1 1 1");
}

TEST_CASE("the default asks are the new parameters, or the last value and its gradients") {
  const auto asks = [](const std::string& problem) {
    std::string all;
    for (const auto& each : gradstep::testing::solve(problem).answers) all += each.ask + ";";
    return all;
  };
  CHECK(asks(shrinking()) == "w;");
  CHECK(asks(R"({"parameters": {"w": 1}, "loss": "w^2"})") == "loss;grad(w);");
  CHECK(asks(R"({"parameters": {"w": 1}, "equations": ["f = w^2"]})") == "f;derivative(f, w);");
}

TEST_CASE("an ask's functions are read in any letter case") {
  const std::string network =
      R"({"architecture": {"input": [1, 8, 8], "layers": [{"conv": 2, "kernel": 3}]}})";
  CHECK(printed(network, "Shape(1)") == "2 6 6");
  CHECK(printed(network, "Parameter_Count(1)") == "20");
  CHECK(printed(shrinking(), "Hessian()") == "4");
}

TEST_CASE("a number to the power T is a power in an ask too") {
  CHECK(printed(R"({"given": {"gamma": 0.5, "T": 3}})", "gamma^T") == "0.125");
}

TEST_CASE("an index inside a derivative stays on its own value's axis") {
  const std::string problem = R"j({"given": {"x": [1, 2], "W": [[3, 4]]},
      "equations": ["z = W @ x", "M = outer(x, x)"]})j";
  CHECK(printed(problem, "dz[1]/dx") == "3 4");
  CHECK(printed(problem, "dz[1]/dx[2]") == "4");
  CHECK(printed(problem, "dM[1,2]/dx[1]") == "2");
  CHECK_THROWS_WITH(printed(problem, "dz[2]/dx"), "z has no such entry");
  const char* too_few = "this derivative has further axes before that index";
  CHECK_THROWS_WITH(printed(problem, "dM[1]/dx[2]"), too_few);
  CHECK_THROWS_WITH(printed(line, "derivative(sample_loss, w[1])"), too_few);
}

TEST_CASE("the names inside a function of the problem's own choose the moment too") {
  const std::string problem = shrinking(R"j(, "functions": {"f(k)": "k*z", "h(z)": "2*z"})j");
  CHECK(printed(problem, "f(1)") == "2");
  CHECK(printed(problem, "h(w)") == "1.2");
}

TEST_CASE("a value of the problem's own that is called prediction is no label") {
  CHECK(printed(R"({"given": {"x": 2}, "equations": ["prediction = x"], "classes": ["a", "b"]})",
                "prediction") == "2");
}

TEST_CASE("test samples are judged by their own targets") {
  const std::string start = R"({"neuron": "identity", "parameters": {"w": 1},
      "loss": "squared_error", "given": {"x": 1, "y": 1}, "test": {"x": [-2, 0.2])";
  CHECK(printed(start + R"(, "y": [-1, 1]}})", "test_prediction") == "-1 1");
  CHECK(printed(start + R"(, "y": [-1, 1]}})", "test_accuracy") == "1");
  CHECK_THROWS_WITH(printed(start + "}}", "test_loss"), "test_loss needs a y for each test sample");
}
