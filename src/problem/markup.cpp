#include "problem/markup.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formula/characters.hpp"

namespace gradstep::problem {
namespace {

/// Reads a text line by line. A blank line ends a passage, and other lines run on.
class MarkupReader {
 public:
  explicit MarkupReader(const Text& text) : whole_(text), text_(text.text) {}

  Markup read() {
    while (at_ < text_.size()) {
      if (at_ == 0 || text_[at_ - 1] == '\n') start_line();
      if (at_ < text_.size()) read_next();
    }
    end_passage();
    return std::move(markup_);
  }

 private:
  bool is_at(std::string_view start) const { return text_.substr(at_).starts_with(start); }

  Error error_here(const std::string& message, std::size_t length, const std::string& hint) const {
    return Error(message, part_of(whole_.span, at_, length), hint);
  }

  /// Takes the indent, and the mark of a list item.
  void start_line() {
    at_ = std::min(text_.find_first_not_of(" \t\r", at_), text_.size());
    if (is_at("\n")) return end_passage();
    const std::size_t digits =
        std::min(text_.find_first_not_of("0123456789", at_), text_.size()) - at_;
    const bool is_numbered = digits > 0 && digits < 3 && text_.substr(at_ + digits, 2) == ". ";
    if (!is_numbered && !is_at("- ") && !is_at("* ")) return;
    end_passage();
    open_ = {Passage::Kind::ListItem,
             {is_numbered ? std::string(text_.substr(at_, digits + 1)) : "•"}};
    at_ += digits + 2;
  }

  void read_next() {
    if (is_at("\\$") || is_at("\\*") || is_at("\\{")) {
      add_character(text_[at_ + 1]);
      at_ += 2;
    } else if (is_at("$$") || is_at("\\[")) {
      end_passage();
      open_.kind = Passage::Kind::Display;
      read_math(2, is_at("$$") ? "$$" : "\\]");
      end_passage();
    } else if (is_at("$")) {
      read_math(1, "$");
    } else if (is_at("\\(")) {
      read_math(2, "\\)");
    } else if (is_at("{{")) {
      read_placeholder();
    } else if (is_at("\\") && formula::is_letter(whole_.text[at_ + 1])) {
      throw error_here("a LaTeX command can stand only between dollar signs", 2,
                       "write mathematics as $\\eta$, and emphasis as *words* or **words**");
    } else if (!toggle_style("**", TextRun::Kind::Strong) &&
               !toggle_style("*", TextRun::Kind::Emphasis)) {
      add_character(text_[at_++]);
    }
  }

  /// A star opens emphasis only before a word that a later star closes, so 2 * 3 keeps its star.
  bool toggle_style(std::string_view mark, TextRun::Kind style) {
    if (!is_at(mark)) return false;
    const std::size_t after = at_ + mark.size();
    const bool opens = style_ == TextRun::Kind::Plain && whole_.text[after] != ' ' &&
                       (at_ == 0 || !formula::is_alphanumeric(text_[at_ - 1])) &&
                       text_.find(mark, after) < text_.find("\n\n", after);
    if (!opens && style_ != style) return false;
    style_ = opens ? style : TextRun::Kind::Plain;
    at_ = after;
    return true;
  }

  void add_character(char c) {
    const bool is_space = c == ' ' || c == '\n' || c == '\t' || c == '\r';
    std::vector<TextRun>& runs = open_.runs;
    if (is_space && (runs.empty() || runs.back().words.ends_with(' '))) return;
    if (runs.empty() || runs.back().kind != style_) runs.push_back({style_});
    runs.back().words += is_space ? ' ' : c;
  }

  void read_math(std::size_t opening, std::string_view closing) {
    const std::size_t end = text_.find(closing, at_ + opening);
    if (end == std::string_view::npos)
      throw error_here("this mathematics is never closed", opening, R"(a plain dollar is \\$)");
    std::ranges::move(parse_text_math(whole_, at_ + opening, end), std::back_inserter(open_.runs));
    at_ = end + closing.size();
  }

  void read_placeholder() {
    const std::size_t end = text_.find("}}", at_);
    if (end == std::string_view::npos)
      throw error_here("this {{ is never closed", 2, "write a value as {{w}}");
    const Text name{std::string(trim(text_.substr(at_ + 2, end - at_ - 2))),
                    part_of(whole_.span, at_, end + 2 - at_)};
    at_ = end + 2;
    if (std::ranges::count(block_names, name.text) == 0) {
      open_.runs.push_back({TextRun::Kind::Math, {}, placeholder(name)});
      return;
    }
    end_passage();
    markup_.push_back({Passage::Kind::Block, name});
    // A block ends its own sentence.
    if (is_at(".")) ++at_;
  }

  void end_passage() {
    if (!open_.runs.empty()) {
      if (std::string& last = open_.runs.back().words; last.ends_with(' ')) last.pop_back();
      markup_.push_back(std::move(open_));
    }
    open_ = {};
    style_ = TextRun::Kind::Plain;
  }

  const Text& whole_;
  std::string_view text_;
  std::size_t at_ = 0;
  Markup markup_;
  Passage open_;
  TextRun::Kind style_ = TextRun::Kind::Plain;
};

}  // namespace

Markup parse_markup(const Text& text) {
  return MarkupReader(text).read();
}

formula::Expr placeholder(const Text& name) {
  return {formula::Kind::Name, "{{" + name.text, {}, name.span};
}

std::optional<Text> placeholder_name(const formula::Expr& expr) {
  if (expr->kind != formula::Kind::Name || !expr->text.starts_with("{{")) return std::nullopt;
  return Text{expr->text.substr(2), expr->span};
}

}  // namespace gradstep::problem
