// A recursive-descent parser, one function for each line of the grammar:
//
//   comparison = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
//   sum        = product {("+" | "-") product}
//   product    = factors {("*" | "/" | "@" | ".*") factors}
//   factors    = signed {power}                   side by side: 4x^2, x^T A x
//   signed     = ("-" | "+") signed | power
//   power      = postfix ["^" signed]
//   postfix    = primary {"[" items "]" | "^T" | superscript}
//   primary    = number | name ["(" items ")"] | "(" comparison ")" | "[" items "]" | "√" power
//              | "|" sum "|" | "‖" sum "‖" | "⟨" sum "," sum "⟩" | "∑" product | "∇" name
//
// Text that people read in two ways, such as 1/2x or [1 -2], is refused with both readings.
#include "formula/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/spelling.hpp"
#include "formula/characters.hpp"
#include "formula/precedence.hpp"
#include "formula/search.hpp"
#include "formula/symbol.hpp"
#include "formula/token_reader.hpp"

namespace gradstep::formula {
namespace {

/// What has been seen directly inside a list's brackets.
struct ListItem {
  const Token* gap = nullptr;  ///< The first factor after a space.
  bool has_sum = false;
};

/// Books write these without brackets: ln x.
bool needs_no_brackets(const Token& token) {
  constexpr std::string_view functions[] = {"ln",  "log", "log2", "log10", "exp",
                                            "sin", "cos", "tan",  "tanh"};
  return token.type == Token::Type::Name && std::ranges::count(functions, token.text) > 0;
}

class Parser : TokenReader {
 public:
  Parser(std::string_view text, Span origin) : TokenReader(text, origin) {}

  Expr formula() {
    const Piece whole = comparison();
    if (peek().type != Type::End) refuse_leftover();
    return whole.expr;
  }

  /// Takes "name =" or "name(a, b) =" off the front, if it is there.
  Text defined_name() {
    if (peek().type != Type::Name) return {};
    const std::string name = first_name();
    std::size_t equals = name_length();
    if (peek(equals).is("(")) {
      ++equals;
      while (peek(equals).type == Type::Name || peek(equals).is(",")) ++equals;
      if (!peek(equals++).is(")")) return {};
    }
    if (!peek(equals).is("=")) return {};
    at_ = equals + 1;
    return {name, part_of(origin_, tokens_[0].begin, tokens_[0].end - tokens_[0].begin)};
  }

  std::string lone_name() const {
    if (peek().type != Type::Name || peek(name_length()).type != Type::End) {
      fail(0, text_.size(), fmt::format("\"{}\" cannot be a name", text_),
           "a name starts with a letter and goes on with letters, digits or _, like w1 or W_xh");
    }
    return first_name();
  }

 private:
  /// A value that is defined as W⁽¹⁾ is called W1.
  std::size_t name_length() const {
    return peek(1).type == Type::Mark && is_digit(peek(1).text[0]) ? 2 : 1;
  }
  std::string first_name() const { return peek().text + (name_length() == 2 ? peek(1).text : ""); }

  std::optional<Kind> accept_operator(Binding binding) {
    for (const Operator& candidate : operators) {
      if (candidate.binding == binding && accept(candidate.symbol)) return candidate.kind;
    }
    return std::nullopt;
  }

  bool at_relation() const {
    return std::ranges::any_of(relations, [&](auto symbol) { return peek().is(symbol); });
  }

  bool at_factor() const {
    const Token& token = peek();
    if (token.is("|") || token.is("‖")) return token.text != closing_bar_;
    return token.type == Type::Name || token.is("(") || token.is("[") || token.is("{") ||
           token.is("√") || token.is("⟨") || token.is("∇");
  }

