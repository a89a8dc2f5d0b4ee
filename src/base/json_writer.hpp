// Writes one line of JSON as it goes, with no tree in between, and numbers exactly as given.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "base/json.hpp"

namespace gradstep {

class JsonWriter {
 public:
  /// Appends to `out`, which has each outermost value once that is whole.
  explicit JsonWriter(std::string& out) : out_(out) {}

  /// Begins a member of the open object; its value comes next.
  JsonWriter& key(std::string_view name) {
    string(name);
    put(": ");
    follows_value_ = false;
    return *this;
  }

  /// The same for a literal name, which must need no escapes.
  template <std::size_t Size>
  JsonWriter& key(const char (&name)[Size]) {
    if (std::exchange(follows_value_, false)) put(", ");
    put("\"");
    put({name, Size - 1});
    put("\": ");
    return *this;
  }

  void string(std::string_view text) {
    if (std::ranges::all_of(text, is_plain_in_json))
      return value(
          "\"", [&] { put(text); }, "\"");
    std::string escaped;
    append_json_string(escaped, text);
    raw(escaped);
  }
  /// Text that is JSON already, such as a number with its digits.
  void raw(std::string_view json) {
    value(
        "", [&] { put(json); }, "");
  }
  void number(std::integral auto whole) { raw(std::to_string(whole)); }
  void boolean(bool holds) { raw(holds ? "true" : "false"); }
  void null() { raw("null"); }

  void object(const auto& write_members) { value("{", write_members, "}"); }
  void array(const auto& write_items) { value("[", write_items, "]"); }
  void array(const auto& items, const auto& write_item) {
    array([&] {
      for (const auto& item : items) write_item(item);
    });
  }
  void strings(const auto& texts) {
    array(texts, [this](std::string_view text) { string(text); });
  }

 private:
  /// Inlined, the many short literals are a store each, which appending to a string is not.
  [[gnu::always_inline]] void put(std::string_view text) {
    if (text.size() > pending_.size() - size_) {
      flush();
      out_ += text;
    } else if (!text.empty()) {
      std::memcpy(&pending_[size_], text.data(), text.size());
      size_ += text.size();
    }
  }

  void flush() { out_.append(pending_.data(), std::exchange(size_, 0)); }

  template <std::size_t Size>
  void value(const char (&opening)[Size], const auto& write_inside, const char (&closing)[Size]) {
    if (std::exchange(follows_value_, false)) put(", ");
    put({opening, Size - 1});
    ++depth_;
    write_inside();
    put({closing, Size - 1});
    follows_value_ = true;
    if (--depth_ == 0) flush();
  }

  std::string& out_;
  std::array<char, 1024> pending_;
  std::size_t size_ = 0;
  int depth_ = 0;
  bool follows_value_ = false;
};

}  // namespace gradstep
