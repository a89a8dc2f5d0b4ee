// A question's own text, parsed: paragraphs, lists, emphasis, $mathematics$ and {{placeholders}}.
// It is data for our writers to set, so no markup of the user's ever reaches a document.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formula/expr.hpp"

namespace gradstep::problem {

/// The generated pieces of a question that a text can place, in the order of a generated question.
inline constexpr std::string_view block_names[] = {"model", "data",        "loss",  "given",
                                                   "rule",  "conventions", "figure"};

/// A stretch of a line in one style.
struct TextRun {
  enum class Kind { Plain, Emphasis, Strong, Math };

  Kind kind = Kind::Plain;
  std::string words;
  formula::Expr math;  ///< It may hold placeholders.
};

struct Passage {
  enum class Kind { Paragraph, ListItem, Display, Block };

  Kind kind = Kind::Paragraph;
  Text label;  ///< A list item's "•" or "2.", or one of `block_names`.
  std::vector<TextRun> runs;
};

using Markup = std::vector<Passage>;

/// `text.span` is the content of a JSON string. Throws a located Error.
Markup parse_markup(const Text& text);

/// What stands between dollar signs, as formulas with signs such as ← between them. It is read for
/// its look alone, so it may name anything. Throws a located Error.
std::vector<TextRun> parse_text_math(const Text& whole, std::size_t start, std::size_t end);

/// The node that stands for {{name}} until the value of a version takes its place.
formula::Expr placeholder(const Text& name);
/// The name, if the node is a placeholder.
std::optional<Text> placeholder_name(const formula::Expr& expr);

}  // namespace gradstep::problem
