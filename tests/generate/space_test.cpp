#include "generate/space.hpp"

#include <doctest/doctest.h>

#include <set>

#include "support/failure.hpp"

using namespace gradstep;
using namespace gradstep::generate;

namespace {

std::string with_vary(const std::string& rest, const std::string& vary) {
  return "{" + rest + ",\n\"vary\": " + vary + "}";
}

/// Every value that the first member of `given` takes.
std::set<std::string> values_of(const std::string& choices) {
  Space space(parse_json(with_vary(R"("given": {"x": 1})", R"({"x": )" + choices + "}")));
  std::set<std::string> values;
  for (std::uint64_t i = 0; i < space.size(); ++i)
    values.insert(space.problem({i}).find("given")->items[0].text);
  return values;
}

/// The problem in which every varied entry takes its first value.
std::string first_of(const std::string& rest, const std::string& vary) {
  Space space(parse_json(with_vary(rest, vary)));
  Random random(1);
  return write_json(space.problem(Draw(space.draw(random).size())));
}

std::string refusal(const std::string& vary,
                    const std::string& rest = R"("given": {"x": [1, 2]})") {
  const Source source{"q.json", with_vary(rest, vary)};
  return testing::failure_of(source, [&] { const Space space(parse_json(source.text)); });
}

using Texts = std::set<std::string>;

}  // namespace

TEST_CASE("the generator gives SplitMix64's published numbers") {
  Random random(1234567);
  CHECK(random.next() == 6457827717110365317U);
  CHECK(random.next() == 3203168211198807973U);
  CHECK(random.next() == 9817491932198370423U);
}

TEST_CASE("a range holds exact decimals") {
  CHECK(values_of(R"({"from": -0.1, "to": 0.35, "step": 0.1})") ==
        Texts{"-0.1", "0", "0.1", "0.2", "0.3"});
  CHECK(values_of(R"({"from": 1, "to": 1.2})") == Texts{"1", "1.1", "1.2"});
  CHECK(values_of(R"({"from": 1e-12, "to": 2e-12})") == Texts{"1e-12", "2e-12"});
  CHECK(values_of(R"({"from": -2, "to": 2, "except": [1, 0, -2]})") == Texts{"-1", "2"});
  CHECK(values_of(R"({"from": 0.99999999999999998, "to": 0.99999999999999999})") ==
        Texts{"0.99999999999999998", "0.99999999999999999"});
}

TEST_CASE("a value that is listed twice counts once") {
  CHECK(values_of(R"([0.5, 0.50, "0.5", 5e-1, "1/3"])") == Texts{"0.5", "1/3"});
}

TEST_CASE("a name reaches its entries wherever they are") {
  CHECK(first_of(R"("given": {"W": [[1, 2], [3, 4]]})", R"({"W[2,1]": [9]})") ==
        R"({"given": {"W": [[1, 2], [9, 4]]}})");
  CHECK(first_of(R"x("given": {"W": "zeros(2, 1)"})x", R"({"W": [9]})") ==
        R"({"given": {"W": [[9], [9]]}})");
  CHECK(first_of(R"("given": {"y": [1, 0]})", R"({"y": [[0, 1], [1, 0]]})") ==
        R"({"given": {"y": [0, 1]}})");
  CHECK(first_of(R"("data": [{"x": 1, "y": 1}, {"x": 2, "y": 2}])", R"({"x": [9], "y[2]": [8]})") ==
        R"({"data": [{"x": 9, "y": 1}, {"x": 9, "y": 8}]})");
  CHECK(first_of(R"("gradients": [{"w": 1}, {"w": 2}])", R"({"gradients.w": [9]})") ==
        R"({"gradients": [{"w": 9}, {"w": 9}]})");
  CHECK(first_of(R"("optimizer": {"name": "momentum"})", R"({"beta": [0.5], "velocity": [2]})") ==
        R"({"optimizer": {"name": "momentum", "beta": 0.5, "state": {"velocity": 2}}})");
}

TEST_CASE("each entry of a tensor is drawn on its own") {
  const std::string matrix = R"("given": {"W": [[1, 2], [3, 4]]})";
  CHECK(Space(parse_json(with_vary(matrix, R"({"W": [1, 2, 3]})"))).size() == 81);
  CHECK(Space(parse_json(with_vary(matrix, R"({"W": {"from": 1, "to": 1000000}})"))).size() ==
        UINT64_MAX);
}

TEST_CASE("a bad vary is refused at its place") {
  const std::pair<const char*, const char*> cases[] = {
      {R"([1])", "2:9: \"vary\" must be an object"},
      {R"({})", "2:9: \"vary\" must be one or more names"},
      {R"({"xx": [1]})", "2:11: the problem has no \"xx\""},
      {R"({"given.q": [1]})", "2:11: the problem has no \"given.q\""},
      {R"({"title": ["a"]})", "2:11: \"title\" cannot vary"},
      {R"({"x[3]": [1]})", "2:11: there is no entry x[3]"},
      {R"({"x": [1], "x[1]": [2]})", "2:21: x[1] is varied twice"},
      {R"({"x": 1})", "2:15: \"x\" must be a list of values or a range"},
      {R"({"x": []})", "2:15: \"x\" must be a list of values or a range"},
      {R"({"x": [1, [2]]})", "2:19: this list mixes"},
      {R"({"x": [null]})", "2:16: this entry must be a number"},
      {R"({"x": {"from": 1}})", "2:15: a range needs \"to\""},
      {R"({"x": {"form": 1}})", "2:17: unknown key \"form\""},
      {R"({"x": {"from": 2, "to": 1}})", R"(2:33: "to" is less than "from")"},
      {R"({"x": {"from": 1, "to": 2, "step": 0}})", "2:44: \"step\" must be a number above 0"},
      {R"({"x": {"from": 1, "to": 2, "step": 1e-30}})",
       "2:15: the values of a range may have at most"},
      {R"({"x": {"from": 1, "to": 2, "except": 3}})", "2:46: the range does not hold 3"},
      {R"({"x": {"from": 1, "to": 1, "except": 1}})", "2:46: \"except\" leaves nothing"}};
  for (const auto& [vary, start] : cases)
    CHECK(refusal(vary).substr(0, std::string(start).size()) == start);
  CHECK(refusal(R"({"x": [1]})", R"x("given": {"x": "2*ones(3)"})x")
            .starts_with("1:17: the entries of x"));
  CHECK(refusal(R"({"x": [1]})", R"x("given": {"x": "zeros(999, 999)"})x")
            .starts_with("2:11: at most 10000"));
  CHECK(refusal(R"({"x": [1]})", R"("require": "x + 1")")
            .starts_with("1:14: a requirement is a comparison"));
}
