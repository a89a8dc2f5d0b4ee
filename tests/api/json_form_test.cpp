// The JSON form, with no file system. One step on (w - 3)^2 at rate 0.1 takes w to 0.8 w + 0.6.
#include "api/json_form.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"

using namespace gradstep;
using nlohmann::json;

namespace {

json parabola(const json& changes = json::object()) {
  json problem = {{"parameters", {{"w", 1}}},
                  {"loss", "(w - 3)^2"},
                  {"optimizer", {{"name", "gd"}, {"learning_rate", 0.1}}},
                  {"ask", {"w"}}};
  problem.update(changes);
  return problem;
}

json respond(api::MemoryHost& host, const json& request) {
  return json::parse(api::run_json(request.dump(), host));
}

json output_of(const json& response) {
  return json::parse(response["output"].get<std::string>());
}

}  // namespace

TEST_CASE("a request solves a problem that it brings, and the host keeps the file") {
  api::MemoryHost host;
  const json solved = respond(host, {{"command", "solve"},
                                     {"files", {{"q.json", parabola()}}},
                                     {"input", "q.json"},
                                     {"format", "value"}});
  CHECK(solved["status"] == 0);
  CHECK(solved["output"] == "1.4\n");
  const json changed = respond(
      host, {{"command", "solve"}, {"input", "q.json"}, {"set", {"w=2"}}, {"format", "value"}});
  CHECK(changed["output"] == "2.2\n");
}

TEST_CASE("a problem reads its data set from the host, beside itself") {
  api::MemoryHost host;
  host.files["week/d.csv"] = "x,y\n1,2\n2,6\n";
  host.files["week/q.json"] = R"json({"parameters": {"w": 1}, "equations": ["yhat = w*x"],
    "loss": "(yhat - y)^2", "dataset": {"csv": "d.csv", "x": "x", "y": "y"}, "ask": ["loss"]})json";
  // The mean of (1 - 2)^2 and (2 - 6)^2.
  CHECK(respond(host, {{"command", "solve"}, {"input", "week"}, {"format", "value"}})["output"] ==
        "8.5\n");
}

TEST_CASE("a request checks answers") {
  api::MemoryHost host;
  host.files["q.json"] = parabola().dump();
  const auto checked = [&](const char* answer) {
    return respond(
        host,
        {{"command", "check"}, {"problem", "q.json"}, {"answer", answer}, {"format", "json"}});
  };
  CHECK(checked("w=1.4")["status"] == 0);
  const json uphill = checked("w=0.6000");
  CHECK(uphill["status"] == 1);
  CHECK(output_of(uphill)["results"][0]["mistakes"][0] == "wrong-direction");
}

TEST_CASE("a request generates variants, and the next one solves them") {
  api::MemoryHost host;
  host.files["q.json"] = parabola({{"vary", {{"w", {5, 6, 7, 8}}}}}).dump();
  const json made = respond(
      host, {{"command", "generate"}, {"problem", "q.json"}, {"count", 3}, {"output", "v.jsonl"}});
  REQUIRE(made["written"] == json{"v.jsonl"});
  const std::string answers =
      respond(host, {{"command", "solve"}, {"input", "v.jsonl"}, {"format", "value"}})["output"];
  const auto variants = split(host.files["v.jsonl"], '\n');
  const auto values = split(answers, '\n');
  REQUIRE(variants.size() == 3);
  REQUIRE(values.size() == 3);
  for (std::size_t i = 0; i < 3; ++i) {
    const double start = json::parse(variants[i])["parameters"]["w"];
    CHECK(json::parse(values[i]).get<double>() == doctest::Approx(0.8 * start + 0.6));
  }
}

TEST_CASE("errors are located, and name options by their keys") {
  api::MemoryHost host;
  host.files["q.json"] = "{\n  \"loss\": \"w +\"}";
  const json broken = respond(host, {{"command", "solve"}, {"input", "q.json"}});
  CHECK(broken["status"] == 2);
  CHECK(broken["errors"][0]["source"] == "q.json");
  CHECK(broken["errors"][0]["line"] == 2);
  const auto first_error = [&](const json& request) { return respond(host, request)["errors"][0]; };
  CHECK(first_error({{"command", "solve"},
                     {"input", "q.json"},
                     {"question_only", true},
                     {"answers_only", true}})["message"] ==
        R"(give "question_only" or "answers_only", not both)");
  CHECK(first_error({{"command", "solve"}, {"formt", "html"}})["hint"] ==
        R"(did you mean "format"?)");
  CHECK(first_error({{"command", "solve"}, {"carry", 1}})["message"] ==
        R"("carry" takes true or false)");
  CHECK(first_error(json::array())["source"] == "<request>");
}

TEST_CASE("a host cancels a long run, and nothing is written") {
  api::MemoryHost host;
  host.files["q.json"] = parabola({{"steps", 100'000'000}, {"loss", "w"}}).dump();
  host.on_progress = [](const api::Progress& done) {
    if (done.steps > 0) throw api::Stopped("cancelled");
  };
  const json stopped =
      respond(host, {{"command", "solve"}, {"input", "q.json"}, {"output", "key.txt"}});
  CHECK(stopped["errors"][0]["message"] == "cancelled");
  CHECK_FALSE(host.files.contains("key.txt"));
}
