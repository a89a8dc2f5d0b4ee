#include "base/json_slips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"

namespace gradstep {
namespace {

bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [text](auto start) { return text.starts_with(start); });
}

class SlipFinder {
 public:
  explicit SlipFinder(const JsonProgress& progress)
      : text_(progress.text),
        last_(progress.last_token),
        open_(progress.open),
        after_key_(progress.after_key) {}

  Error explain() const {
    const std::size_t start = text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    const std::size_t at = skip_blanks(last_.known() ? last_.offset + last_.length : start);
    if (auto error = out_of_place(at)) return *error;
    if (!last_.known()) return bad_value(at);
    if (open_ == nullptr) return after_the_end(at);
    if (after_key_) {
      if (text_[at] == ':') return bad_value(skip_blanks(at + 1));
      return Error("a colon is missing after this key", last_, "write \"key\": value");
    }
    if (open_->items.empty()) return bad_entry(at);
    return text_[at] == ',' ? after_comma(at) : after_value(at);
  }

 private:
  /// Past white space and comments. It stops at a comment that never ends.
  std::size_t skip_blanks(std::size_t at) const {
    while ((at = text_.find_first_not_of(" \t\r\n", at)) != std::string_view::npos) {
      const std::string_view mark = text_.substr(at, 2);
      if (mark == "//") {
        at = text_.find_first_of("\r\n", at);
      } else if (mark == "/*" && text_.find("*/", at + 2) != std::string_view::npos) {
        at = text_.find("*/", at + 2) + 2;
      } else {
        return at;
      }
    }
    return text_.size();
  }

  Span character(std::size_t at) const { return span_at(at, character_size(text_.substr(at))); }

  /// What was typed as one key or value: up to a mark that is outside round brackets.
  std::string_view bare_word(std::size_t at) const {
    std::size_t end = at;
    for (int depth = 0; end < text_.size() && !is_one_of(text_[end], "\r\n\"}"); ++end) {
      if (depth <= 0 && is_one_of(text_[end], ",:]")) break;
      if (text_.substr(end).starts_with("//")) break;
      depth += text_[end] == '(' ? 1 : text_[end] == ')' ? -1 : 0;
    }
    return trim(text_.substr(at, end - at));
  }

  /// What is wrong wherever it stands.
  std::optional<Error> out_of_place(std::size_t at) const {
    const std::string_view rest = text_.substr(at);
    if (rest.empty() && open_ == nullptr) {
      return Error("the file is empty", {}, "`gradstep new` prints a problem to start from");
    }
    if (rest.empty()) {
      return Error(fmt::format("this {} is never closed", text_[open_->span.offset]), open_->span,
                   fmt::format("add the missing {}", closer()));
    }
    if (rest.starts_with("/*")) {
      return Error("this comment is never closed", span_at(at, 2), "end it with */");
    }
    if (rest.starts_with('#')) {
      return Error("a comment starts with //, not with #", character(at));
    }
    if (rest.starts_with('\'')) {
      return Error("JSON needs double quotes, not single quotes", character(at),
                   "change each ' to \"");
    }
    if (starts_with_any(rest, {"“", "”", "„", "‘", "’"})) return curly_quote(at);
    if (starts_with_any(rest,
                        {"\u00A0", "\u2009", "\u200B", "\u202F", "\u3000", byte_order_mark})) {
      return Error("this is a no-break or other special space, which JSON does not allow here",
                   character(at), "replace it with an ordinary space");
    }
    return std::nullopt;
  }

  Error curly_quote(std::size_t at) const {
    return Error("JSON needs straight double quotes, not curly quotes", character(at),
                 "retype each as \" in a plain-text editor");
  }

  char closer() const { return open_->is_array() ? ']' : '}'; }

  Error trailing_comma(std::size_t at) const {
    return Error("a comma follows the last entry", character(at), "remove this comma");
  }

  Error after_the_end(std::size_t at) const {
    if (is_one_of(text_[at], "]}")) {
      return Error(fmt::format("this {} closes nothing", text_[at]), character(at), "remove it");
    }
    if (text_[at] == ',' && skip_blanks(at + 1) == text_.size()) return trailing_comma(at);
    if (text_[at] == ':') {
      return Error("the braces round the whole file are missing", last_,
                   "start with { and end with }");
    }
    return Error("there is more text after the end of the JSON", character(at),
                 text_[at] == '{' ? "put several problems in a .jsonl file, one a line"
                                  : "look for a closing bracket that comes too early");
  }

  Error after_comma(std::size_t comma) const {
    const std::size_t at = skip_blanks(comma + 1);
    if (auto error = out_of_place(at)) return *error;
    if (is_one_of(text_[at], "]}")) return trailing_comma(comma);
    if (text_[at] == ',')
      return Error("there are two commas in a row", character(at), "remove one");
    if (open_->is_object() && is_digit(text_[comma - 1]) && is_digit(text_[comma + 1])) {
      return Error("a number needs a decimal point, not a comma", character(comma),
                   "write 0.5 for a half, and [1, 2] for a list");
    }
    return bad_entry(at);
  }

