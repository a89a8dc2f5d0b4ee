#include "problem/problem_template.hpp"

#include <random>

#include "problem/loading.hpp"

using namespace gradstep;
using namespace gradstep::problem;

namespace {

/// Each # is a number, and each $ a string.
constexpr std::string_view form = R"({"title": $, "classes": [4, 5], "steps": 2, "note": $,
 "optimizer": {"name": "gd", "learning_rate": [#, #], "beta": "0.5"},
 "data": [{"x": [#,#], "y": 5}, {"x": [#, #], "y": 4}], "parameters": {"w": #, "b": [7, "1/3"]},
 "equations": {"repeat": "t", "to": 2, "equations": "h{t} = w"}, "ask": "h1 in 2",
 "architecture": {"input": [1, 8, 8], "layers": [{"conv": 2, "kernel": 3}, "flatten"]}})";

std::string draw_text(std::mt19937& random) {
  const char* strings[] = {R"("")", R"("note")", R"("θ, [1]")", R"("a \"b\" \u00e9\\")"};
  const char* numbers[] = {
      "0", "-0", "12", "-0.125", "1e-8", "2.5E+30", "0.12345678901234567890123"};
  std::string text;
  for (const char c : form) {
    text += c == '#' ? numbers[random() % 7] : c == '$' ? strings[random() % 4] : std::string(1, c);
  }
  return text;
}

void check_same(const Problem& a, const Problem& b) {
  CHECK(a.title == b.title);
  CHECK(a.note == b.note);
  REQUIRE(a.numbers.size() == b.numbers.size());
  for (std::size_t i = 0; i < a.numbers.size(); ++i)
    CHECK(compare(a.numbers[i], b.numbers[i]) == 0);
  CHECK(shown(a, a.structure->parameters) == shown(b, b.structure->parameters));
  CHECK(shown(a, a.structure->data.columns) == shown(b, b.structure->data.columns));
  CHECK(a.structure->steps == b.structure->steps);
}

}  // namespace

TEST_CASE("a pattern gives what the loader would") {
  std::mt19937 random(1);
  const std::string first = draw_text(random);
  const Overrides overrides{.settings = {"beta=0.25"}};
  const ProblemTemplate pattern = ProblemTemplate::load({"", first}, {}, overrides);
  Problem out;
  for (int round = 0; round < 200; ++round) {
    const std::string text = draw_text(random);
    CAPTURE(text);
    REQUIRE(pattern.match(text, out));
    CHECK(out.structure == pattern.problem().structure);
    CHECK(skeleton_hash(text) == skeleton_hash(first));
    check_same(out, loaded(text, overrides));
  }
}

TEST_CASE("a damaged text loads or gets a located error, and matches only if it loads alike") {
  std::mt19937 random(2);
  const ProblemTemplate pattern = ProblemTemplate::load({"", draw_text(random)});
  const std::string_view bytes = "019.-+e\"\\/*,:[]{}' \n\tt\xFF";
  Problem out;
  int matches = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string text = draw_text(random);
    const std::size_t at = random() % text.size();
    const std::size_t removed = round % 50 == 0 ? text.size() : random() % 2;
    text.replace(at, removed, random() % 2, bytes[random() % bytes.size()]);
    CAPTURE(text);
    if (pattern.match(text, out)) {
      ++matches;
      check_same(out, loaded(text));
      continue;
    }
    try {
      loaded(text);
    } catch (const Error& error) {
      CHECK((error.span.known() ? error.span.offset + error.span.length <= text.size()
                                : text.empty()));
    }
  }
  CHECK(matches > 100);
}

TEST_CASE("a number that shapes the structure is no hole") {
  Problem out;
  const auto matches = [&out](const char* pattern, const char* text) {
    return ProblemTemplate::load({"", pattern}).match(text, out);
  };
  CHECK_FALSE(matches(R"({"steps": 1})", R"({"steps": 2})"));
  CHECK_FALSE(matches(R"({"given": {"a": [1, "pi"]}})", R"({"given": {"a": [2, "pi"]}})"));
  CHECK_FALSE(matches(R"({"classes": [1, 2], "given": {"y": 1}})",
                      R"({"classes": [1, 2], "given": {"y": 2}})"));
  CHECK_FALSE(matches(R"({"given": {"a": 1}})", R"({"given": {"a": 1e400}})"));
  CHECK(skeleton_hash(R"({"steps": 1})") != skeleton_hash(R"({"steps": 2})"));
  CHECK(skeleton_hash(R"({"given": {"a": [1]}})") != skeleton_hash(R"({"given": {"a": [1, 1]}})"));
}
