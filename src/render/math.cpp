// The one walk of the formula tree that every notation shares.
#include "render/math.hpp"

#include <algorithm>
#include <utility>

#include "formula/symbol.hpp"
#include "render/columns.hpp"
#include "render/letters.hpp"
#include "render/matrix.hpp"
#include "render/symbol.hpp"
#include "render/textbook.hpp"

namespace gradstep::render {
namespace {

using formula::Binding;
using formula::Expr;
using formula::Kind;

class Walk {
 public:
  Walk(Math& math, Notation notation, std::size_t room)
      : math_(math),
        out_(math.text),
        notation_(notation),
        linear_(is_linear(notation)),
        room_(room),
        book_(notation, room) {}

  void whole(const Expr& expr) {
    draw(expr);
    column();
  }

 private:
  void draw(const Expr& expr) {
    switch (expr->kind) {
      case Kind::Number: return number(expr);
      case Kind::Word: count(expr->text); return append_word(out_, expr->text, notation_);
      case Kind::Ellipsis: return put(spelling::dots);
      case Kind::Name:
      case Kind::Subscript:
      case Kind::Superscript:
      case Kind::Accent: return symbol(Symbol(expr, in_look_));
      case Kind::Negate:
        // A substituted 0 takes no sign: e⁰.
        if (expr[0]->kind != Kind::Number || expr[0]->text != "0") put(spelling::negative);
        return right(Kind::Negate, expr[0]);
      case Kind::Power: return raised(expr[0], [&] { draw(expr[1]); });
      case Kind::Transpose: return transposed(expr[0]);
      case Kind::Compare: return comparison(expr);
      case Kind::Call: return call(expr);
      case Kind::Keyword: return option(expr);
      case Kind::Index:
        if (book_.is_lowered(expr)) return draw(formula::combine(Kind::Subscript, expr->args));
        left(Kind::Power, expr[0]);
        return items(spelling::square, expr, 1, spelling::tight_comma);
      case Kind::List: return list(expr);
      case Kind::Bracketed:
        return items(expr->text == "[" ? spelling::square : spelling::round, expr, 0,
                     spelling::comma);
      case Kind::Applied: draw(expr[0]); return items(spelling::round, expr, 1, spelling::comma);
      case Kind::Partial:
        return quotient(
            expr, [&] { differential(expr[0]); }, [&] { differential(expr[1]); });
      case Kind::Nabla: put(spelling::nabla); return left(Kind::Power, expr[0]);
      case Kind::Sum: return sum(expr);
      default:
        if (!book_.is_stacked(expr)) return infix(expr->kind, expr);
        return quotient(
            expr, [&] { draw(expr[0]); }, [&] { draw(expr[1]); });
    }
  }

  /// The width so far. Linear text is measured; the other notations keep an estimate as they go.
  std::size_t column() {
    if (linear_) math_.width += display_width(std::string_view(out_).substr(measured_));
    measured_ = out_.size();
    return math_.width;
  }

  void count(std::string_view text) {
    if (!linear_) math_.width += display_width(text);
  }

  void allow_break(int rank) {
    if (unbreakable_ == 0) math_.breaks.push_back({out_.size(), column(), rank});
  }

  void put(const Spelling& sign) {
    count(sign.unicode);
    out_ += sign.in(notation_);
  }

  /// Draws a spelling that a line cannot break in.
  template <class... Operands>
  void solid(const Spelling& form, Operands&&... operands) {
    ++unbreakable_;
    spell(out_, form.in(notation_), operands...);
    --unbreakable_;
  }

  template <class Inside>
  void enclose(const Spelling& brackets, const Expr& content, Inside inside) {
    count("()");
    if (book_.needs_tall_brackets(content)) {
      return solid(&brackets == &spelling::square ? spelling::tall_square : spelling::tall_round,
                   inside);
    }
    depth_ += 2;
    spell(out_, brackets.in(notation_), inside);
    depth_ -= 2;
  }

  void bracket_if(bool needed, const Expr& expr) {
    if (!needed) return draw(expr);
    enclose(spelling::round, expr, [&] { draw(expr); });
  }

  void left(Kind kind, const Expr& expr) { bracket_if(book_.brackets_left(kind, expr), expr); }

