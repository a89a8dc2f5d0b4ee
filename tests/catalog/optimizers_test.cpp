// Each optimizer under each convention against its equations, written out here on plain doubles.
#include "catalog/optimizers.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <set>

#include "base/text.hpp"
#include "catalog/formulas.hpp"
#include "support/solving.hpp"

namespace {

namespace catalog = gradstep::catalog;

constexpr double rate = 0.1;
constexpr double beta = 0.9;
constexpr int steps = 4;

/// Gradients this small make epsilon, and where it stands, show in the result.
double gradient(double w) {
  return 0.0004 * w * w * w;
}

struct State {
  double w = 1.5;
  double m = 0;  ///< The first moment or the velocity.
  double v = 0;
  double most = 0;
  double product = 1;
  double t = 0;
};
using Step = std::function<void(State&)>;

/// v = beta*v + gain*g(w + ahead*v); w += move*v.
Step heavy_ball(double gain, double move, double ahead = 0) {
  return [=](State& s) {
    s.m = beta * s.m + gain * gradient(s.w + ahead * s.m);
    s.w += move * s.m;
  };
}

Step without_lookahead(double gain, double move) {
  return [=](State& s) {
    const double g = gradient(s.w);
    s.m = beta * s.m + gain * g;
    s.w += move * (beta * s.m + gain * g);
  };
}

struct Root {
  double epsilon;
  bool inside = false;
  double operator()(double s) const {
    return inside ? std::sqrt(s + epsilon) : std::sqrt(s) + epsilon;
  }
};

Step scaled(Root root, double keep, double add, double start = 0) {
  return [=](State& s) {
    const double g = gradient(s.w);
    s.v = keep * (s.t == 1 ? start : s.v) + add * g * g;
    s.w -= rate * g / root(s.v);
  };
}

Step adadelta(double rho, double epsilon) {
  return [=](State& s) {
    const double g = gradient(s.w);
    s.v = rho * s.v + (1 - rho) * g * g;
    const double d = g * std::sqrt(s.m + epsilon) / std::sqrt(s.v + epsilon);
    s.m = rho * s.m + (1 - rho) * d * d;
    s.w -= rate * d;
  };
}

Step adam_family(const std::string& name, const std::string& source, Root root, double beta2) {
  const bool keras = source == "keras";
  const bool pytorch = source == "pytorch";
  return [=](State& s) {
    const double g = gradient(s.w);
    const double first = 1 - std::pow(beta, s.t);
    const double second = 1 - std::pow(beta2, s.t);
    s.m = beta * s.m + (1 - beta) * g;
    s.v = name == "adamax" ? std::max(beta2 * s.v, std::abs(g) + (pytorch ? root.epsilon : 0))
                           : beta2 * s.v + (1 - beta2) * g * g;
    s.most = name == "amsgrad" ? std::max(s.most, s.v) : s.v;
    double step = keras ? std::sqrt(second) / first * s.m / root(s.most)
                        : s.m / first / root(s.most / second);
    if (name == "adamax")
      step = s.m / first / (s.v + (keras || source == "iitm" ? root.epsilon : 0));
    if (name == "amsgrad" && !keras && !pytorch) step = s.m / root(s.most);
    if (name == "adamw") step += (keras ? 0.004 : 0.01) * s.w;
    if (name == "nadam") {
      const auto q = [&](double t) {
        return beta * (1 - 0.5 * std::pow(0.96, keras ? t : 0.004 * t));
      };
      s.product *= q(s.t);
      step = keras || pytorch ? q(s.t + 1) * s.m / (1 - s.product * q(s.t + 1)) +
                                    (1 - q(s.t)) * g / (1 - s.product)
                              : (beta * s.m + (1 - beta) * g) / first;
      step /= root(s.v / second);
    }
    s.w -= rate * step;
  };
}

struct Row {
  std::string optimizer;
  std::string conventions;
  Step step;
};

std::vector<Row> rows() {
  std::vector<Row> table = {
      {"momentum", "sum iitm pytorch d2l", heavy_ball(1, -rate)},
      {"momentum", "update ruder", heavy_ball(rate, -1)},
      {"momentum", "velocity keras goodfellow bishop geron cs231n", heavy_ball(-rate, 1)},
      {"momentum", "average prince ng", heavy_ball(1 - beta, -rate)},
      {"nesterov", "sum", heavy_ball(1, -rate, -rate * beta)},
      {"nesterov", "iitm", heavy_ball(1, -rate, -beta)},
      {"nesterov", "update ruder", heavy_ball(rate, -1, -beta)},
      {"nesterov", "velocity goodfellow bishop geron cs231n", heavy_ball(-rate, 1, beta)},
      {"nesterov", "average prince", heavy_ball(1 - beta, -rate, -rate * beta)},
      {"nesterov", "pytorch", without_lookahead(1, -rate)},
      {"nesterov", "keras", without_lookahead(-rate, 1)},
      {"adagrad", "outside cs231n bishop", scaled({1e-8}, 1, 1)},
      {"adagrad", "inside ruder iitm", scaled({1e-8, true}, 1, 1)},
      {"adagrad", "pytorch", scaled({1e-10}, 1, 1)},
      {"adagrad", "keras", scaled({1e-7, true}, 1, 1, 0.1)},
      {"adagrad", "goodfellow", scaled({1e-7}, 1, 1)},
      {"adagrad", "d2l", scaled({1e-6, true}, 1, 1)},
      {"adagrad", "geron", scaled({1e-10, true}, 1, 1)},
      {"rmsprop", "outside bishop ng", scaled({1e-8}, 0.9, 0.1)},
      {"rmsprop", "inside ruder iitm", scaled({1e-8, true}, 0.9, 0.1)},
      {"rmsprop", "pytorch cs231n", scaled({1e-8}, 0.99, 0.01)},
      {"rmsprop", "keras geron", scaled({1e-7, true}, 0.9, 0.1)},
      {"rmsprop", "goodfellow d2l", scaled({1e-6, true}, 0.9, 0.1)},
      {"adadelta", "inside pytorch", adadelta(0.9, 1e-6)},
      {"adadelta", "keras", adadelta(0.95, 1e-7)},
      {"adadelta", "d2l", adadelta(0.9, 1e-5)}};
  for (const char* name : {"adam", "adamw", "adamax", "nadam", "amsgrad"}) {
    const auto add = [&](std::string_view sources, Root root, double beta2 = 0.999) {
      for (const std::string_view each : gradstep::split(sources)) {
        table.push_back(
            {name, std::string(each), adam_family(name, std::string(each), root, beta2)});
      }
    };
    add("outside pytorch goodfellow ruder iitm cs231n ng prince", {1e-8});
    add("inside", {1e-8, true});
    add("keras", {1e-7});
    add("d2l", {1e-6});
    add("bishop", {1e-8}, 0.99);
    add("geron", {1e-7, true});
  }
  return table;
}

std::string problem(std::string_view optimizer, std::string_view convention) {
  return fmt::format(R"({{"parameters": {{"w": 1.5}}, "loss": "0.0001*w^4", "steps": {},
      "optimizer": {{"name": "{}", "convention": "{}", "learning_rate": {}}}}})",
                     steps, optimizer, convention, rate);
}

}  // namespace

