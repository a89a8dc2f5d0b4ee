#include "base/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace gradstep {
namespace {

void append_json(std::string& out, const Json& json) {
  if (json.is_string()) {
    append_json_string(out, json.text);
  } else if (json.is_array() || json.is_object()) {
    out += json.is_array() ? '[' : '{';
    for (const Json& item : json.items) {
      if (&item != json.items.data()) out += ", ";
      if (json.is_object()) {
        append_json_string(out, item.key.text);
        out += ": ";
      }
      append_json(out, item);
    }
    out += json.is_array() ? ']' : '}';
  } else {
    out += json.type == Json::Type::Null ? "null" : json.text;
  }
}

bool is_plain(char c) {
  return c >= ' ' && c <= '~' && c != '"' && c != '\\';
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
  append_json(out, json);
  return out;
}

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const std::string_view plain(text.begin(), std::ranges::find_if_not(text, is_plain));
    out += plain;
    text.remove_prefix(plain.size());
    if (!text.empty()) text.remove_prefix(append_special(out, text));
  }
  out += '"';
}

}  // namespace gradstep
