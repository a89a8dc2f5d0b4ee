// Mathematics in a question's text: our formula language, or the LaTeX that people type for the
// same things. formula::parse reads for meaning and this reads for looks: brackets stay as typed,
// ∂L/∂w stays a fraction, and w_{t+1} needs no w and no t.
//
//   line    = {sign | compare}             compare = sum [relation sum]
//   sum     = [-] product {(+|-) product}  product = factor {[operator] factor}
//   factor  = atom {_script | ^script | ' | (arguments) | [indices]}
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "catalog/functions.hpp"
#include "formula/characters.hpp"
#include "formula/latex.hpp"
#include "formula/parse.hpp"
#include "formula/symbol.hpp"
#include "problem/markup.hpp"

namespace gradstep::problem {
namespace {

using formula::Expr;
using formula::Kind;

struct MathSpelling {
  std::string_view typed;
  std::string_view meant;
};

// A sign in these tables and below is also found by its LaTeX commands, as ≤ is by \le.
// clang-format off
constexpr MathSpelling text_relations[] = {
    {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="}, {"=", "=="}, {"<", "<"}, {">", ">"},
    {"≤", "<="}, {"≥", ">="}, {"≠", "!="}};

/// These stand between formulas, as plain text.
constexpr MathSpelling text_signs[] = {
    {"←", " ← "}, {"\\rightarrow", " → "}, {"\\to", " → "}, {"→", " → "}, {"->", " → "},
    {"\\Rightarrow", " ⇒ "}, {"\\implies", " ⇒ "}, {"\\approx", " ≈ "}, {"≈", " ≈ "},
    {"\\in", " ∈ "}, {"∈", " ∈ "}, {"\\mid", " | "}, {"×", " × "}, {":=", " := "}, {"≔", " := "},
    {":", ": "}, {",", ", "}, {";", "; "}, {"\\{", "{"}, {"\\}", "}"}, {"\\%", "%"}, {"%", "%"},
    {".", "."}, {"<=", " ≤ "}, {"≤", " ≤ "}, {">=", " ≥ "}, {"≥", " ≥ "}, {"=", " = "},
    {"<", " < "}, {">", " > "}};

constexpr MathSpelling text_symbols[] = {
    {"∞", "∞"}, {"ℓ", "ℓ"}, {"\\mathcal{L}", "ℒ"}, {"ℒ", "ℒ"}, {"\\mathbb{R}", "ℝ"}, {"ℝ", "ℝ"},
    {"\\ast", "*"}, {"\\star", "*"}};

constexpr MathSpelling text_accents[] = {
    {"\\hat", "hat"}, {"\\widehat", "hat"}, {"\\tilde", "tilde"}, {"\\widetilde", "tilde"},
    {"\\bar", "bar"}, {"\\overline", "bar"}};
// clang-format on

constexpr std::string_view text_functions =
    "exp ln log sin cos tan tanh sinh cosh max min arg det sgn sign tr";

class TextMathReader {
 public:
  TextMathReader(const Text& whole, std::size_t start, std::size_t end)
      : whole_(whole), text_(std::string_view(whole.text).substr(0, end)), at_(start) {}

  std::vector<TextRun> line() {
    std::vector<TextRun> runs;
    while (!done()) {
      const bool follows_formula = !runs.empty() && runs.back().math;
      const bool starts_decimal = text_[at_] == '.' && is_digit(whole_.text[at_ + 1]);
      if (const auto sign = starts_decimal ? "" : take_from(text_signs); !sign.empty()) {
        runs.push_back({TextRun::Kind::Plain, std::string(sign)});
      } else if (follows_formula) {
        throw unexpected();
      } else {
        nodes_ = 0;
        runs.push_back({TextRun::Kind::Math, {}, compare()});
      }
    }
    return runs;
  }

 private:
  /// Whether the text goes on with `word`. A command must end there: \le is not the start of \left.
  bool is_at(std::string_view word) const {
    if (!text_.substr(at_).starts_with(word)) return false;
    return word[0] != '\\' || !formula::is_letter(word.back()) ||
           !formula::is_letter(whole_.text[at_ + word.size()]);
  }

  /// The bytes of the command here, if it shows `sign`; otherwise 0.
  std::size_t command_for(std::string_view sign) const {
    if (!is_at("\\") || is_at("\\{") || is_at("\\}")) return 0;
    std::size_t end = at_ + 1;
    while (end < text_.size() && formula::is_letter(text_[end])) ++end;
    const std::string_view name = text_.substr(at_ + 1, std::max<std::size_t>(end - at_ - 1, 1));
    return formula::latex_symbol(name) == sign ? name.size() + 1 : 0;
  }

  /// Skips spacing and sizing, which our writers choose themselves.
  bool done() {
    for (std::size_t skipped = 1; skipped > 0 && at_ < text_.size(); at_ += skipped) {
      const bool is_space = std::string_view(" \n\t~").find(text_[at_]) != std::string_view::npos;
      skipped = is_space ? 1 : is_at("\\ ") ? 2 : command_for(" ") + command_for("");
    }
    return at_ >= text_.size();
  }

  /// The bytes of the first of these words that comes next, or 0.
  std::size_t next_of(std::initializer_list<std::string_view> words) {
    if (done()) return 0;
    for (const std::string_view word : words) {
      if (const std::size_t bytes = is_at(word) ? word.size() : command_for(word)) return bytes;
    }
    return 0;
  }

  bool sees(std::initializer_list<std::string_view> words) { return next_of(words) > 0; }

  bool take(std::initializer_list<std::string_view> words) {
    const std::size_t bytes = next_of(words);
    at_ += bytes;
    return bytes > 0;
  }

  std::string_view take_from(std::span<const MathSpelling> table) {
    for (const MathSpelling& spelling : table) {
      if (take({spelling.typed})) return spelling.meant;
    }
    return {};
  }

  template <class Test>
  std::string take_while(const Test& test) {
    const std::size_t start = at_;
    while (at_ < text_.size() && test(text_[at_])) ++at_;
    return std::string(text_.substr(start, at_ - start));
  }

  Error unexpected(const std::string& hint = {}) {
    if (done()) return Error("this formula ends too soon", part_of(whole_.span, at_, 1), hint);
    const std::size_t start = at_;
    const bool is_command = take({"\\"}) && !take_while(formula::is_letter).empty();
    const std::size_t length =
        is_command ? at_ - start : first_character(text_.substr(start)).bytes;
    return Error(fmt::format(fmt::runtime(is_command ? "the command {} is not known here"
                                                     : "a formula cannot go on with {} here"),
                             text_.substr(start, length)),
                 part_of(whole_.span, start, length),
                 hint.empty() ? "docs/instructors.md lists what text may hold" : hint);
  }

  void expect(std::initializer_list<std::string_view> closing) {
    if (!take(closing)) throw unexpected(fmt::format("a {} is missing", *closing.begin()));
  }

  /// Every node passes here, which keeps the tree low enough for any walk.
  Expr make(Kind kind, std::vector<Expr> args, std::string_view text = {}) {
    if (++nodes_ > formula::max_height)
      throw Error("this formula is too long", part_of(whole_.span, at_, 1), "split it in two");
    return {kind, std::string(text), std::move(args)};
  }

  Expr compare() {
    Expr left = sum();
    const std::string_view relation = take_from(text_relations);
    return relation.empty() ? left : make(Kind::Compare, {left, sum()}, relation);
  }

  bool take_minus() { return !sees({"->"}) && take({"-", "−"}); }

  Expr sum() {
    take({"+"});
    Expr total = product();
    for (;;) {
      if (take({"+"})) {
        total = make(Kind::Add, {total, product()});
      } else if (take_minus()) {
        total = make(Kind::Subtract, {total, product()});
      } else {
        return total;
      }
    }
  }

  bool starts_factor() {
    if (done() || sees({")", "]", "}", "+", "-", "−", "&", "\\\\", "\\end"})) return false;
    if (bars_ > 0 && sees({"|", "‖"})) return false;
    const std::size_t start = at_;
    const bool is_sign = !take_from(text_relations).empty() || !take_from(text_signs).empty();
    at_ = start;
    return !is_sign;
  }

  Expr product() {
    for (Expr left = factor();;) {
      if (take({"⊙", ".*"})) {
        left = make(Kind::Hadamard, {left, factor()});
      } else if (take({"*", "·"}) || (depth_ > 0 && take({"×"}))) {
        left = make(Kind::Multiply, {left, factor()});
      } else if (take({"/"})) {
        left = quotient(left, factor());
      } else if (take({"@"}) || starts_factor()) {
        left = make(Kind::Multiply, {left, factor()}, " ");
      } else {
        return left;
      }
    }
  }

  Expr quotient(const Expr& top, const Expr& bottom) {
    const auto is_differential = [](const Expr& side) {
      return side->kind == Kind::MatMul && side[0]->text == "∂";
    };
    if (is_differential(top) && is_differential(bottom))
      return make(Kind::Partial, {top[1], bottom[1]});
    return make(Kind::Divide, {top, bottom});
  }

  /// The items up to a closing bracket.
  std::vector<Expr> items(std::string_view closing, std::vector<Expr> found = {}) {
    do {
      found.push_back(compare());
    } while (take({",", ";"}));
    expect({closing});
    return found;
  }

  Expr factor() {
    if (++depth_ > formula::max_nesting)
      throw Error("this formula is nested too deeply", part_of(whole_.span, at_, 1));
    Expr base = take_minus() ? make(Kind::Negate, {factor()}) : atom();
    for (Expr longer; (longer = with_ending(base));) base = longer;
    --depth_;
    return base;
  }

  /// `base` with the next script, prime or bracket that belongs to it; empty if there is none.
  Expr with_ending(const Expr& base) {
    const bool is_symbol =
        !placeholder_name(base) && (base->kind == Kind::Name || base->kind == Kind::Word ||
                                    base->kind == Kind::Subscript || base->kind == Kind::Accent);
    if (is_symbol && is_at("[") && take({"["})) return make(Kind::Index, items("]", {base}));
    if (is_symbol && take({"("})) return make(Kind::Applied, items(")", {base}));
    if (take({"'", "′", "^\\prime", "^{\\prime}"})) return make(Kind::Accent, {base}, "prime");
    if (take({"^\\top", "^{\\top}", "^T", "^{T}", "ᵀ"})) return make(Kind::Transpose, {base});
    if (take({"^*", "^{*}"})) return make(Kind::Superscript, {base, formula::word("*")});
    if (take({"_"})) {
      const bool is_group = !sees({"{{"}) && take({"{"});
      return make(Kind::Subscript, is_group ? items("}", {base}) : std::vector{base, script()},
                  ",");
    }
    if (take({"^"})) {
      const Expr above = script();
      return make(
          above->kind == Kind::Bracketed ? Kind::Superscript : Kind::Power,
          {base, above->kind == Kind::List ? make(Kind::Bracketed, above->args, "[") : above});
    }
    return small_digits(base);
  }

  /// w₁ and x²
  Expr small_digits(const Expr& base) {
    for (const auto plain : {formula::from_subscript, formula::from_superscript}) {
      std::string digits;
      while (at_ < text_.size()) {
        const auto [code, bytes] = first_character(text_.substr(at_));
        if (!is_digit(plain(code))) break;
        digits += plain(code);
        at_ += bytes;
      }
      if (digits.empty()) continue;
      return make(plain == formula::from_subscript ? Kind::Subscript : Kind::Power,
                  {base, formula::numeral(digits)});
    }
    return {};
  }

  /// What follows _ or ^: a group, a number or one letter.
  Expr script() {
    if (take_minus()) return make(Kind::Negate, {atom()});
    if (!done() && formula::is_letter(text_[at_])) return formula::name({text_[at_++]});
    return atom();
  }

  /// A command's argument: as in TeX, \frac12 has two.
  Expr argument() {
    return !done() && is_digit(text_[at_]) ? formula::numeral(std::string{text_[at_++]}) : script();
  }

  Expr atom() {
    if (done()) throw unexpected();
    if (is_at("{{") && !is_at("{{{")) {
      const std::size_t start = at_, end = text_.find("}}", at_);
      if (end == std::string_view::npos) throw unexpected("write a value as {{w}}");
      at_ = end + 2;
      return placeholder({std::string(trim(text_.substr(start + 2, end - start - 2))),
                          part_of(whole_.span, start, at_ - start)});
    }
    if (take({"{"})) {
      Expr group = compare();
      expect({"}"});
      return group;
    }
    if (take({"("})) return make(Kind::Bracketed, items(")"), "(");
    if (take({"["})) return make(Kind::List, items("]"));
    if (take({"‖", "||"})) return fenced("norm", {"‖", "||"});
    if (take({"|"})) return fenced("abs", {"|"});
    if (take({"\\dots", "\\ldots", "\\cdots", "...", "…"})) return make(Kind::Ellipsis, {});
    if (is_digit(text_[at_]) || is_at(".")) return number();
    if (formula::is_letter(text_[at_])) return word();
    return command();
  }

  Expr fenced(std::string_view function, std::initializer_list<std::string_view> closing) {
    ++bars_;
    const Expr inside = sum();
    --bars_;
    expect(closing);
    return make(Kind::Call, {inside}, function);
  }

  Expr number() {
    std::string digits = take_while(is_digit);
    const auto goes_on = [&](std::string_view mark) {
      if (!is_at(mark) || !is_digit(whole_.text[at_ + mark.size()])) return false;
      at_ += mark.size();
      (digits += mark) += take_while(is_digit);
      return true;
    };
    goes_on(".");
    if (digits.empty()) throw unexpected();
    if (!goes_on("e-")) goes_on("e");
    return formula::numeral(digits);
  }

  /// A name of the formula language, such as yhat, W1 or learning_rate. Up to three letters that
  /// mean nothing together are a product, as in wx.
  Expr word() {
    const std::size_t start = at_;
    std::string name = take_while(formula::is_letter);
    const bool is_function = catalog::find_function(name) != nullptr;
    if (name.size() <= 3 && !is_function && !lists(text_functions, name) &&
        formula::greek_letter(name).empty()) {
      name.resize(1);
      at_ = start + 1;
    }
    name += take_while(is_digit);
    while (is_at("_")) {
      const std::size_t before = at_++;
      const std::string ending = take_while(formula::is_letter);
      if (ending.size() < 2 || (ending.size() == 2 && is_at("_"))) {
        at_ = before;
        break;
      }
      (name += '_') += ending;
    }
    if (catalog::find_function(name) != nullptr && is_at("(") && take({"("}))
      return make(Kind::Call, items(")"), name);
    return formula::name(name);
  }

  Expr matrix() {
    const std::string ending = "\\end{" + take_while(formula::is_letter) + "}";
    if (!ending.ends_with("matrix}")) throw unexpected("only a matrix can follow \\begin");
    expect({"}"});
    std::vector<Expr> rows;
    do {
      std::vector<Expr> row = {sum()};
      while (take({"&"})) row.push_back(sum());
      rows.push_back(make(Kind::List, std::move(row)));
    } while (take({"\\\\"}) && !sees({ending}));
    expect({ending});
    return make(Kind::List, std::move(rows));
  }

  /// Σ with an index alone has a node of its own; with limits it is a letter that bears scripts.
  Expr summation() {
    const Expr below = take({"_"}) ? script() : Expr();
    if (!below) return make(Kind::Sum, {product()});
    if (!take({"^"})) return make(Kind::Sum, {product(), below});
    const Expr sign = make(Kind::Subscript, {formula::name("Sigma"), below});
    return make(Kind::Superscript, {sign, script()});
  }

  Expr command() {
    if (const auto sign = take_from(text_symbols); !sign.empty())
      return formula::word(std::string(sign));
    if (const auto accent = take_from(text_accents); !accent.empty())
      return make(Kind::Accent, {argument()}, accent);
    if (take({"ŷ"})) return formula::name("yhat");
    if (take({"\\frac", "\\dfrac", "\\tfrac"})) {
      const Expr top = argument();
      return quotient(top, argument());
    }
    if (take({"\\sqrt", "√"})) return make(Kind::Call, {argument()}, "sqrt");
    if (take({"∂"})) return make(Kind::MatMul, {formula::word("∂"), factor()});
    if (take({"∇"})) return sees({"_", "^"}) ? formula::word("∇") : make(Kind::Nabla, {factor()});
    if (take({"∑"})) return summation();
    if (take({"\\begin{"})) return matrix();
    if (take({"\\mathbf", "\\boldsymbol", "\\bm", "\\vec", "\\mathcal", "\\mathit"}))
      return argument();
    if (take({"\\text{", "\\mathrm{", "\\textrm{", "\\operatorname{"})) {
      std::string words = take_while([](char c) { return c != '}' && c != '\\'; });
      expect({"}"});
      return formula::word(std::move(words));
    }
    return letter_or_function();
  }

  Expr letter_or_function() {
    const std::size_t start = at_;
    const auto [code, bytes] = first_character(text_.substr(at_));
    at_ += bytes;
    std::string name(code == '\\' ? take_while(formula::is_letter)
                                  : std::string(formula::greek_name(formula::plain_form(code))));
    if (name.starts_with("var")) name.erase(0, 3);
    if (!formula::greek_letter(name).empty()) return formula::name(name);
    if (name.empty() || !lists(text_functions, name)) {
      at_ = start;
      throw unexpected();
    }
    if (sees({"(", "_", "^"})) return formula::word(name);
    return make(Kind::Applied, {formula::word(name), factor()});
  }

  const Text& whole_;
  std::string_view text_;  ///< Up to the closing dollar.
  std::size_t at_;
  int depth_ = 0;
  int bars_ = 0;  ///< How many | or ‖ are open, so that the next one closes.
  int nodes_ = 0;
};

}  // namespace

std::vector<TextRun> parse_text_math(const Text& whole, std::size_t start, std::size_t end) {
  return TextMathReader(whole, start, end).line();
}

}  // namespace gradstep::problem
