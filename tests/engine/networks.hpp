// Small networks on seeded data, and their answers on each kind of number.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>
#include <string>
#include <vector>

#include "engine/runner.hpp"
#include "number/certify.hpp"
#include "plan/planner.hpp"
#include "problem/load.hpp"

namespace gradstep::testing {

/// A JSON matrix of numbers from -1 to 1, with two decimals.
inline std::string matrix(std::mt19937& random, int rows, int columns) {
  std::vector<std::string> lines;
  for (int row = 0; row < rows; ++row) {
    std::vector<double> entries(columns);
    for (double& entry : entries) entry = static_cast<double>(random() % 201) / 100 - 1;
    lines.push_back(fmt::format("[{:.2f}]", fmt::join(entries, ", ")));
  }
  return fmt::format("[{}]", fmt::join(lines, ", "));
}

/// A 3-`units`-2 tanh network. `keys` says how it trains and what is asked.
inline std::string network(int samples, int units, const std::string& keys) {
  std::mt19937 random(samples);
  const std::string first = matrix(random, units, 3);
  const std::string second = matrix(random, 2, units);
  const std::string x = matrix(random, samples, 3);
  return fmt::format(
      R"({{"layers": ["tanh", "sigmoid"], "parameters": {{"W1": {}, "W2": {}, "b2": [0.1, -0.2]}},
           "data": {{"x": {}, "y": {}}}, "loss": "half_squared_error",
           "optimizer": {{"name": "momentum", "learning_rate": 0.1, "beta": 0.5}}, {}}})",
      first, second, x, matrix(random, samples, 2), keys);
}

struct Outcome {
  std::vector<double> values;       ///< Of all the asks, end to end.
  std::vector<std::int64_t> steps;  ///< Of each reading.
  std::int64_t last_step = 0;
  bool met_until = false;
};

/// Runs a problem on doubles or on certified reals, whatever its size.
template <class Number>
Outcome run_on(const std::string& text, std::size_t threads = 1) {
  const problem::Problem problem = problem::load({"test.json", text});
  const plan::Planner planner(*problem.structure);
  std::vector<engine::Watch> watches;
  for (const plan::Question& question : planner.plan.questions) {
    watches.push_back(engine::watch_for(planner.plan, question));
  }
  engine::Runner<Number> runner(planner.plan, watches);
  Outcome outcome;
  number::certify([&] {
    const engine::Recording& recording = runner.run(problem.numbers, {threads});
    outcome = {.last_step = recording.last_step, .met_until = recording.met_until};
    for (const std::vector<engine::Reading>& readings : recording.readings) {
      for (const engine::Reading& reading : readings) {
        outcome.steps.push_back(reading.step);
        for (const number::Real& value : recording.values_of(reading)) {
          outcome.values.push_back(value.approximate());
        }
      }
    }
  });
  return outcome;
}

}  // namespace gradstep::testing
