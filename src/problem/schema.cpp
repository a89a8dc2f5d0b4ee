#include "problem/schema.hpp"

#include "base/json.hpp"
#include "problem/keys.hpp"
#include "problem/layer_spec.hpp"

namespace gradstep::problem {
namespace {

/// The types that are not objects with a table of keys. A number or a flag may be in quotes.
constexpr std::string_view plain_types = R"({
  "text": {"type": "string"},
  "texts": {"type": ["string", "array"], "items": {"type": "string"}},
  "flag": {"enum": [true, false, "true", "false"]},
  "whole": {"type": ["integer", "string"], "minimum": 0},
  "sizes": {"type": ["integer", "string", "array"], "items": {"$ref": "#/definitions/whole"}},
  "rows": {"$ref": "#/definitions/sizes"},
  "choices": {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/value"}},
  "vary": {"type": "object", "additionalProperties": {"anyOf": [{"$ref": "#/definitions/choices"},
                                                                {"$ref": "#/definitions/range"}]}},
  "formula": {"type": ["number", "string"]},
  "formulas": {"type": "object", "additionalProperties": {"$ref": "#/definitions/formula"}},
  "project": {"anyOf": [{"$ref": "#/definitions/formula"}, {"$ref": "#/definitions/formulas"}]},
  "value": {"type": ["number", "string", "array"], "minItems": 1,
            "items": {"$ref": "#/definitions/value"}},
  "values": {"type": "object", "additionalProperties": {"$ref": "#/definitions/value"}},
  "parameters": {"anyOf": [{"$ref": "#/definitions/values"},
                           {"type": "array", "items": {"type": "string"}}]},
  "per_parameter": {"anyOf": [{"$ref": "#/definitions/value"}, {"$ref": "#/definitions/values"}]},
  "samples": {"anyOf": [{"$ref": "#/definitions/parameters"},
                        {"type": "array", "items": {"$ref": "#/definitions/values"}}]},
  "gradients": {"$ref": "#/definitions/samples"},
  "classes": {"type": "array", "minItems": 2, "items": {"type": ["number", "string"]}},
  "parts": {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/part"}},
  "changes": {"type": "object"},
  "credits": {"$ref": "#/definitions/project"},
  "problems": {"type": "array", "minItems": 1,
               "items": {"anyOf": [{"type": "string"}, {"$ref": "#"}]}},
  "equation": {"anyOf": [{"type": "string"}, {"$ref": "#/definitions/repeat"}]},
  "equations": {"anyOf": [{"$ref": "#/definitions/equation"},
                          {"type": "array", "items": {"$ref": "#/definitions/equation"}}]},
  "layers": {"type": "array", "items": {"anyOf": [{"$ref": "#/definitions/layer_word"},
                                                  {"$ref": "#/definitions/layer"}]}}
})";

Json text(std::string_view content) {
  return {Json::Type::String, std::string(content)};
}

template <class Range>
Json texts(const Range& contents) {
  Json list{Json::Type::Array};
  for (const std::string_view content : contents) list.items.push_back(text(content));
  return list;
}

Json reference(std::string_view type) {
  Json schema{Json::Type::Object};
  schema.set("$ref", text("#/definitions/" + std::string(type)));
  return schema;
}

/// An object with these keys, and with others only if they have a type.
Json object_of(std::initializer_list<Keys> tables, std::string_view other_type = {},
               std::initializer_list<std::string_view> required = {}) {
  Json schema = parse_json(R"({"type": "object", "additionalProperties": false})");
  if (!other_type.empty()) schema.set("additionalProperties", reference(other_type));
  if (required.size() > 0) schema.set("required", texts(required));
  Json& properties = schema.set("properties", {Json::Type::Object});
  for (const Keys keys : tables) {
    for (const Key& key : keys) {
      properties.set(key.name, reference(key.type)).set("description", text(key.description));
    }
  }
  return schema;
}

/// The words are offered, not enforced, since the loader takes them in any letter case.
template <class Range>
Json offering(const Range& words, Json schema = parse_json(R"({"type": "string"})")) {
  schema.set("examples", texts(words));
  return schema;
}

Json definitions() {
  Json types = parse_json(plain_types);
  types.set("layout", offering(layout_words));
  types.set("reduction", offering(reduction_words));
  types.set("delta", offering(delta_words));
  types.set("convention", offering(convention_words));
  types.set("ties", offering(ties_words));
  types.set("missing", offering(missing_words));
  types.set("padding", offering(padding_words, *types.find("sizes")));
  types.set("layer_word", offering(layer_words()));
  types.set("layer", object_of({layer_kind_keys, layer_option_keys}));
  types.set("architecture", object_of({architecture_keys}, {}, {"input", "layers"}));
  types.set("repeat", object_of({repeat_keys}, {}, {"repeat", "to", "equations"}));
  types.set("dataset", object_of({dataset_keys}, {}, {"csv", "x"}));
  types.set("part", object_of({part_keys}));
  types.set("paper", offering(paper_words));
  types.set("kinks", object_of({kinks_keys}));
  types.set("round", object_of({round_keys}));
  types.set("range", object_of({range_keys}, {}, {"from", "to"}));
  types.set("state", object_of({state_keys()}, "per_parameter"));
  types.set("optimizer", object_of({optimizer_keys, setting_keys()}, "value"))
      .set("type", parse_json(R"(["object", "string"])"));
  return types;
}

/// Objects down to `levels` deep get one member a line.
std::string write_lines(const Json& json, int levels, const std::string& indent = "\n") {
  if (levels == 0 || !json.is_object()) return write_json(json);
  std::string out = "{";
  for (const Json& member : json.items) {
    out += (out.size() > 1 ? "," : "") + indent + "  ";
    append_json_string(out, member.key.text);
    out += ": " + write_lines(member, levels - 1, indent + "  ");
  }
  return out + indent + "}";
}

}  // namespace

std::string json_schema() {
  Json schema = parse_json(
      R"({"$schema": "http://json-schema.org/draft-07/schema#", "title": "A gradstep problem or exam"})");
  for (const Json& member : object_of({problem_keys, exam_keys}).items)
    schema.items.push_back(member);
  schema.set("definitions", definitions());
  return write_lines(schema, 2) + "\n";
}

}  // namespace gradstep::problem
