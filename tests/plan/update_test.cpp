// What surrounds an optimizer's rule. Each expected value is worked by hand in its comment or ask.
#include <doctest/doctest.h>

#include "support/solving.hpp"

using gradstep::testing::printed;

namespace {

/// w = [3, -4] with the loss |w|²/2, so that the gradient is w itself.
std::string bowl(const std::string& optimizer, const std::string& rest = {}) {
  return R"j({"parameters": {"w": [3, -4]}, "loss": "sum(w^2)/2", "optimizer": {)j" + optimizer +
         "}" + rest + "}";
}

}  // namespace

TEST_CASE("ascent, clipping by value, clipping by norm and decay apply in that order") {
  const std::string problem = bowl(R"j("name": "gd", "learning_rate": 1, "maximize": true,
      "clip_value": 3, "clip_norm": "sqrt(2)", "weight_decay": 0.5)j");
  CHECK(printed(problem, "grad(w)") == "3 -4");
  CHECK(printed(problem, "clipped(w)") == "-1.0000 1.0000");  // [-3, 3] scaled to length √2
  CHECK(printed(problem, "decayed(w)") == "0.5000 -1.0000");
  CHECK(printed(problem, "change(w)") == "-0.5000 1.0000");
}

TEST_CASE("weight decay is taken at the look-ahead point, and is decoupled under keras") {
  CHECK(
      printed(bowl(R"("name": "nesterov", "convention": "update", "learning_rate": 0.1, "beta": 0.5,
                        "weight_decay": 1, "state": {"velocity": 2})"),
              "decayed(w)") == "4 -10");
  const std::string keras =
      bowl(R"("name": "momentum", "convention": "keras", "learning_rate": 0.1, "weight_decay": 1)");
  CHECK(printed(keras, "velocity(w)") == "-0.3 0.4");
  CHECK(printed(keras, "w") == "2.4 -3.2");
}

TEST_CASE("PyTorch dampens every gradient but the one that starts its buffer") {
  const std::string settings =
      R"("name": "momentum", "convention": "pytorch", "learning_rate": 0, "beta": 0.5, "dampening": 0.25)";
  CHECK(printed(bowl(settings, R"(, "steps": 2)"), "velocity(w)[1] in every 1") == "3 3.75");
  CHECK(printed(bowl(settings + R"(, "state": {"velocity": 0})"), "velocity(w)[1]") == "2.25");
}

TEST_CASE("learning rates may follow the step, the epoch, a list or the parameter") {
  const auto rates = [](const std::string& rate) {
    return printed(
        R"({"neuron": "identity", "data": {"x": [1, 2, 3], "y": [0, 0, 0]}, "batch_size": 2,
        "parameters": {"w": 0, "b": 0}, "loss": "squared_error", "steps_done": 1, "steps": 3,
        "optimizer": {"name": "gd", "learning_rate": )" +
            rate + "}}",
        "learning_rate(b) in every 1");
  };
  CHECK(rates(R"("t/10")") == "0.2 0.3 0.4");
  CHECK(rates(R"("epoch")") == "1 2 2");
  CHECK(rates("[5, 6, 7]") == "5 6 7");
  CHECK(rates(R"({"w": 1, "b": [8, "1/2", 9]})") == "8 0.5 9");
}

TEST_CASE("projection follows the update") {
  const std::string problem =
      bowl(R"j("name": "gd", "learning_rate": 0.5, "project": {"w": "w/norm(w)"})j");
  CHECK(printed(problem, "unprojected(w)") == "1.5 -2");
  CHECK(printed(problem, "w") == "0.6 -0.8");
}

TEST_CASE("a rule of one's own carries its state and may look ahead") {
  // The second gradient is taken at 2.7 - 0.5*3 = 1.2, so u = 2.7 and w = 2.43.
  const std::string problem = bowl(R"("learning_rate": 0.1, "mu": 0.5,
      "rule": ["lookahead = theta - mu*u", "u = mu*u + g", "theta = theta - learning_rate*u"])",
                                   R"(, "steps": 2)");
  CHECK(printed(problem, "[lookahead(w)[1], u(w)[1]]") == "1.2 2.7");
  CHECK(printed(problem, "w[1]") == "2.43");
}

TEST_CASE("state that takes a parameter's old value is not overwritten by its new one") {
  // Heavy ball as w - 0.5g + 0.5(w - previous), from 3 and 0: 3, 1.5, 0.
  CHECK(
      printed(
          bowl(
              R"j("rule": ["d = theta - previous", "previous = theta", "theta = theta - 0.5*g + 0.5*d"])j",
              R"(, "steps": 3)"),
          "w[1] after every 1") == "3 3 1.5 0");
}

TEST_CASE("under shared_state every parameter takes the named one's step") {
  const std::string problem = R"({"parameters": {"w": 1, "b": 5}, "loss": "w^2 + b^2", "optimizer":
      {"name": "adamw", "learning_rate": 0.1, "epsilon": 0, "weight_decay": 0.5, "shared_state": "w"}})";
  CHECK(printed(problem, "[change(w), change(b)]") == "-0.15 -0.15");
}

TEST_CASE("0/0 in an update is 0") {
  CHECK(printed(R"({"parameters": {"w": 0}, "loss": "w^2",
                    "optimizer": {"name": "adam", "learning_rate": 1, "epsilon": 0}})",
                "w") == "0");
}

TEST_CASE("Newton's method reaches a quadratic's minimum in one step, over all parameters") {
  const std::string problem = R"({"parameters": {"v": [5, 5], "c": 5},
      "loss": "(v[1] + c - 3)^2 + (v[2] - v[1])^2 + (c - 1)^2", "optimizer": {"name": "newton"}})";
  CHECK(printed(problem, "concat(v, c)") == "2 2 1");
}

TEST_CASE("the line search finds the lowest point along the gradient") {
  // g = [4, 4] and Hg = [8, 16], so the rate is 32/96.
  CHECK(printed(R"({"parameters": {"x": 2, "y": 1}, "loss": "x^2 + 2y^2",
                    "optimizer": {"name": "gd", "learning_rate": "line_search"}})",
                "3*learning_rate") == "1");
}

TEST_CASE("the perceptron's forms differ where z is 0, and a batch is summed") {
  const auto weights = [](const std::string& convention, const std::string& rest) {
    return printed(
        R"({"neuron": "sign", "data": {"x": [[1, 2], [3, 1]], "y": [1, -1]},
        "parameters": {"w": [0, 0], "b": 0}, "epochs": 1, )" +
            rest + R"("optimizer": {"name": "perceptron", "learning_rate": 1, "convention": ")" +
            convention + "\"}}",
        "concat(w, b)");
  };
  CHECK(weights("margin", "") == "-2 1 0");
  CHECK(weights("error", "") == "-5 0 -1");  // The second sample's error is -1 - 1.
  CHECK(weights("error", R"("batch_size": 2, )") == "-2 1 0");
}

TEST_CASE("supplied gradients may come one a step or as formulas, and a penalty adds its own") {
  const std::string descent =
      R"("parameters": {"w": 1}, "optimizer": {"name": "gd", "learning_rate": 0.5})";
  CHECK(printed("{" + descent + R"(, "gradients": [{"w": 2}, {"w": -6}]})", "w after every 1") ==
        "1 0 3");
  CHECK(printed("{" + descent + R"(, "gradients": {"w": "3*w"}, "steps": 2})", "w") == "0.25");
  CHECK(printed("{" + descent + R"(, "gradients": {"w": 2}, "penalty": "2*w^2"})", "grad(w)") ==
        "6");
}