  /// The indices of the sum that starts here, if one does. Σ is also a letter, as in Σ_x @ v.
  std::optional<std::string> sum_indices() const {
    const Token& token = peek();
    const std::size_t line = std::min(token.text.find('_'), token.text.size());
    const std::string indices = token.text.substr(std::min(line + 1, token.text.size()));
    const bool is_sigma = token.text.starts_with("Sigma_") && !typed(token).starts_with("Sigma") &&
                          lists("i j k l m n t c ij jk", indices) &&
                          (peek(1).type == Type::Name || peek(1).is("(") || peek(1).is("{") ||
                           peek(1).is("|") || peek(1).is("‖"));
    if (token.type != Type::Name || !(is_sigma || token.text.starts_with("∑"))) return std::nullopt;
    return indices;
  }

  bool after_number() const {
    return previous().type == Type::Number || previous().type == Type::Fraction;
  }

  Piece comparison() {
    Piece left = sum();
    if (!at_relation()) return left;
    const std::string& relation = take().text;
    const Piece right = sum();
    if (at_relation()) {
      const auto first = typed_since(left.begin);
      take();
      sum();
      const auto whole = typed_since(left.begin);
      fail(left.begin, previous().end, fmt::format("\"{}\" is ambiguous", whole),
           fmt::format(
               "write ({0})*({1}) if both must hold, or ({0}){2} to compare the first result",
               first, typed_since(right.begin), whole.substr(first.size())));
    }
    return node(Kind::Compare, relation, left.begin, {left, right});
  }

  Piece sum() {
    Piece left = product();
    while (true) {
      const bool looks_like_sign = peek().follows_space && !peek(1).follows_space;
      const auto kind = accept_operator(Binding::Sum);
      if (!kind) return left;
      if (list_ != nullptr && looks_like_sign) refuse_missing_comma(previous());
      if (list_ != nullptr) list_->has_sum = true;
      left = join(*kind, left, product());
    }
  }

  Piece product() {
    Piece left = factors();
    while (const auto kind = accept_operator(Binding::Product)) {
      if (*kind != Kind::Divide) {
        const std::string_view sign = typed(previous());
        const Piece right = factors();
        const bool is_dot = (sign == "·" || sign == "⋅" || sign == "\\cdot") &&
                            left.expr->kind == Kind::Name && right.expr->kind == Kind::Name;
        left = node(*kind, is_dot ? "·" : "", left.begin, {left, right});
        continue;
      }
      left = join(*kind, left, whole_operand(left.begin));
      if (sum_indices()) left = join(Kind::Multiply, left, signed_power());
    }
    return left;
  }

  Piece factors() {
    Piece left = signed_power();
    for (bool is_first = true; at_factor(); is_first = false) {
      if (list_ != nullptr && peek().follows_space && list_->gap == nullptr) list_->gap = &peek();
      const bool is_coefficient = is_first && after_number();
      left = node(Kind::Multiply, is_coefficient && !holds(left.expr, Kind::Name) ? "" : " ",
                  left.begin, {left, signed_power()});
    }
    return left;
  }

  /// What follows "/", "√" or "ln". Readers disagree on whether the x of 1/2x belongs to it.
  /// A sum after it, as in 1/N ∑ x, does not.
  Piece whole_operand(std::size_t begin) {
    Piece operand = signed_power();
    if (at_factor() && !sum_indices()) refuse_loose_factor(begin, operand);
    return operand;
  }

  /// The y of x^2 y and of A^-1y is no part of the exponent. Those of x^2y and e^-w y may be.
  Piece exponent_of(const Piece& base) {
    Piece exponent = signed_power();
    const bool is_exponential = base.expr->text == "e";
    const bool is_inverse = typed_since(exponent.begin) == "-1" && !is_exponential;
    const bool is_closed = previous().is(")") || previous().is("}") || is_inverse ||
                           (peek().follows_space && (after_number() || !is_exponential));
    const bool is_bracket =
        after_number() && !is_exponential && !peek().is("[") && peek().type == Type::Symbol;
    if (at_factor() && !is_closed && !is_bracket) refuse_loose_factor(base.begin, exponent);
    return exponent;
  }

