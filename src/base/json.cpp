#include "base/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/json_writer.hpp"
#include "base/text.hpp"

namespace gradstep {
namespace {

void write_tree(JsonWriter& out, const Json& json) {
  switch (json.type) {
    case Json::Type::Null: return out.null();
    case Json::Type::String: return out.string(json.text);
    case Json::Type::Array:
      return out.array(json.items, [&](const Json& item) { write_tree(out, item); });
    case Json::Type::Object:
      return out.object([&] {
        for (const Json& member : json.items) write_tree(out.key(member.key.text), member);
      });
    default: return out.raw(json.text);
  }
}

/// Appends the first character, which is not plain ASCII, and returns its size.
std::size_t append_special(std::string& out, std::string_view text) {
  const std::size_t size = character_size(text);
  // The C1 controls, U+0080 to U+009F, can steer a terminal too.
  const bool control = size == 1 || (size == 2 && text < "\xC2\xA0");
  if (text[0] == '"' || text[0] == '\\') {
    out.append(1, '\\').append(1, text[0]);
  } else if (text[0] == '\n') {
    out += "\\n";
  } else if (control) {
    out += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[size - 1]));
  } else {
    out += size == 0 ? "\uFFFD" : text.substr(0, size);
  }
  return std::max<std::size_t>(size, 1);
}

}  // namespace

const Json* Json::find(std::string_view name) const {
  if (!is_object()) return nullptr;
  for (const Json& item : items) {
    if (item.key.text == name) return &item;
  }
  return nullptr;
}

Json* Json::find(std::string_view name) {
  return const_cast<Json*>(std::as_const(*this).find(name));
}

Json& Json::set(std::string_view name, Json value) {
  Json* member = find(name);
  value.key = member != nullptr ? member->key : Text{std::string(name)};
  return member != nullptr ? *member = std::move(value) : items.emplace_back(std::move(value));
}

void Json::erase(std::string_view name) {
  std::erase_if(items, [name](const Json& item) { return item.key.text == name; });
}

std::string write_json(const Json& json) {
  std::string out;
  JsonWriter writer(out);
  write_tree(writer, json);
  return out;
}

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const std::string_view plain(text.begin(), std::ranges::find_if_not(text, is_plain_in_json));
    out += plain;
    text.remove_prefix(plain.size());
    if (!text.empty()) text.remove_prefix(append_special(out, text));
  }
  out += '"';
}

}  // namespace gradstep
