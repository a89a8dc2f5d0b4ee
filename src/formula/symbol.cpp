#include "formula/symbol.hpp"

#include <algorithm>

#include "formula/characters.hpp"
#include "formula/parse.hpp"

namespace gradstep::formula {
namespace {

constexpr std::string_view accents[] = {"hat", "tilde", "bar"};

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_one_letter(std::string_view name) {
  return name.size() == 1 || !greek_letter(name).empty();
}

Expr atom(std::string_view text) {
  return {all_digits(text) ? Kind::Number : Kind::Name, std::string(text)};
}

Expr accented(std::string_view accent, Expr base) {
  return {Kind::Accent, std::string(accent), {std::move(base)}};
}

/// `base` with the parts of "_1_2" or "1" below it; empty if a part is missing.
Expr with_subscripts(Expr base, std::string_view rest) {
  if (rest.empty()) return base;
  if (rest[0] == '_') rest.remove_prefix(1);
  std::vector<Expr> parts{std::move(base)};
  for (std::size_t begin = 0; begin <= rest.size();) {
    const std::size_t end = std::min(rest.find('_', begin), rest.size());
    if (end == begin) return {};
    parts.push_back(atom(rest.substr(begin, end - begin)));
    begin = end + 1;
  }
  return {Kind::Subscript, ",", std::move(parts)};
}

/// Reads TeX-like notation. Each function gives an empty Expr for what it cannot read.
class SymbolReader {
 public:
  explicit SymbolReader(std::string_view text) : rest_(text) {}

  Expr whole() {
    const auto is_in_name = [](char c) { return is_alphanumeric(c) || c == '_'; };
    if (!rest_.empty() && is_letter(rest_[0]) && std::ranges::all_of(rest_, is_in_name))
      return look_of_name(rest_);
    const Expr look = symbol();
    return rest_.empty() ? look : Expr();
  }