  /// A product that starts with a minus brackets only its first factor: a + (−2) × 3.
  void right(Kind kind, const Expr& expr) {
    const bool is_term = kind == Kind::Add || kind == Kind::Subtract;
    if (is_term && expr->kind == Kind::Multiply && formula::starts_with_minus(expr) &&
        &book_.sign_before(expr, 1) == &spelling::times) {
      right(kind, expr[0]);
      return later_operands(Kind::Multiply, expr);
    }
    bracket_if(book_.brackets_right(kind, expr), expr);
  }

  /// A call's option in words: "stride 2", "per column", "masked by M".
  void option(const Expr& keyword) {
    const bool is_typed = notation_ == Notation::Ascii;
    if (is_typed || !formula::greek_letter(keyword->text).empty()) {
      name(keyword->text);
      put(is_typed ? spelling::keyword : spelling::equal);
    } else {
      std::string words = keyword->text == "mask" ? "masked by" : keyword->text;
      std::ranges::replace(words, '_', ' ');
      draw(formula::word(std::move(words)));
      put(spelling::space);
    }
    draw(keyword[0]);
  }

  void items(const Spelling& brackets, const Expr& expr, std::size_t first, const Spelling& comma) {
    enclose(brackets, expr, [&] {
      for (std::size_t i = first; i < expr->args.size(); ++i) {
        if (notation_ != Notation::Ascii && is_idle_option(expr, expr[i])) continue;
        if (i > first) {
          put(comma);
          if (expr->kind != Kind::Index) allow_break(depth_ - 1);
        }
        draw(expr[i]);
      }
    });
  }

  void list(const Expr& expr) {
    const auto parts = is_matrix(expr) ? typeset_matrix(expr, notation_, room_left(room_, depth_))
                                       : std::vector<Math>();
    if (parts.empty()) return items(spelling::square, expr, 0, spelling::list_comma);
    for (const Math& part : parts) {
      if (&part != parts.data()) allow_break(Break::forced);
      out_ += part.text;
      if (!linear_) math_.width += part.width;
      math_.height = std::max(math_.height, part.height);
    }
  }

  void infix(Kind kind, const Expr& expr) {
    // With numbers in it, a dot product keeps its dot.
    if (book_.form_of(expr) == CallForm::Dot &&
        &book_.sign_before(expr, 1) != &spelling::wide_matmul) {
      transposed(expr[0]);
    } else {
      left(kind, expr[0]);
    }
    later_operands(kind, expr);
  }

  void later_operands(Kind kind, const Expr& expr) {
    const std::size_t operands = expr->kind == Kind::Call ? 2 : expr->args.size();
    for (std::size_t i = 1; i < operands; ++i) {
      const Spelling& sign = book_.sign_before(expr, i);
      const bool between_terms = kind == Kind::Add || kind == Kind::Subtract;
      if (!sign.unicode.empty())
        allow_break(depth_ + (between_terms ? 0 : kind == Kind::Divide ? 3 : 1));
      // On one line, nothing would show where the script of W_f ends.
      const bool runs_on =
          notation_ == Notation::Unicode && sign.unicode.empty() && out_.size() == open_script_end_;
      put(runs_on ? spelling::dot : sign);
      if (book_.form_of(expr) == CallForm::Outer) return transposed(expr[i]);
      right(kind, expr[i]);
    }
  }

  void comparison(const Expr& expr) {
    const auto* relation = std::ranges::find(formula::relations, expr->text);
    left(Kind::Compare, expr[0]);
    allow_break(depth_);
    put(relation == std::end(formula::relations)
            ? spelling::equal
            : spelling::relations[relation - formula::relations]);
    right(Kind::Compare, expr[1]);
  }

  template <class Top, class Bottom>
  void quotient(const Expr& expr, Top top, Bottom bottom) {
    if (!book_.is_stacked(expr)) {
      top();
      put(spelling::slash);
      return bottom();
    }
    const std::size_t start = math_.width;
    std::size_t top_end = 0;
    solid(spelling::fraction, top, [&] {
      top_end = std::exchange(math_.width, start);
      bottom();
    });
    math_.width = std::max(math_.width, top_end) + 1;
  }

  void differential(const Expr& expr) {
    put(spelling::differential);
    left(Kind::Power, expr);
  }

  void digits(std::string_view text) {
    if (text.starts_with('-')) put(spelling::negative);
    if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
    count(text);
    spell(out_, spelling::digits.in(notation_), [&] { out_ += text; });
  }

