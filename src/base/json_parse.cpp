// Builds the tree from nlohmann's SAX events. The events carry no positions, so the parser reads
// through an iterator that counts, and each token is found by looking back from the count.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/json_slips.hpp"
#include "base/text.hpp"

namespace gradstep {
namespace {

struct CountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  std::size_t* count;

  reference operator*() const { return *at; }
  CountingIterator& operator++() {
    ++at;
    ++*count;
    return *this;
  }
  bool operator==(const CountingIterator& other) const = default;
};

void refuse_repeated_keys(const Json& object) {
  std::vector<const Text*> keys;
  keys.reserve(object.items.size());
  for (const Json& member : object.items) keys.push_back(&member.key);
  std::sort(keys.begin(), keys.end(), [](const Text* a, const Text* b) {
    return std::tie(a->text, a->span.offset) < std::tie(b->text, b->span.offset);
  });
  for (std::size_t i = 1; i < keys.size(); ++i) {
    if (keys[i]->text != keys[i - 1]->text) continue;
    throw Error(fmt::format("the key {} appears twice", in_quotes(keys[i]->text)), keys[i]->span,
                "keep one of them");
  }
}

class TreeBuilder {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text) {}

  Json build() {
    const CountingIterator first{text_.data(), &read_}, last{text_.data() + text_.size(), &read_};
    const bool parsed =
        nlohmann::json::sax_parse(first, last, this, nlohmann::json::input_format_t::json,
                                  /*strict=*/true, /*ignore_comments=*/true);
    // The parser takes a zero byte for the end of the text.
    if (parsed && text_[read_ - 1] != '\0') return std::move(root_);
    require_utf8(text_);
    throw explain_slip({text_, last_token_, open_.empty() ? nullptr : open_.back(), after_key_});
  }

  bool null() { return add(Json::Type::Null, {}, last_bytes(4)); }
  bool boolean(bool value) {
    return add(Json::Type::Boolean, value ? "true" : "false", last_bytes(value ? 4 : 5));
  }
  bool number_integer(std::int64_t /*value*/) { return add_number(); }
  bool number_unsigned(std::uint64_t /*value*/) { return add_number(); }
  bool number_float(double /*value*/, const std::string& /*typed*/) { return add_number(); }
  bool string(const std::string& value) { return add(Json::Type::String, value, last_string()); }
  bool start_object(std::size_t /*size*/) { return open(Json::Type::Object); }
  bool start_array(std::size_t /*size*/) { return open(Json::Type::Array); }
  bool end_array() { return close(); }
  bool end_object() {
    refuse_repeated_keys(*open_.back());
    return close();
  }
  bool key(const std::string& name) {
    last_token_ = last_string();
    if (open_.back()->items.size() == max_json_keys) {
      throw Error(fmt::format("an object may have at most {} keys", max_json_keys), last_token_);
    }
    key_ = {name, part_of(last_token_, 1, last_token_.length - 2)};
    after_key_ = true;
    return true;
  }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                          const std::exception& /*error*/) {
    return false;
  }

 private:
  Span last_bytes(std::size_t count) const { return span_at(read_ - count, count); }

  /// Every quote inside a string follows a backslash, and the opening one never does.
  Span last_string() const {
    std::size_t start = text_.rfind('"', read_ - 2);
    while (start > 0 && text_[start - 1] == '\\') start = text_.rfind('"', start - 1);
    return last_bytes(read_ - start);
  }

  /// The parser has read one byte past the number, unless the text ends there. In "05" that byte
  /// is a digit.
  bool add_number() {
    const std::size_t end = is_digit(text_[read_ - 1]) ? read_ : read_ - 1;
    const std::size_t start = text_.find_last_not_of("0123456789.-+eE", end - 1) + 1;
    std::string_view typed = text_.substr(start, end - start);
    const std::string_view digits = typed.substr(typed.starts_with('-') ? 1 : 0);
    if (digits.size() == 2 && digits[0] == '0') typed.remove_suffix(1);
    return add(Json::Type::Number, typed, span_at(start, typed.size()));
  }

  bool add(Json::Type type, std::string_view text, Span span) {
    if (++values_ > max_json_values) {
      throw Error(fmt::format("a JSON text may hold at most {} values", max_json_values), span,
                  "put many samples in a CSV file, and name it under \"dataset\"");
    }
    newest_ = open_.empty() ? &root_ : &open_.back()->items.emplace_back();
    newest_->type = type;
    newest_->text = text;
    newest_->span = last_token_ = span;
    if (after_key_) newest_->key = std::move(key_);
    after_key_ = false;
    return true;
  }

  bool open(Json::Type type) {
    if (open_.size() == max_json_depth) {
      throw Error(fmt::format("brackets may be nested at most {} deep", max_json_depth),
                  last_bytes(1));
    }
    add(type, {}, last_bytes(1));
    open_.push_back(newest_);
    return true;
  }

  bool close() {
    last_token_ = last_bytes(1);
    open_.back()->span = last_bytes(read_ - open_.back()->span.offset);
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::size_t read_ = 0;
  std::size_t values_ = 0;
  Json root_;
  Json* newest_ = nullptr;
  std::vector<Json*> open_;
  Text key_;
  bool after_key_ = false;
  Span last_token_;
};

}  // namespace

Json parse_json(std::string_view text) {
  return TreeBuilder(text).build();
}

}  // namespace gradstep