  [[noreturn]] void refuse_loose_factor(std::size_t begin, const Piece& operand) {
    const auto before = text_.substr(begin, operand.begin - begin);
    const auto first = typed_since(operand.begin);
    const auto factor = typed_since(signed_power().begin);
    fail(begin, previous().end, fmt::format("\"{}\" is ambiguous", typed_since(begin)),
         fmt::format("write ({0}{1})*{2} or {0}({1}*{2})", before, first, factor));
  }

  [[noreturn]] void refuse_missing_comma(const Token& token) const {
    fail(token, "a comma seems to be missing here",
         token.is("-") || token.is("+")
             ? "put commas between a list's entries, as in [1, -2]; for a difference write [1 - 2]"
             : "put commas between a list's entries, as in [a, b]; for a product write [a*b]");
  }

  Piece signed_power() {
    if (++nesting_ > max_nesting) {
      fail(peek(),
           fmt::format("this formula is nested too deeply: the limit is {} levels", max_nesting),
           "split it into several equations");
    }
    const std::size_t begin = peek().begin;
    Piece result;
    if (accept("-")) {
      result = node(Kind::Negate, {}, begin, {signed_power()});
    } else {
      result = accept("+") ? signed_power() : power();
      result.begin = begin;
    }
    --nesting_;
    return result;
  }

  Piece power() {
    Piece base = postfix();
    return accept("^") ? join(Kind::Power, base, exponent_of(base)) : base;
  }

  Piece postfix() {
    Piece base = primary();
    while (true) {
      if (peek().is("[") && !after_number() && !previous().is("}")) {
        if (peek(1).is("]")) fail(peek(), "the index is missing", "indices count from 1: w[1]");
        base = node(Kind::Index, {}, base.begin, items(take(), {base}));
      } else if (peek().is("^") && peek(1).type == Type::Name && peek(1).text == "T") {
        at_ += 2;
        base = node(Kind::Transpose, {}, base.begin, {base});
      } else if (peek().type == Type::Mark) {
        base = marked(base, take());
      } else if (peek().type == Type::Raised) {
        if (previous().type == Type::Raised && previous().text != "T" && peek().text != "T") {
          fail(peek(), "only a whole number or a name can be a raised exponent",
               "write a longer exponent after ^, as in x^(3 - 1)");
        }
        base = raise(base, take());
      } else {
        return base;
      }
    }
  }

  Piece atom(const std::string& text, std::size_t begin) const {
    return node(is_digit(text[0]) ? Kind::Number : Kind::Name, text, begin);
  }

  bool is_bound(const Expr& index) const {
    return index->kind == Kind::Name && index->text.size() == 1 &&
           bound_.find(index->text) != std::string::npos;
  }

  /// Under a sum over i, x⁽ⁱ⁾ is x[i] and xⱼ⁽ⁱ⁾ is x[i,j]. Elsewhere the problem decides.
  Piece marked(const Piece& base, const Token& token) const {
    const Piece mark = atom(token.text, token.begin);
    if (!is_bound(mark.expr)) {
      // Only a name takes a mark, so e^{(z)} and (a + b)^{(2)} are powers.
      if (unindexed(base.expr)->kind != Kind::Name || base.expr->text == "e")
        return join(Kind::Power, base, mark);
      return join(Kind::Superscript, base, node(Kind::Bracketed, "(", token.begin, {mark}));
    }
    const Expr entry = base.expr->kind == Kind::Name ? as_entry(base.expr) : base.expr;
    if (!entry || entry->kind != Kind::Index) return join(Kind::Index, base, mark);
    Operands operands{base};
    operands.exprs = entry->args;
    operands.exprs.insert(operands.exprs.begin() + 1, mark.expr);
    return node(Kind::Index, {}, base.begin, std::move(operands));
  }

