// A JSON tree that remembers where each value stands and how each number was typed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gradstep {

inline constexpr std::size_t max_json_depth = 64;
inline constexpr std::size_t max_json_values = 2'000'000;
inline constexpr std::size_t max_json_keys = 10'000;  ///< In one object.

struct Json {
  enum class Type : std::uint8_t { Null, Boolean, Number, String, Array, Object };

  Type type = Type::Null;
  std::string text;         ///< A string's content, a number as typed, "true" or "false".
  Span span;                ///< With its quotes or brackets.
  std::vector<Json> items;  ///< An array's entries or an object's members, in the file's order.
  Text key;                 ///< Of an object's member. Its span leaves out the quotes.

  bool is_number() const { return type == Type::Number; }
  bool is_string() const { return type == Type::String; }
  bool is_array() const { return type == Type::Array; }
  bool is_object() const { return type == Type::Object; }

  /// The span without a string's quotes.
  Span content_span() const { return is_string() ? part_of(span, 1, span.length - 2) : span; }

  /// The member with this key, or null, also where this is not an object.
  const Json* find(std::string_view name) const;
  Json* find(std::string_view name);
  /// Replaces an object's member in its place, or adds it at the end.
  Json& set(std::string_view name, Json value);
  void erase(std::string_view name);
};

/// Takes comments and a byte-order mark. Throws an Error that names the slip in the syntax.
Json parse_json(std::string_view text);

/// One line of JSON, with numbers as they were typed.
std::string write_json(const Json& json);

/// Whether a JSON string holds the character as it is.
inline constexpr auto is_plain_in_json = [](char c) {
  return is_printable(c) && c != '"' && c != '\\';
};

/// Appends `text` as a JSON string, quotes included. Broken UTF-8 becomes U+FFFD.
void append_json_string(std::string& out, std::string_view text);

}  // namespace gradstep
