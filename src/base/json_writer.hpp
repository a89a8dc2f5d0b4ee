// Writes one line of JSON as it goes, with no tree in between, and numbers exactly as given.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <utility>

#include "base/json.hpp"

namespace gradstep {

class JsonWriter {
 public:
  /// Appends to `out`.
  explicit JsonWriter(std::string& out) : out_(out) {}

  /// Begins a member of the open object; its value comes next.
  JsonWriter& key(std::string_view name) {
    string(name);
    out_ += ": ";
    follows_value_ = false;
    return *this;
  }

  /// The same for a literal name, which must need no escapes.
  template <std::size_t Size>
  JsonWriter& key(const char (&name)[Size]) {
    (next() += '"').append(name, Size - 1).append("\": ", 3);
    follows_value_ = false;
    return *this;
  }

  void string(std::string_view text) { append_json_string(next(), text); }
  /// Text that is JSON already, such as a number with its digits.
  void raw(std::string_view json) { next() += json; }
  void number(std::integral auto whole) { raw(std::to_string(whole)); }
  void boolean(bool value) { raw(value ? "true" : "false"); }
  void null() { raw("null"); }

  void object(const auto& write_members) { enclose('{', write_members, '}'); }
  void array(const auto& write_items) { enclose('[', write_items, ']'); }
  void array(const auto& items, const auto& write_item) {
    array([&] {
      for (const auto& item : items) write_item(item);
    });
  }
  void strings(const auto& texts) {
    array(texts, [this](std::string_view text) { string(text); });
  }

 private:
  std::string& next() { return std::exchange(follows_value_, true) ? out_.append(", ", 2) : out_; }

  void enclose(char opening, const auto& write_inside, char closing) {
    next() += opening;
    follows_value_ = false;
    write_inside();
    out_ += closing;
    follows_value_ = true;
  }

  std::string& out_;
  bool follows_value_ = false;
};

}  // namespace gradstep
