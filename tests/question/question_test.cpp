#include <doctest/doctest.h>

#include <filesystem>

#include "render/render.hpp"
#include "support/solving.hpp"

using namespace gradstep;

namespace {

solution::Solution posed(const std::string& problem) {
  return testing::solve(problem, {.working = false, .document = false, .question = true});
}

/// In ASCII, with each paragraph on one line.
std::string in_text(const document::Document& document) {
  std::string text;
  render::write_document(text, document, {.ascii = true, .width = 2000});
  return text;
}

void check_says(const std::string& problem, const std::vector<std::string>& parts) {
  const std::string question = in_text(posed(problem).question);
  for (const std::string& part : parts) {
    CHECK_MESSAGE(question.find(part) != std::string::npos, part, " is not in:\n", question);
  }
}

}  // namespace

TEST_CASE("a question has the defaults and the state that the file leaves to the convention") {
  check_says(R"j({"parameters": {"w": "1/3"}, "loss": "w^2", "steps_done": 4, "steps": 2,
                  "optimizer": {"name": "adam", "learning_rate": 0.25, "state": {"m": 0.125}}})j",
             {"w^2", "After 4 steps", "= 1/3", "Take 2 more steps of Adam", "= 0.999", "= 1e-8",
              "= 0.25", "m_4 = 0.125", "v_4 = 0"});
}

TEST_CASE("a question gives every number in full, however results are rounded") {
  check_says(R"j({"neuron": "identity", "loss": "mse", "round": {"decimals": 1, "carry": true},
                  "parameters": {"w": [1, 2, 3, 4, 5, 6, 7, 8, 9, 0.123456789012]},
                  "given": {"x": "ones(10)", "y": 0.0625}})j",
             {"4, 5, 6, 7, 8, 9, 0.123456789012]", "y = 0.0625", "to 1 decimal place before"});
}

TEST_CASE("a question states the conventions that its model depends on, and no others") {
  const std::string rest = R"j(, "parameters": {"w": 1}, "given": {"x": 2, "y": 0}, "loss": "mse",
                               "kinks": {"relu": 0.5}})j";
  check_says(R"j({"neuron": "relu")j" + rest, {"slope of ReLU at 0 to be 0.5"});
  CHECK(in_text(posed(R"j({"neuron": "tanh")j" + rest).question).find("ReLU") == std::string::npos);
  check_says(R"j({"neuron": "sigmoid", "parameters": {"w": 1}, "loss": "mse", "batch_size": 2,
                  "data": {"x": [17, 18, 19], "y": [0, 1, 1]}, "reduction": "sum", "epochs": 3,
                  "optimizer": {"name": "gd", "learning_rate": 1, "clip_norm": 7}})j",
             {"19", "summed over the samples", "3 epochs", "2 samples, in order", "c = 7"});
}

TEST_CASE("a question does not say where `until` stops the run") {
  // w halves at each step, so it first falls below 0.01 at step 7.
  const solution::Solution solved = posed(
      R"j({"parameters": {"w": 1}, "loss": "w^2", "optimizer": {"name": "gd", "learning_rate": 0.25},
           "steps": 50, "until": "w < 0.01", "ask": ["step_count", "w", "grad(w)"]})j");
  REQUIRE(solved.answers[0].entries[0].printed.text == "7");
  CHECK(in_text(solved.question).find('7') == std::string::npos);
}

TEST_CASE("each example's question has a sentence for each answer, and needs no working") {
  for (const api::Example& example : api::examples()) {
    CAPTURE(example.name);
    const std::string problem = std::string(example.text);
    const solution::Solution alone = posed(problem);
    CHECK(alone.ask_wordings.size() == alone.answers.size());
    CHECK(in_text(alone.question) == in_text(testing::solve(problem, {.question = true}).question));
  }
}
