// The requests that only the JSON form has.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "api/json_form.hpp"
#include "catalog/optimizers.hpp"

namespace {

nlohmann::json page_response(const nlohmann::json& request) {
  gradstep::api::MemoryHost host;
  return nlohmann::json::parse(gradstep::api::run_json(request.dump(), host));
}

nlohmann::json page_output(const nlohmann::json& request) {
  return nlohmann::json::parse(page_response(request)["output"].get<std::string>());
}

}  // namespace

TEST_CASE(
    "every optimizer and convention of the catalog can be solved with the settings it lists") {
  const nlohmann::json catalog = page_output({{"command", "catalog"}});
  REQUIRE(catalog["optimizers"].size() > 10);
  for (const nlohmann::json& optimizer : catalog["optimizers"]) {
    const std::string name = optimizer["name"];
    if (gradstep::catalog::find_optimizer(name)->is_online) continue;  // These take no loss.
    for (const nlohmann::json& form : optimizer["forms"]) {
      nlohmann::json chosen = {{"name", optimizer["name"]}};
      if (!form["conventions"].empty()) chosen["convention"] = form["conventions"][0];
      for (const nlohmann::json& setting : form["settings"]) chosen[setting["name"]] = 0.5;
      const nlohmann::json problem = {{"neuron", "identity"},     {"given", {{"x", 2}, {"y", 1}}},
                                      {"parameters", {{"w", 1}}}, {"loss", "squared_error"},
                                      {"optimizer", chosen},      {"steps", 1}};
      CAPTURE(chosen.dump());
      CHECK(page_response(
                {{"command", "solve"}, {"input", "q"}, {"files", {{"q", problem}}}})["errors"] ==
            nlohmann::json::array());
    }
  }
}

TEST_CASE("a formula is typeset, and one that is cut short is null") {
  const nlohmann::json html =
      page_output({{"command", "typeset"}, {"formula", {"a/b", "a/"}}})["html"];
  CHECK(html[0].get<std::string>().find("<mfrac>") != std::string::npos);
  CHECK(html[1].is_null());
}

TEST_CASE("the tutor goes on from its state, and refuses any other") {
  nlohmann::json request = {
      {"command", "tutor"},
      {"problem", "q"},
      {"files", {{"q", R"({"given": {"a": 2}, "equations": ["b = 3a", "c = b^2"]})"}}},
      {"say", "6"}};
  request["state"] = page_output(request)["state"];
  request["say"] = "36";
  CHECK(page_output(request)["closing"].get<std::string>().find("2 of 2") != std::string::npos);
  for (const char* state : {"[9]", "{}", R"([0, ["open"], []])", R"([3, ["open", "", 0, 0]])"}) {
    request["state"] = state;
    CHECK(page_response(request)["status"] == 2);
  }
}
