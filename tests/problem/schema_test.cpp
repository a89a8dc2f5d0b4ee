#include "problem/schema.hpp"

#include <algorithm>

#include "problem/keys.hpp"
#include "problem/loading.hpp"
#include "support/examples.hpp"

using namespace gradstep;
using namespace gradstep::problem;

namespace {

bool has_type(const Json& json, const Json& type) {
  if (type.is_array()) {
    return std::ranges::any_of(type.items, [&](const Json& each) { return has_type(json, each); });
  }
  const char* names[] = {"null", "boolean", "number", "string", "array", "object"};
  return type.text == names[static_cast<int>(json.type)] ||
         (type.text == "integer" && json.is_number());
}

/// Validates against the keywords that give a file its form. An unknown reference fails.
bool conforms(const Json& json, const Json& schema, const Json& types) {
  if (!schema.is_object()) return schema.text == "true";
  if (const Json* reference = schema.find("$ref")) {
    const Json* type = types.find(reference->text.substr(reference->text.rfind('/') + 1));
    return type != nullptr && conforms(json, *type, types);
  }
  if (const Json* choices = schema.find("anyOf")) {
    return std::ranges::any_of(choices->items,
                               [&](const Json& each) { return conforms(json, each, types); });
  }
  if (const Json* type = schema.find("type"); type && !has_type(json, *type)) return false;
  return std::ranges::all_of(json.items, [&](const Json& item) {
    const Json* properties = schema.find("properties");
    const Json* inner = properties != nullptr ? properties->find(item.key.text) : nullptr;
    if (inner == nullptr) inner = schema.find(json.is_array() ? "items" : "additionalProperties");
    return inner == nullptr || conforms(item, *inner, types);
  });
}

bool conforms(const std::string& text) {
  static const Json schema = parse_json(json_schema());
  return conforms(parse_json(text), schema, *schema.find("definitions"));
}

}  // namespace

TEST_CASE("every example loads and conforms to the schema") {
  int examples = 0;
  for (const api::Example& example : api::examples()) {
    const Source source{example.name, std::string(example.text)};
    CAPTURE(source.name);
    CHECK(testing::failure_of(source, [&] { load(source, testing::example_folder()); }) ==
          "no error");
    CHECK(conforms(source.text));
    ++examples;
  }
  CHECK(examples > 0);
}

TEST_CASE("the loader reads each key of the schema, and both refuse a wrong type or key") {
  std::vector<std::string> texts{R"({"step": 1})", R"({"round": {"digits": 1}})"};
  const auto add = [&texts](const std::string& opening, Keys keys, const std::string& closing) {
    for (const Key& key : keys) {
      if (key.name == "vary" || key.name == "require" || key.name == "$schema") continue;
      texts.push_back(fmt::format(R"({}"{}": [null]{})", opening, key.name, closing));
    }
  };
  add("{", problem_keys, "}");
  add(R"({"kinks": {)", kinks_keys, "}}");
  add(R"({"optimizer": {"name": "gd", )", setting_keys(), "}}");
  add(R"({"round": {)", round_keys.first(2), "}}");
  for (const std::string& text : texts) {
    CAPTURE(text);
    CHECK(refusal(text) != "no error");
    CHECK_FALSE(conforms(text));
  }
}
