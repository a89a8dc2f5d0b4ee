// Long runs under default settings: every digit that is printed is right.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "support/solving.hpp"

namespace gradstep::testing {
namespace {

using solution::Options;
using solution::Solution;

const Options answers_alone{.working = false, .document = false};
/// As for a run that is too large to prove.
const Options without_proof{.working = false, .document = false, .proof_budget = 0};

std::string long_run(const std::string& loss, const std::string& start,
                     const std::string& optimizer, const std::string& rate,
                     const std::string& rest) {
  return fmt::format(R"({{"loss": "{}", "parameters": {{"w": {}}},
                          "optimizer": {{"name": "{}", "learning_rate": {}}}, {}}})",
                     loss, start, optimizer, rate, rest);
}

/// The first answer's text, or the message with which the problem is refused.
std::string outcome(const std::string& text, const Options& options) {
  try {
    return solve(text, options).answers.at(0).entries.at(0).printed.text;
  } catch (const Error& error) {
    return error.what();
  }
}

bool blames_rounding(const std::string& message) {
  return message.find("rounding") != std::string::npos;
}

template <class Item>
Item one_of(std::mt19937& random, std::initializer_list<Item> items) {
  return items.begin()[random() % items.size()];
}

std::string random_run(std::mt19937& random) {
  const char* loss =
      one_of(random, {"(w - 2)^2", "(w - 0.3)^2", "abs(w - 0.5)", "relu(w)", "max(0, 1 - 2*w)",
                      "(w - 1)^2 + 0.1*abs(w)", "w^4/4 - w^2/2", "max(w, -3*w)", "w^2"});
  const char* start = one_of(random, {"0", "0.1", "0.3", "1", "-0.7"});
  const char* optimizer = one_of(random, {"gd", "gd", "gd", "momentum", "rmsprop", "adam"});
  const char* rate = one_of(random, {"0.001", "0.01", "0.05", "0.1", "0.25", "1.9"});
  const char* ask = one_of(random, {"w", "w", "loss", "grad(w)"});
  const char* rounding = one_of(random, {"", R"(, "round": {"decimals": 4})"});
  const auto steps = 1001 + random() % 200;
  return long_run(loss, start, optimizer, rate,
                  fmt::format(R"("steps": {}, "ask": ["{}"]{})", steps, ask, rounding));
}

/// Whether a printed number is the true one to its last digit, and has all digits unless it is cut.
bool is_rounding_of(const solution::Entry& found, const solution::Entry& proved) {
  const auto miss = [&](const std::string& text) {
    return apply(number::Operation::Abs,
                 number::read_printed(text) - number::read_printed(proved.in_full));
  };
  const std::string& text = found.printed.text;
  return found.printed.is_cut ? compare(miss(text) + miss(text), number::last_place(text)) <= 0
                              : compare(miss(text), miss(proved.printed.text)) <= 0;
}

TEST_CASE("random long runs print what a certified run does, or fewer digits, or nothing") {
  std::mt19937 random(12);
  int in_doubles = 0, answered_without_proof = 0;
  constexpr int runs = 60;
  for (int run = 0; run < runs; ++run) {
    const std::string text = random_run(random);
    CAPTURE(text);
    Solution proved;
    try {
      proved = solve(text, {.working = false, .document = false, .certify = true});
    } catch (const Error&) {
      CHECK_THROWS_AS(solve(text, answers_alone), Error);  // It diverges.
      continue;
    }
    const solution::Entry& truth = proved.answers[0].entries[0];
    const Solution usual = solve(text, answers_alone);
    CHECK_FALSE(usual.answers[0].entries[0].printed.is_cut);
    CHECK(is_rounding_of(usual.answers[0].entries[0], truth));
    in_doubles += usual.certified ? 0 : 1;
    try {
      const Solution unproved = solve(text, without_proof);
      CHECK(is_rounding_of(unproved.answers[0].entries[0], truth));
      ++answered_without_proof;
    } catch (const Error& error) {
      CHECK((blames_rounding(error.what()) || std::abs(truth.number.approximate()) > 1e150));
    }
  }
  // A guard that doubted everything would pass the checks above.
  CHECK(in_doubles > runs / 4);
  CHECK(answered_without_proof > runs / 2);
}

