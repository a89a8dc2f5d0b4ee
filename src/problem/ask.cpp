// An ask is a formula and an optional ending: "in 3", "after", "after every 500".

#include "base/text.hpp"
#include "formula/characters.hpp"
#include "problem/limits.hpp"
#include "problem/load.hpp"

namespace gradstep::problem {
namespace {

/// Takes `word`, in any letter case, if the text starts with it and no letter or digit follows.
bool take_word(std::string_view& text, std::string_view word) {
  if (text.empty() || to_lower(text[0]) != word[0] || to_lower(text.substr(0, word.size())) != word)
    return false;
  const std::string_view rest = text.substr(word.size());
  if (!rest.empty() && trim(rest).data() == rest.data()) return false;
  text = trim(rest);
  return true;
}

/// Whether a word after this text can start an ending. After an operator it is a name.
bool ends_formula(std::string_view before) {
  const std::string_view formula = trim(before);
  if (formula.empty()) return false;
  if (formula.back() == ')' || formula.back() == ']') return true;
  const bool spaced = formula.data() + formula.size() != before.data() + before.size();
  return spaced && std::string_view("+-*/^@([,<>=").find(formula.back()) == std::string_view::npos;
}

/// The comma of W₁,₂ or of LaTeX's thin space.
bool is_inside_name(std::string_view text, std::size_t comma) {
  return text.substr(0, comma).ends_with('\\') ||
         formula::from_subscript(first_character(text.substr(comma + 1)).code) != '\0';
}

/// What follows "in" or "after".
void read_step(std::string_view text, Span span, Ask& ask) {
  if (text.empty()) return;
  const bool every = take_word(text, "every");
  take_word(text, "step");
  const std::int64_t number = every && text.empty() ? 1 : as_whole(text).value_or(-1);
  if (number < (every ? 1 : 0) || number > 2 * max_steps) {
    throw Error("this ending does not name a step", span,
                R"(an ask has one ending, such as "in 3", "after 3", "after" or "after every 10")");
  }
  if (every) {
    ask.every = number;
  } else {
    ask.step = number;
  }
}

}  // namespace

Ask parse_ask(std::string_view text, Span origin) {
  Ask ask{.typed = {std::string(text), part_of(origin, 0, text.size())}};
  std::size_t end = 0;
  for (int depth = 0; end < text.size(); ++end) {
    std::string_view rest = text.substr(end);
    if (rest[0] == '(' || rest[0] == '[' || rest[0] == '{' || rest.starts_with("⟨")) ++depth;
    if (rest[0] == ')' || rest[0] == ']' || rest[0] == '}' || rest.starts_with("⟩")) --depth;
    if (rest[0] == ',' && depth == 0 && !is_inside_name(text, end)) {
      throw Error("an ask is one formula, so a comma cannot stand here", part_of(origin, end, 1),
                  R"(make each an ask of its own, as in ["w", "b"]; a decimal has a point)");
    }
    if (std::string_view other = rest; (take_word(other, "before") || take_word(other, "at")) &&
                                       ends_formula(text.substr(0, end))) {
      throw Error(R"(an ending starts with "in" or "after")", part_of(origin, end, rest.size()),
                  R"("in 3" is during step 3, before its update; "after 0" is the start)");
    }
    const bool during = take_word(rest, "in");
    if (!(during || take_word(rest, "after")) || !ends_formula(text.substr(0, end))) continue;
    ask.ending = during ? Ask::Ending::In : Ask::Ending::After;
    read_step(rest, part_of(origin, end, text.size() - end), ask);
    break;
  }
  ask.formula = formula::parse(text.substr(0, end), part_of(origin, 0, end));
  return ask;
}

}  // namespace gradstep::problem