TEST_CASE("every convention of every optimizer follows its source's equations") {
  std::set<std::pair<std::string, std::string>> tested;
  for (const Row& row : rows()) {
    State state;
    for (state.t = 1; state.t <= steps; ++state.t) row.step(state);
    for (const std::string_view convention : gradstep::split(row.conventions)) {
      INFO(row.optimizer, " under ", convention);
      const double moved =
          gradstep::testing::values(problem(row.optimizer, convention), "1.5 - w")[0];
      CHECK(moved / (1.5 - state.w) == doctest::Approx(1).epsilon(1e-9));
      tested.emplace(row.optimizer, convention);
    }
  }
  for (const catalog::Optimizer& optimizer : catalog::optimizers()) {
    if (optimizer.default_convention.empty() || optimizer.is_online) continue;
    for (const catalog::Convention* convention : conventions_of(optimizer)) {
      INFO("no test for ", optimizer.name, " under ", convention->name);
      CHECK(tested.contains({std::string(optimizer.name), std::string(convention->name)}));
    }
  }
}

TEST_CASE("Lion moves by the sign of the mix, and decays the weight itself") {
  // From w = 0.15 the gradient 2w changes its sign, which the running mean then outweighs.
  double w = 0.15;
  double m = 4;
  for (int step = 0; step < 60; ++step) {
    const double g = 2 * w;
    w -= rate * (std::copysign(1.0, 0.9 * m + 0.1 * g) + 0.5 * w);
    m = 0.99 * m + 0.01 * g;
  }
  const char* lion = R"({"parameters": {"w": 0.15}, "loss": "w^2", "steps": 60, "optimizer":
      {"name": "lion", "learning_rate": 0.1, "weight_decay": 0.5, "state": {"m": 4}}})";
  CHECK(gradstep::testing::values(lion, "w")[0] == doctest::Approx(w).epsilon(1e-9));
  CHECK(gradstep::testing::values(lion, "m(w)")[0] == doctest::Approx(m).epsilon(1e-9));
}

TEST_CASE("a run continued from its state ends where the whole run does") {
  for (const char* convention : {"outside", "pytorch", "keras"}) {
    const std::string whole = problem("nadam", convention);
    const auto after_two = [&](const std::string& name) {
      return fmt::format("{}", gradstep::testing::values(whole, name + " after 2")[0]);
    };
    const std::vector<std::string> continued = {
        "steps=2", "steps_done=2", "w=" + after_two("w"),
        fmt::format(R"(optimizer.state={{"m": {}, "v": {}}})", after_two("m(w)"),
                    after_two("v(w)"))};
    CHECK(gradstep::testing::values(whole, "w", continued)[0] ==
          doctest::Approx(gradstep::testing::values(whole, "w")[0]).epsilon(1e-11));
  }
}

TEST_CASE("names are found however they are written") {
  CHECK(catalog::optimizer_named({"RMS-Prop"}).name == "rmsprop");
  CHECK(catalog::optimizer_named({"SGD"}).name == "gd");
  CHECK(rule_for(catalog::optimizer_named({"Adam W"}), {"PyTorch"}).convention->name == "pytorch");
}