  Error after_value(std::size_t at) const {
    if (is_one_of(text_[at], "]}")) return wrong_closer(at);
    if (text_[at] == ':' && open_->is_array()) {
      return Error("a key stands inside a list", last_,
                   "close the list before it with ], or use { } for keys and values");
    }
    const std::size_t end = last_.offset + last_.length;
    const bool same_line = text_.substr(end, at - end).find('\n') == std::string_view::npos;
    const bool bare = !is_one_of(text_[end - 1], "\"]}");
    const std::string_view next = bare_word(at);
    const bool new_entry = is_one_of(text_[at], "\"[{;") ||
                           (at > end && as_decimal(next.substr(0, next.find_first_of(" ;"))));
    if (bare && same_line && !new_entry) return bad_value(last_.offset);
    if (text_[end - 1] == '"') {
      const std::size_t curly = text_.substr(0, end).find("”", last_.offset);
      if (curly != std::string_view::npos) return curly_quote(curly);
      if (at == end && !new_entry) {
        return Error("the text ends at this quote, but more follows", character(end - 1),
                     "look for a missing quote before it; a quote inside text is written \\\"");
      }
    }
    return Error("a comma is missing after this entry", last_, "put a comma between entries");
  }

  Error wrong_closer(std::size_t at) const {
    return Error(fmt::format("this {} does not match the {} that is still open", text_[at],
                             text_[open_->span.offset]),
                 character(at), fmt::format("close that with {} first", closer()));
  }

  Error bad_entry(std::size_t at) const {
    if (is_one_of(text_[at], "]}")) return wrong_closer(at);
    if (open_->is_array()) return bad_value(at);
    if (text_[at] == '"') return bad_string(at);
    const std::string_view word = bare_word(at);
    if (word.empty() || is_one_of(text_[at], "[{")) {
      return Error("a key is missing here", character(at), "inside { }, write \"key\": value");
    }
    return Error("a key needs double quotes", span_at(at, word.size()), "write " + in_quotes(word));
  }

  Error bad_value(std::size_t at) const {
    if (auto error = out_of_place(at)) return *error;
    if (text_[at] == '"') return bad_string(at);
    const std::string_view word = bare_word(at);
    if (word.empty()) return Error("a value is missing here", character(at));
    const Span span = span_at(at, word.size());
    if (const auto decimal = as_decimal(word)) return bad_number(word, *decimal, span);
    const std::string lowered = to_lower(word);
    if (lowered == "true" || lowered == "false") {
      return Error(fmt::format("JSON writes {} in lower case", word), span, "write " + lowered);
    }
    if (lowered == "none" || lowered == "null") {
      return Error(fmt::format("{} is not a JSON value", word), span, "leave this entry out");
    }
    if (starts_with_any(word, {"NaN", "Infinity", "-Infinity"})) {
      return Error(fmt::format("{} is not a number that can be worked with", word), span);
    }
    if (word.starts_with('(') && word.find(',') != std::string_view::npos) {
      return Error("a list needs square brackets, not round ones", span, "write [1, 2]");
    }
    if (open_ == nullptr) return Error("this is not JSON", span, "a JSON file starts with {");
    return Error("a formula or a word needs double quotes", span, "write " + in_quotes(word));
  }

  static Error bad_number(std::string_view word, const std::string& decimal, Span span) {
    const std::string_view digits = word.substr(word.starts_with('-') ? 1 : 0);
    const auto slip = [&](const char* cause) { return Error(cause, span, "write " + decimal); };
    if (digits.starts_with('.'))
      return slip("a JSON number needs a digit before its decimal point");
    if (digits.starts_with('+')) return slip("a JSON number has no plus sign");
    if (std::ranges::any_of(word, [](char c) { return (c & 0x80) != 0; })) {
      return slip("a JSON number needs the keyboard's minus sign");
    }
    if (digits.size() > 1 && digits[0] == '0' && is_digit(digits[1])) {
      return slip("a JSON number has no leading zero");
    }
    if (word.find('.') != std::string_view::npos && decimal.find('.') == std::string_view::npos) {
      return slip("a JSON number needs a digit after its decimal point");
    }
    return Error("this number is too large for JSON", span, "put it in quotes: " + in_quotes(word));
  }

  Error bad_string(std::size_t start) const {
    std::size_t at = start + 1;
    for (; at < text_.size() && !is_one_of(text_[at], "\"\r\n"); ++at) {
      if (static_cast<unsigned char>(text_[at]) < ' ') {
        return Error("text in quotes cannot hold a tab or other control character", character(at),
                     "replace it with a space");
      }
      if (text_[at] != '\\' || at + 1 == text_.size()) continue;
      if (!is_one_of(text_[++at], "\"\\/bfnrtu")) return lone_backslash(at - 1);
    }
    if (at < text_.size() && text_[at] == '"') return lone_backslash(text_.find("\\u", start));
    const std::size_t curly = text_.substr(0, at).find("”", start);
    if (curly != std::string_view::npos) return curly_quote(curly);
    return Error("this quote is not closed on its line", character(start), "add the missing \"");
  }

  Error lone_backslash(std::size_t at) const {
    return Error("a backslash in quotes must be doubled", character(at),
                 "write \\\\, or / in a path");
  }

  std::string_view text_;
  Span last_;
  const Json* open_;
  bool after_key_;
};

}  // namespace

Error explain_slip(const JsonProgress& progress) {
  return SlipFinder(progress).explain();
}

}  // namespace gradstep