TEST_CASE("each kind of doubt leads to a proof, and without one to no wrong digit") {
  struct Case {
    const char *loss, *start, *rate, *rest;
    std::string truth;
  };
  const Case cases[] = {
      // Ten steps of 0.1 end on the kink, where the slope is 0.
      {"relu(w)", "1", "0.1", R"("steps": 1001)", "0"},
      // ln(9·0.64^1001), while doubles stop changing at a loss of 1e-30.
      {"(w - 3)^2", "0", "0.1", R"j("steps": 1001, "ask": ["ln(loss)"])j", "-444.5362"},
      // |2(w - 3)| = 6·0.8^k is first below 1e-20 after step 215.
      {"(w - 3)^2", "0", "0.1",
       R"j("steps": 5000, "until": "abs(grad(w)) < 1e-20", "ask": ["step_count"])j", "215"},
      // 1 - 3·0.1 is 0.7, however high the cap.
      {"w", "1", "0.1", R"("steps": 1000000000, "until": "w <= 0.7", "ask": ["step_count"])", "3"},
      // 0.8^4000 underflows, and 1.2^5000 overflows.
      {"w^2", "1", "0.1", R"j("steps": 4000, "ask": ["log10(w)"])j", "-387.6401"},
      {"w^2", "1", "1.1", R"j("steps": 5000, "ask": ["log10(w)"])j", "395.9062"},
      // w ends at 50, and 1 - sigmoid(50) is e^-50 to 21 digits.
      {"-w", "0", "0.01", R"j("steps": 5000, "ask": ["1e22*(1 - sigmoid(w))"])j", "1.9287"},
      {"-w", "0", "0.01", R"j("steps": 5000, "ask": ["exp(w + 659)/exp(w + 660)"])j", "0.3679"},
      // 2001·0.00005 lies exactly between two roundings.
      {"-w", "0", "0.00005", R"("steps": 2001, "round": {"decimals": 4})", "0.1001"},
  };
  for (const auto& [loss, start, rate, rest, truth] : cases) {
    const std::string text = long_run(loss, start, "gd", rate, rest);
    CAPTURE(text);
    CHECK(outcome(text, answers_alone) == truth);
    CHECK(solve(text, answers_alone).certified);
    const std::string unproved = outcome(text, without_proof);
    CAPTURE(unproved);
    CHECK((blames_rounding(unproved) || unproved.find("overflow") != std::string::npos ||
           unproved == "0.100"));
  }
}

TEST_CASE("past the budget, only the digits that hold are printed, and none is judged by") {
  // w = 3(1 - 0.9998^5000) = 1.89647204..., of which doubles hold about 12 digits.
  const std::string text =
      long_run("(w - 3)^2", "0", "gd", "0.0001", R"("steps": 5000, "round": {"decimals": 20})");
  const Solution solution = solve(text, without_proof);
  const solution::Entry& w = solution.answers[0].entries[0];
  CHECK(w.printed.is_cut);
  CHECK(w.printed.text.size() >= 10);
  CHECK(is_rounding_of(w, solve(text, {.certify = true}).answers[0].entries[0]));
  CHECK(blames_rounding(solution.unproved));
  CHECK(blames_rounding(outcome(text, solution::with_all_digits(without_proof))));
}

TEST_CASE("a chaotic run past the budget is refused") {
  const std::string text = long_run("w^4/4 - w^2/2", "0.3", "gd", "1.9", R"("steps": 200000)");
  CHECK(blames_rounding(outcome(text, {.proof_budget = 1e7})));
}

TEST_CASE("runs that part in bursts keep only the digits that no burst reaches") {
  // Adam settles at w = 2 and leaves it now and then. At this step 300-digit decimals have the true
  // run at 2.003593, while perturbed runs are all at rest.
  const std::string text = R"({"loss": "(w - 2)^2 + 0.9*(w + v - 1)^2", "steps": 4316, "ask": ["w"],
      "parameters": {"w": 0.1, "v": -0.4}, "optimizer": {"name": "adam", "learning_rate": 0.3}})";
  const std::string w = outcome(text, without_proof);
  CHECK((w == "2" || w == "2.0" || w == "2.00" || blames_rounding(w)));
}

TEST_CASE("a tie in the first steps is proved, and doubles go on from there") {
  // The ReLU is at its kink in step 4 alone, where its slope is 0. So w falls 3 times by 0.1, and
  // then 19997 times by 0.00001.
  const std::string text = long_run("0.9999*relu(w) + 0.0001*w", "0.3", "gd", "0.1",
                                    R"("steps": 20000, "round": {"decimals": 6})");
  const Solution solution = solve(text, {.working = false, .document = false, .proof_budget = 1e5});
  CHECK_FALSE(solution.certified);
  CHECK(solution.answers[0].entries[0].printed.text == "-0.199970");
}

TEST_CASE("equal entries under pooling are no cause for doubt") {
  const Solution solution = solve(R"j({"given": {"x": [[0.3, 0.3], [0.3, 0.3]]},
      "loss": "sum((maxpool(tanh(w*x + 0.1), 2) - 0.5)^2)", "parameters": {"w": 0.7},
      "optimizer": {"name": "gd", "learning_rate": 1}, "steps": 2000})j",
                                  without_proof);
  CHECK(solution.answers[0].entries[0].printed.text == "1.4977");  // (artanh(0.5) - 0.1)/0.3
}

TEST_CASE("the limit on work goes by the steps that are run") {
  const std::string text =
      long_run("w^2", "1", "gd", "0.25", R"("steps": 1000000000, "until": "w < 0.1")");
  CHECK(outcome(text, {.working = false, .document = false, .certify = true}) == "0.0625");
}

TEST_CASE("threads change no result, and what the progress hook throws cancels a run") {
  const std::string text = long_run("sin(w)", "1", "adam", "0.00001", R"("steps": 30000)");
  const auto value_on = [&](std::size_t threads) {
    return solve(text, {.working = false, .document = false, .threads = threads})
        .answers[0]
        .entries[0]
        .number.approximate();
  };
  CHECK(value_on(1) == value_on(4));
  struct Cancelled {};
  for (const bool certify : {false, true}) {
    const auto cancel = [](std::int64_t, std::int64_t) { throw Cancelled(); };
    CHECK_THROWS_AS(solve(text, {.certify = certify, .progress = cancel}), Cancelled);
  }
}

}  // namespace
}  // namespace gradstep::testing