  void number(const Expr& expr) {
    std::string_view text = expr->text;
    const std::size_t split =
        std::ranges::find_if(text, [](char c) { return c == '/' || c == 'e' || c == 'E'; }) -
        text.begin();
    if (split == text.size() || notation_ == Notation::Ascii) return digits(text);
    auto before = text.substr(0, split);
    const auto after = text.substr(split + 1);
    if (before.starts_with('-')) {
      put(spelling::negative);
      before.remove_prefix(1);
    }
    if (text[split] == '/')
      return quotient(
          expr, [&] { digits(before); }, [&] { digits(after); });
    if (before != "1") {
      digits(before);
      put(spelling::times);
    }
    solid(
        spelling::above, [&] { digits("10"); },
        [&] { script(Script::Exponent, [&] { digits(after); }); });
  }

  void name(std::string_view text) {
    if (!linear_) count(formula::greek_letter(text).empty() ? text : "x");
    append_name(out_, text, notation_);
  }

  template <class Inside>
  void script(Script kind, Inside inside) {
    const std::size_t start = out_.size(), width = math_.width;
    const bool was_in_script = std::exchange(book_.in_script, true);
    const bool was_in_look = std::exchange(in_look_, in_look_ || kind != Script::Exponent);
    inside();
    book_.in_script = was_in_script;
    in_look_ = was_in_look;
    if (linear_) {
      finish_script(out_, start, kind, notation_);
      if (out_.find_first_of("_^", start) != std::string::npos) open_script_end_ = out_.size();
      return;
    }
    math_.width -= (math_.width - width) / 3;
  }

  /// The core of a symbol under the accents among its first `count` layers.
  void accented(const Symbol& parts, std::size_t count) {
    while (count > 0 && parts.layers[count - 1]->kind != Kind::Accent) --count;
    if (count == 0) {
      if (parts.core->kind == Kind::Name) return name(parts.core->text);
      const bool was_in_look = std::exchange(in_look_, parts.is_in_look);
      bracket_if(!parts.layers.empty() && book_.binding(parts.core) < Binding::Atom, parts.core);
      in_look_ = was_in_look;
      return;
    }
    const std::string& accent = parts.layers[count - 1]->text;
    solid(accent == "hat"     ? spelling::hat
          : accent == "tilde" ? spelling::tilde
          : accent == "bar"   ? spelling::bar
                              : spelling::prime,
          [&] { accented(parts, count - 1); });
    // More terminal fonts have the single character.
    if (out_.ends_with("y\u0302")) out_.replace(out_.size() - 3, 3, "ŷ");
  }

  /// All of a symbol's subscripts, or all of its marks.
  void scripts(const Symbol& parts, Kind kind) {
    script(kind == Kind::Subscript ? Script::Index : Script::Mark, [&] {
      const std::size_t start = out_.size();
      for (const formula::Node* layer : parts.layers) {
        for (std::size_t i = 1; layer->kind == kind && i < layer->args.size(); ++i) {
          if (out_.size() > start && (i == 1 || !layer->text.empty())) put(spelling::tight_comma);
          draw(layer->args[i]);
        }
      }
    });
  }

  template <class Above>
  void symbol_under(const Symbol& parts, Above above) {
    const auto core = [&] { accented(parts, parts.layers.size()); };
    if (!parts.has(Kind::Subscript)) return solid(spelling::above, core, above);
    solid(
        spelling::below_and_above, core, [&] { scripts(parts, Kind::Subscript); }, above);
  }

  void symbol(const Symbol& parts) {
    if (parts.has(Kind::Superscript))
      return symbol_under(parts, [&] { scripts(parts, Kind::Superscript); });
    const auto core = [&] { accented(parts, parts.layers.size()); };
    if (!parts.has(Kind::Subscript)) return core();
    solid(spelling::below, core, [&] { scripts(parts, Kind::Subscript); });
  }

  template <class Exponent>
  void raised(const Expr& base, Exponent exponent) {
    const auto above = [&] { script(Script::Exponent, exponent); };
    const Symbol parts(base, in_look_);
    const bool bracketed = parts.has(Kind::Superscript) || book_.brackets_left(Kind::Power, base);
    if (!bracketed && !parts.layers.empty()) return symbol_under(parts, above);
    const auto below = [&] { bracket_if(bracketed, base); };
    if (!bracketed || book_.fits_a_line(base)) return solid(spelling::above, below, above);
    // A long base stands outside the spelling, so that the line can break in it.
    below();
    solid(
        spelling::above, [] {}, above);
  }