 private:
  bool accept(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  Expr closed_by(std::string_view closing, const Expr& inner) {
    return accept(closing) ? inner : Expr();
  }

  Expr symbol() {
    Expr look = base();
    while (look) {
      if (accept("'") || accept("′")) {
        look = accented("prime", look);
      } else if (accept("_")) {
        look = subscripted(look);
      } else if (accept("^")) {
        const Expr mark = accept("{") ? closed_by("}", script()) : script_part();
        look = mark ? combine(Kind::Superscript, {look, mark}) : Expr();
      } else {
        break;
      }
    }
    return look;
  }

  Expr base() {
    for (const auto accent : accents) {
      if (!accept("\\" + std::string(accent) + "{")) continue;
      const Expr inner = closed_by("}", symbol());
      return inner ? accented(accent, inner) : inner;
    }
    const std::string spelt = letters();
    return spelt.empty() || is_digit(spelt[0]) ? Expr() : look_of_name(spelt);
  }

  /// A run of letters and digits as a formula spells it. Greek next to Latin ("Δw") is no name.
  std::string letters() {
    const bool command = accept("\\");
    const auto run = rest_.substr(0, rest_.find_first_of("_^'{}()[],+-*\\"));
    rest_.remove_prefix(run.size());
    if (all_digits(run)) return std::string(run);
    if (command) return greek_letter(run).empty() ? "" : std::string(run);
    try {
      std::string spelt = parse_name(run);
      const auto greek = greek_name(plain_form(first_character(run).code));
      const bool joined = !greek.empty() && is_letter(spelt[greek.size()]);
      return joined ? "" : spelt;
    } catch (const Error&) {
      return {};
    }
  }

  Expr subscripted(const Expr& look) {
    std::vector<Expr> parts{look};
    const bool braced = accept("{");
    do {
      parts.push_back(braced ? script() : script_part());
      if (!parts.back()) return {};
    } while (braced && accept(","));
    if (braced && !accept("}")) return {};
    return {Kind::Subscript, ",", std::move(parts)};
  }

  /// "t", "t+1" or "l-1".
  Expr script() {
    Expr left = script_part();
    while (left && (rest_.starts_with('+') || rest_.starts_with('-'))) {
      const Kind kind = rest_[0] == '+' ? Kind::Add : Kind::Subtract;
      rest_.remove_prefix(1);
      const Expr right = script_part();
      left = right ? combine(kind, {left, right}) : right;
    }
    return left;
  }

  Expr script_part() {
    if (accept("*")) return word("*");
    const bool round = accept("(");
    if (round || accept("[")) {
      const Expr inner = closed_by(round ? ")" : "]", script());
      return inner ? Expr(Kind::Bracketed, round ? "(" : "[", {inner}) : inner;
    }
    const std::string spelt = letters();
    return spelt.empty() ? Expr() : atom(spelt);
  }

  std::string_view rest_;
};

}  // namespace

Expr look_of_name(std::string_view name) {
  const auto stem = name.substr(0, name.find_first_of("_0123456789"));
  if (stem.empty()) return atom(name);
  auto rest = name.substr(stem.size());
  Expr base;
  for (const auto accent : accents) {
    const auto after = rest.substr(std::min(rest.size(), accent.size() + 1));
    if (stem.ends_with(accent) && is_one_letter(stem.substr(0, stem.size() - accent.size()))) {
      base = accented(accent, atom(stem.substr(0, stem.size() - accent.size())));
    } else if (is_one_letter(stem) && rest.starts_with('_') && rest.substr(1).starts_with(accent) &&
               (after.empty() || !is_letter(after[0]))) {
      base = accented(accent, atom(stem));
      rest = after;
    }
  }
  // Courses write the weights Wxh and Uf, and the bias bf, with their letters below.
  const bool is_weight =
      std::string_view("WUV").find(stem[0]) != std::string_view::npos && stem.size() <= 3;
  if (!base && rest.empty() && stem.size() > 1 &&
      (is_weight || (stem[0] == 'b' && stem.size() == 2)) &&
      std::ranges::all_of(stem.substr(1), [](char c) { return c >= 'a' && c <= 'z'; })) {
    return with_subscripts(atom(stem.substr(0, 1)), stem.substr(1));
  }
  if (!base) {
    // Words such as learning_rate and w_before_step stay whole, while net_h1 has a subscript.
    if (rest.size() > (is_one_letter(stem) ? 8 : 3)) return atom(name);
    base = atom(stem);
  }
  const Expr look = with_subscripts(std::move(base), rest);
  return look ? look : atom(name);
}

Expr look_of_symbol(std::string_view symbol) {
  constexpr std::size_t longest_notation = 60;
  const Expr look = symbol.size() <= longest_notation ? SymbolReader(symbol).whole() : Expr();
  return look ? look : word(std::string(symbol));
}

bool same_spelling(std::string_view a, std::string_view b) {
  // An underscore between digits stays, since w1_2 is not w12.
  const auto letters = [](std::string_view name) {
    std::string kept;
    for (std::size_t i = 0; i < name.size(); ++i) {
      if (name[i] != '_' || (i > 0 && is_digit(name[i - 1]))) kept += name[i];
    }
    return kept;
  };
  return letters(a) == letters(b);
}

Expr as_entry(const Expr& name) {
  const std::string& text = name->text;
  const std::size_t line = text.rfind('_');
  if (line == std::string::npos || line == 0 || line + 1 == text.size() || line + 3 < text.size())
    return {};
  const std::string below = text.substr(line + 1);
  std::vector<Expr> args = {Expr(Kind::Name, text.substr(0, line), {}, name->span)};
  for (const char index : below) {
    args.emplace_back(is_digit(index) ? Kind::Number : Kind::Name, std::string(1, index),
                      std::vector<Expr>{}, name->span);
  }
  return {Kind::Index, {}, std::move(args), name->span};
}

std::string_view written_name(std::string_view function) {
  static constexpr std::pair<std::string_view, std::string_view> names[] = {
      {"relu", "ReLU"},
      {"leaky_relu", "LeakyReLU"},
      {"gelu", "GELU"},
      {"silu", "SiLU"},
      {"elu", "ELU"}};
  for (const auto& [spelt, written] : names) {
    if (function == spelt) return written;
  }
  return function;
}

}  // namespace gradstep::formula
