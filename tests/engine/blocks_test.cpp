// Samples run in blocks, and blocks in parts on several threads. No answer may show it.
#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <atomic>
#include <cmath>
#include <numeric>

#include "engine/networks.hpp"
#include "engine/thread_pool.hpp"

namespace gradstep::testing {
namespace {

void check_close(const std::vector<double>& found, const std::vector<double>& expected) {
  REQUIRE(!expected.empty());
  REQUIRE(found.size() == expected.size());
  double worst = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    worst = std::max(worst, std::abs(found[i] - expected[i]));
  }
  CHECK(worst < 1e-12);
}

/// How many parts the first stage over samples of a problem's update has.
std::size_t parts_of(const std::string& text) {
  const problem::Problem problem = problem::load({"test.json", text}, {});
  const plan::Planner planner(*problem.structure);
  const plan::NodeId next = planner.plan.variables.back().next;
  for (const engine::Stage& stage :
       engine::Compiler(planner.plan, engine::Numbers::Doubles).compile({next}).stages) {
    if (stage.samples != plan::Samples::None) return stage.parts;
  }
  return 0;
}

const std::string asks =
    R"json("ask": ["W1", "W2", "b2", "loss after", "yhat in", "grad(W1)"])json";

TEST_CASE("doubles agree with certified reals on any number of samples") {
  for (const int samples : {1, 3, 8, 9, 224, 225, 500}) {
    CAPTURE(samples);
    const std::string text = network(samples, 5, R"("steps": 3, )" + asks);
    check_close(run_on<double>(text).values, run_on<number::Real>(text).values);
  }
}

TEST_CASE("doubles agree with certified reals on short batches") {
  for (const auto& [samples, batch] : {std::pair{7, 3}, {10, 1}, {33, 32}, {530, 300}}) {
    const std::string text =
        network(samples, 4, fmt::format(R"("epochs": 2, "batch_size": {}, {})", batch, asks));
    check_close(run_on<double>(text).values, run_on<number::Real>(text).values);
  }
}

TEST_CASE("every sample of every block counts once") {
  // The mean of (w - x)²/2 has the gradient w - mean(x), and x runs over 1 to 1000.
  std::vector<int> x(1000);
  std::iota(x.begin(), x.end(), 1);
  const std::string text = fmt::format(
      R"json({{"loss": "(w - x)^2/2", "parameters": {{"w": 0}}, "data": {{"x": [{}]}},
               "ask": ["grad(w)"]}})json",
      fmt::join(x, ", "));
  CHECK(run_on<double>(text).values == std::vector{-500.5});
  CHECK(run_on<number::Real>(text).values == std::vector{-500.5});
}

TEST_CASE("a split step gives the same bits on any number of threads") {
  // The second batch is short, so that some of its parts are empty.
  const std::string text = network(1300, 16, R"("epochs": 2, "batch_size": 1000, )" + asks);
  REQUIRE(parts_of(text) > 3);
  const std::vector<double> alone = run_on<double>(text).values;
  for (const std::size_t threads : {2, 3, 40})
    CHECK((run_on<double>(text, threads).values == alone));
  const std::vector<double> certified = run_on<number::Real>(text).values;
  check_close(alone, certified);
  CHECK((run_on<number::Real>(text, 3).values == certified));
}

TEST_CASE("a small step is not split") {
  CHECK(parts_of(network(300, 2, asks)) == 1);
}

TEST_CASE("a pool does each part once, and reports the first that fails") {
  engine::ThreadPool pool(3);
  std::vector<std::atomic<int>> done(7);
  for (int job = 0; job < 100; ++job) {
    pool.run(done.size(), [&](std::size_t part, std::size_t) { ++done[part]; });
  }
  for (const std::atomic<int>& count : done) CHECK(count == 100);
  const auto fail = [](std::size_t part, std::size_t) {
    if (part >= 2) throw std::runtime_error(std::to_string(part));
  };
  CHECK_THROWS_WITH(pool.run(7, fail), "2");
}

}  // namespace
}  // namespace gradstep::testing