  void transposed(const Expr& base) {
    raised(base, [&] { put(spelling::transposed); });
  }

  void sum(const Expr& expr) {
    if (expr->args.size() == 1) {
      put(spelling::sum);
    } else {
      count("ΣΣ");
      solid(spelling::sum_over, [&] { script(Script::Index, [&] { draw(expr[1]); }); });
    }
    const bool bracketed = notation_ == Notation::Ascii || book_.brackets_right(Kind::Sum, expr[0]);
    const bool starts_with_bracket =
        bracketed || (expr[0]->kind == Kind::Power && book_.brackets_left(Kind::Power, expr[0][0]));
    if (linear_ && !starts_with_bracket) out_ += ' ';
    bracket_if(bracketed, expr[0]);
  }

  void fenced(const Spelling& fences, const Expr& inside, bool bracketed = false) {
    count("||");
    solid(fences, [&] { bracket_if(bracketed, inside); });
  }

  /// On one line, √ has no bar to show how far it reaches.
  void root(const Expr& inside) {
    const bool is_single = book_.binding(inside) == Binding::Atom && inside->kind != Kind::Call;
    fenced(spelling::root, inside, linear_ && !is_single);
  }

  void call(const Expr& expr) {
    switch (book_.form_of(expr)) {
      case CallForm::Exp: return raised(formula::name("e"), [&] { draw(expr[0]); });
      case CallForm::Root: return root(expr[0]);
      case CallForm::Abs: return fenced(spelling::bars, expr[0]);
      case CallForm::Floor: return fenced(spelling::floor, expr[0]);
      case CallForm::Ceiling: return fenced(spelling::ceiling, expr[0]);
      case CallForm::Norm: return fenced(spelling::norm, expr[0]);
      case CallForm::Dot:
      case CallForm::Outer: return infix(Kind::MatMul, expr);
      case CallForm::Identity: return name("I");
      case CallForm::Convolution: return infix(Kind::Hadamard, expr);
      case CallForm::Transpose: return transposed(expr[0]);
      case CallForm::Inverse: return raised(expr[0], [&] { digits("-1"); });
      case CallForm::Sum: return sum(expr);
      case CallForm::Plain:
        function_name(expr->text);
        return items(spelling::round, is_extreme_of_list(expr) ? expr[0] : expr, 0,
                     spelling::comma);
    }
  }

  /// max([a, b, c]) is drawn as max(a, b, c).
  bool is_extreme_of_list(const Expr& expr) const {
    return notation_ != Notation::Ascii && (expr->text == "max" || expr->text == "min") &&
           expr->args.size() == 1 && expr[0]->kind == Kind::List && !is_matrix(expr[0]);
  }

  void function_name(const std::string& function) {
    if (notation_ == Notation::Ascii) return name(function);
    if (function.ends_with('\'')) {
      return solid(spelling::prime,
                   [&] { function_name(function.substr(0, function.size() - 1)); });
    }
    const std::string_view written = function == "sigmoid" ? "sigma"
                                     : function == "trace" ? "tr"
                                     : function == "var"   ? "Var"
                                                           : formula::written_name(function);
    if (written != function) return name(written);
    symbol(Symbol(formula::name(function), false));
  }

  Math& math_;
  std::string& out_;
  Notation notation_;
  bool linear_;
  std::size_t room_;
  Textbook book_;
  std::size_t measured_ = 0;
  /// Where the last script ends that is written full size, after "_" or "^".
  std::size_t open_script_end_ = SIZE_MAX;
  int depth_ = 0;        ///< Twice the brackets that are open: the rank of a break between terms.
  int unbreakable_ = 0;  ///< How many solid spellings are open.
  bool in_look_ = false;
};

}  // namespace

void typeset(Math& math, const Expr& expr, Notation notation, std::size_t room) {
  math.text.clear();
  math.breaks.clear();
  math.width = 0;
  math.height = 1;
  if (expr) Walk(math, notation, room).whole(expr);
}

}  // namespace gradstep::render
