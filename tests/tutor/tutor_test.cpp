// The neuron here has z = 0.5·2 − 1 = 0, so ŷ = 1/2, ∂L/∂ŷ = −1/2, δ = −1/8 and ∂L/∂w = −1/4.
#include "tutor/tutor.hpp"

#include <doctest/doctest.h>

#include "render/render.hpp"
#include "support/solving.hpp"

using namespace gradstep;

namespace {

problem::Problem loaded(std::string_view text) {
  return problem::load({"test.json", std::string(text)}, testing::example_folder());
}

tutor::Tutor neuron_tutor(bool keeps_answers = false) {
  return {loaded(R"({"neuron": "sigmoid", "given": {"x": 2, "y": 1, "b": -1},
                     "parameters": {"w": 0.5}, "loss": "half_squared_error", "ask": ["w"],
                     "optimizer": {"name": "gd", "learning_rate": 0.3}})"),
          {},
          {},
          keeps_answers};
}

std::string as_text(tutor::Tutor::Reply reply) {
  std::string text;
  render::write_document(text, {{}, {{.blocks = std::move(reply)}}}, {.width = 1000});
  return text;
}

/// The reply to the last of the lines.
std::string after(tutor::Tutor& teacher, std::initializer_list<std::string_view> lines) {
  std::string reply;
  for (const std::string_view line : lines) reply = as_text(teacher.hear(line));
  return reply;
}

bool says(const std::string& text, std::string_view words) {
  return text.find(words) != std::string::npos;
}

}  // namespace

TEST_CASE("the steps follow the working, and stop at what is asked") {
  const tutor::Tutor teacher = neuron_tutor();
  std::vector<std::string> asks;
  for (const tutor::Step& step : teacher.lesson().steps) {
    asks.push_back(step.answer.ask + (step.is_asked ? "!" : ""));
  }
  CHECK(asks == std::vector<std::string>{"z", "yhat", "grad(yhat)", "grad(z)", "grad(w)", "w!"});
}

TEST_CASE("hints go from the idea to the formula to the numbers, and never give the result") {
  tutor::Tutor teacher = neuron_tutor();
  after(teacher, {"0", "1/2", "-0.5", "-0.125", "-0.25"});
  const std::string idea = after(teacher, {"hint"});
  const std::string formula = after(teacher, {"HINT"});
  const std::string numbers = after(teacher, {"?"});
  CHECK((says(idea, "against its gradient") && !says(idea, "η")));
  CHECK((says(formula, "η") && !says(formula, "0.3")));
  CHECK((says(numbers, "0.3") && says(numbers, "0.25") && !says(numbers, "0.575")));
  CHECK(says(after(teacher, {"hint"}), "no more hints"));
  CHECK(says(after(teacher, {"0.575"}), "Right"));
  CHECK(teacher.is_all_right());
  const std::string closing = as_text(teacher.closing());
  CHECK((says(closing, "6 of 6 right, 5 of them without help") && says(closing, "Update")));
}

TEST_CASE("a slip is named, and named again in the closing word") {
  tutor::Tutor teacher = neuron_tutor();
  const std::string reply = after(teacher, {"0", "0.5", "-0.5", "-0.5"});
  CHECK((says(reply, "no-activation-derivative") && !says(reply, "0.125")));
  after(teacher, {"quit"});
  CHECK(teacher.is_over());
  CHECK(says(as_text(teacher.closing()), "no-activation-derivative"));
}

TEST_CASE("a typing error costs no try, and the third wrong try shows the step") {
  tutor::Tutor teacher = neuron_tutor();
  after(teacher, {"zero", "", "0 0", "((", "71", "72"});
  CHECK(teacher.state().place == 0);
  CHECK(teacher.state().records[0].wrong_tries == 2);
  CHECK(says(after(teacher, {"73"}), "Go on from z = 0."));
  CHECK(teacher.state().place == 1);
}

TEST_CASE("a skipped step can be gone back to, but a shown one cannot be won") {
  tutor::Tutor teacher = neuron_tutor();
  after(teacher, {"back", "skip", "show", "back", "back", "0", "0.5"});
  CHECK(teacher.state().records[0].outcome == tutor::Outcome::Right);
  CHECK(teacher.state().records[1].outcome == tutor::Outcome::Shown);
  CHECK(teacher.state().place == 2);
}

TEST_CASE("a lesson that keeps its answers shows none") {
  tutor::Tutor teacher = neuron_tutor(true);
  after(teacher, {"0", "0.5", "-0.5"});
  for (const std::string_view line : {"71", "72", "73", "74", "show"}) {
    CHECK_FALSE(says(after(teacher, {line}), "0.125"));
  }
  CHECK(teacher.state().place == 3);
}

TEST_CASE("every example can be gone through, and what is shown is then accepted") {
  for (const api::Example& example : api::examples()) {
    if (example.text.find("\"exam\"") != std::string_view::npos) continue;
    const problem::Problem problem = loaded(example.text);
    if (problem.structure->steps.value_or(1) > 100) continue;
    CAPTURE(example.name);
    tutor::Tutor teacher(problem, {});
    while (!teacher.is_over()) teacher.hear("show");
    const std::string last = teacher.state().records.back().answer;
    CHECK(after(teacher, {"back", last}).starts_with("Right"));
  }
}