  Piece raise(const Piece& base, const Token& raised) const {
    if (raised.text == "T") return node(Kind::Transpose, {}, base.begin, {base});
    const bool negative = raised.text[0] == '-';
    const Piece size = atom(raised.text.substr(negative ? 1 : 0), raised.begin);
    return join(Kind::Power, base, negative ? node(Kind::Negate, {}, raised.begin, {size}) : size);
  }

  Piece primary() {
    const Token& token = peek();
    const std::size_t begin = token.begin;
    if (token.type == Type::Number) return node(Kind::Number, take().text, begin);
    if (token.type == Type::Fraction) {
      take();
      return join(Kind::Divide, node(Kind::Number, token.text.substr(0, 1), begin),
                  node(Kind::Number, token.text.substr(2), begin));
    }
    if (const auto indices = sum_indices()) return summed(*indices);
    if (token.type == Type::Name) return name_or_call();
    if (accept("√")) return node(Kind::Call, "sqrt", begin, {whole_operand(begin)});
    if (accept("[")) return node(Kind::List, {}, begin, items(token, {}, true));
    if (accept("⟨")) return node(Kind::Call, "dot", begin, items(token));
    if (accept("∇")) return gradient(token);
    if (accept("|")) return node(Kind::Call, "abs", begin, {enclosed(token)});
    if (accept("‖")) return norm(enclosed(token));
    if (!accept("(") && !accept("{")) refuse_missing_value();
    return enclosed(token);
  }

  Piece name_or_call() {
    const Token& token = take();
    const bool has_caret = peek().is("^") && peek(1).text == "2";
    const bool has_braces =
        peek().is("^") && peek(1).is("{") && peek(2).text == "2" && peek(3).is("}");
    if (needs_no_brackets(token) &&
        (has_caret || has_braces || (peek().type == Type::Raised && peek().text == "2"))) {
      at_ += has_braces ? 4 : has_caret ? 2 : 1;  // tanh²(z) is tanh(z)².
      if (!at_factor())
        return join(Kind::Power, atom(token.text, token.begin), atom("2", token.begin));
      const Piece argument = peek().is("(") ? enclosed(take()) : whole_operand(token.begin);
      return join(Kind::Power, node(Kind::Call, token.text, token.begin, {argument}),
                  atom("2", token.begin));
    }
    if (needs_no_brackets(token) && !peek().is("(") &&
        (peek().type == Type::Number || at_factor())) {
      const Piece argument = signed_power();
      if (at_factor() && !needs_no_brackets(peek())) refuse_loose_factor(token.begin, argument);
      return node(Kind::Call, token.text, token.begin, {argument});
    }
    Piece name = node(Kind::Name, token.text, token.begin);
    if (const Expr entry = bound_.empty() ? Expr() : as_entry(name.expr);
        entry && std::any_of(entry->args.begin() + 1, entry->args.end(),
                             [&](const Expr& index) { return is_bound(index); })) {
      return {entry, token.begin, 2};
    }
    // In a(1 - a), the second a shows that the first is a value too.
    const bool is_factor = peek(1).text == "1" && (peek(2).is("-") || peek(2).is("+")) &&
                           peek(3).type == Type::Name && peek(3).text == token.text &&
                           !peek(4).is("(");
    if (!peek().is("(") || is_factor) return name;
    return node(Kind::Call, token.text, token.begin, items(take()));
  }

  /// ∑ᵢⱼ term is sum(sum(term, j), i).
  Piece summed(const std::string& indices) {
    const Token& sign = take();
    if (!std::ranges::all_of(indices, is_letter) || indices.size() > 3) {
      fail(sign, "below a sum stands its index", "write it like ∑_i x_i, or sum(x[i], i)");
    }
    bound_ += indices;
    Piece total = product();
    bound_.resize(bound_.size() - indices.size());
    if (indices.empty()) return node(Kind::Call, "sum", sign.begin, {total});
    for (std::size_t i = indices.size(); i-- > 0;) {
      total = node(Kind::Call, "sum", sign.begin, {total, atom(indices.substr(i, 1), sign.begin)});
    }
    return total;
  }

  /// ∇_w L and ∇L(w) are both derivative(L, w).
  Piece gradient(const Token& nabla) {
    const bool has_subscript =
        peek().type == Type::Name && peek().text.size() > 1 && peek().text[0] == '_';
    const Token& first = peek();
    const Token& second = peek(has_subscript ? 1 : 2);
    if (first.type != Type::Name || second.type != Type::Name ||
        (!has_subscript && (!peek(1).is("(") || !peek(3).is(")")))) {
      fail(nabla, "this gradient does not say what it is taken by", "write grad(w), or ∇L(w)");
    }
    at_ += has_subscript ? 2 : 4;
    if (has_subscript && peek().is("(")) items(take());
    const Piece of = node(Kind::Name, (has_subscript ? second : first).text, first.begin);
    const Piece by =
        node(Kind::Name, has_subscript ? first.text.substr(1) : second.text, first.begin);
    return node(Kind::Call, "derivative", nabla.begin, {of, by});
  }

  /// ‖x‖, with the 1, 2, F or ∞ that may stand below it.
  Piece norm(const Piece& x) {
    const Token& below = peek();
    const bool is_named = below.type == Type::Name && below.text[0] == '_' && !below.follows_space;
    const std::string kind = is_named ? take().text : "_2";
    if (kind == "_2" || kind == "_F") return node(Kind::Call, "norm", x.begin, {x});
    if (kind != "_1" && kind != "_inf")
      fail(below, "this norm is not known", "the norms are 1, 2, F and ∞");
    return node(Kind::Call, kind == "_1" ? "sum" : "max", x.begin,
                {node(Kind::Call, "abs", x.begin, {x})});
  }

  /// The formula up to the bracket or the bar that closes `opening`.
  Piece enclosed(const Token& opening) {
    ListItem* const outer_list = std::exchange(list_, nullptr);
    const std::string_view outer_bar = std::exchange(closing_bar_, opening.text);
    Piece inner = comparison();
    close(opening);
    list_ = outer_list;
    closing_bar_ = outer_bar;
    inner.begin = opening.begin;
    return inner;
  }

  /// The items up to the bracket that closes `opening`, added to `operands`.
  Operands items(const Token& opening, Operands operands = {}, bool is_list = false) {
    ListItem item;
    ListItem* const outer_list = std::exchange(list_, is_list ? &item : nullptr);
    const std::string_view outer_bar = std::exchange(closing_bar_, {});
    if (!peek().is(")") && !peek().is("]")) {
      do {
        operands.add(opening.is("(") ? argument() : comparison());
      } while (accept(","));
    }
    // [a b] is meant as two entries, but [y ln(p) + q] only groups a sum.
    if (item.gap != nullptr && operands.exprs.size() == 1 && !item.has_sum)
      refuse_missing_comma(*item.gap);
    if (is_list && (peek().type == Type::Number || peek().type == Type::Fraction))
      refuse_missing_comma(peek());
    close(opening);
    list_ = outer_list;
    closing_bar_ = outer_bar;
    return operands;
  }

  Piece argument() {
    if (peek().type != Type::Name || !peek(1).is("=")) return comparison();
    const Token& keyword = take();
    take();
    return node(Kind::Keyword, keyword.text, keyword.begin, {comparison()});
  }

  int nesting_ = 0;
  ListItem* list_ = nullptr;      ///< Set directly inside a list's brackets.
  std::string_view closing_bar_;  ///< The | or ‖ that would close the innermost bracket.
  std::string bound_;             ///< The indices of the sums around this place.
};

}  // namespace

Expr parse(std::string_view text, Span origin) {
  return Parser(text, origin).formula();
}

Definition parse_definition(std::string_view text, Span origin) {
  Parser parser(text, origin);
  return {parser.defined_name(), parser.formula()};
}

std::string parse_name(std::string_view text, Span origin) {
  return Parser(text, origin).lone_name();
}

}  // namespace gradstep::formula
