// A recursive-descent parser, one function for each line of the grammar:
//
//   comparison = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
//   sum        = product {("+" | "-") product}
//   product    = scaled {("*" | "/" | "@" | ".*") scaled}
//   scaled     = signed [power]                   the second only after a number: 4x^2
//   signed     = ("-" | "+") signed | power
//   power      = postfix ["^" signed]
//   postfix    = primary {"[" items "]" | "^T" | superscript}
//   primary    = number | name ["(" items ")"] | "(" comparison ")" | "[" items "]" | "√" power
#include "formula/parse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "formula/precedence.hpp"
#include "formula/tokens.hpp"

namespace gradstep::formula {
namespace {

using Type = Token::Type;

/// A subtree, with the place where its text starts (at its bracket, if it is in brackets).
struct Piece {
  Expr expr;
  std::size_t begin = 0;
  int height = 0;
};

struct Operands {
  std::vector<Expr> exprs;
  int height = 0;

  Operands(std::initializer_list<Piece> pieces = {}) {
    for (const Piece& piece : pieces) add(piece);
  }
  void add(const Piece& piece) {
    exprs.push_back(piece.expr);
    height = std::max(height, piece.height);
  }
};

class Parser {
 public:
  Parser(std::string_view text, Span origin) : text_(text), origin_(origin) {
    if (text.size() > max_length) {
      fail(0, 1, fmt::format("this formula is too long: the limit is {} characters", max_length),
           "split it into several equations");
    }
    tokens_ = tokenize(text, origin);
  }

  Expr formula() {
    const Piece whole = comparison();
    if (peek().type != Type::End) refuse_leftover();
    return whole.expr;
  }

  /// Takes "name =" or "name(a, b) =" off the front, if it is there.
  Text defined_name() {
    if (peek().type != Type::Name) return {};
    std::size_t equals = 1;
    if (peek(1).is("(")) {
      equals = 2;
      while (peek(equals).type == Type::Name || peek(equals).is(",")) ++equals;
      if (!peek(equals++).is(")")) return {};
    }
    if (!peek(equals).is("=")) return {};
    at_ = equals + 1;
    return {tokens_[0].text, part_of(origin_, tokens_[0].begin, tokens_[0].end - tokens_[0].begin)};
  }

  std::string lone_name() const {
    if (peek().type != Type::Name || peek(1).type != Type::End) {
      fail(0, text_.size(), fmt::format("\"{}\" cannot be a name", text_),
           "a name starts with a letter and goes on with letters, digits or _, like w1 or W_xh");
    }
    return peek().text;
  }

 private:
  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  const Token& previous() const { return tokens_[at_ - 1]; }
  const Token& take() { return tokens_[at_++]; }

  bool accept(std::string_view symbol) {
    if (!peek().is(symbol)) return false;
    ++at_;
    return true;
  }

  std::string_view typed(const Token& token) const {
    return text_.substr(token.begin, token.end - token.begin);
  }
  std::string_view typed_since(std::size_t begin) const {
    return text_.substr(begin, previous().end - begin);
  }

  [[noreturn]] void fail(std::size_t begin, std::size_t end, const std::string& message,
                         std::string hint = {}) const {
    throw Error(message, part_of(origin_, begin, end - begin), std::move(hint));
  }
  [[noreturn]] void fail(const Token& token, const std::string& message,
                         std::string hint = {}) const {
    fail(token.begin, token.end, message, std::move(hint));
  }

  /// A node for the text from `begin` to the last token taken.
  Piece node(Kind kind, std::string text, std::size_t begin, Operands operands = {}) const {
    if (operands.height >= max_height) {
      fail(previous(),
           fmt::format("this formula is too long: the limit is {} operations in a chain",
                       max_height),
           "split it into several equations, or use a vector and sum(...)");
    }
    const Span span = part_of(origin_, begin, previous().end - begin);
    return {Expr(kind, std::move(text), std::move(operands.exprs), span), begin,
            operands.height + 1};
  }

  Piece join(Kind kind, const Piece& left, const Piece& right) const {
    return node(kind, {}, left.begin, {left, right});
  }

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
    return peek().type == Type::Name || peek().is("(") || peek().is("[") || peek().is("√");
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
    while (const auto kind = accept_operator(Binding::Sum)) left = join(*kind, left, product());
    return left;
  }

  Piece product() {
    Piece left = scaled();
    while (const auto kind = accept_operator(Binding::Product)) {
      left = join(*kind, left, *kind == Kind::Divide ? whole_operand(left.begin) : scaled());
    }
    return left;
  }

  Piece scaled() {
    Piece left = signed_power();
    return after_number() && at_factor() ? join(Kind::Multiply, left, signed_power()) : left;
  }

  /// What follows "/", "^" or "√". Readers disagree on whether the x of 1/2x belongs to it.
  Piece whole_operand(std::size_t begin) {
    Piece operand = signed_power();
    if (!after_number() || !at_factor()) return operand;
    const auto before = text_.substr(begin, operand.begin - begin);
    const auto number = typed_since(operand.begin);
    const auto factor = typed_since(signed_power().begin);
    fail(begin, previous().end, fmt::format("\"{}\" is ambiguous", typed_since(begin)),
         fmt::format("write ({0}{1})*{2} or {0}({1}*{2})", before, number, factor));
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
    return accept("^") ? join(Kind::Power, base, whole_operand(base.begin)) : base;
  }

  Piece postfix() {
    Piece base = primary();
    while (true) {
      if (peek().is("[") && !after_number()) {
        if (peek(1).is("]")) fail(peek(), "the index is missing", "indices count from 1: w[1]");
        base = node(Kind::Index, {}, base.begin, items(take(), {base}));
      } else if (peek().is("^") && peek(1).type == Type::Name && peek(1).text == "T") {
        at_ += 2;
        base = node(Kind::Transpose, {}, base.begin, {base});
      } else if (peek().type == Type::Raised) {
        if (previous().type == Type::Raised && previous().text != "T" && peek().text != "T") {
          fail(peek(), "only a whole number can be written as a raised exponent",
               "write a longer exponent after ^, as in x^(3 - 1)");
        }
        base = raise(base, take());
      } else {
        return base;
      }
    }
  }

  Piece raise(const Piece& base, const Token& raised) const {
    if (raised.text == "T") return node(Kind::Transpose, {}, base.begin, {base});
    const bool negative = raised.text[0] == '-';
    const Piece size = node(Kind::Number, raised.text.substr(negative ? 1 : 0), raised.begin);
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
    if (token.type == Type::Name) {
      take();
      if (!peek().is("(")) return node(Kind::Name, token.text, begin);
      return node(Kind::Call, token.text, begin, items(take()));
    }
    if (accept("√")) return node(Kind::Call, "sqrt", begin, {whole_operand(begin)});
    if (accept("[")) return node(Kind::List, {}, begin, items(token));
    if (!accept("(")) refuse_missing_value();
    Piece inner = comparison();
    close(token);
    inner.begin = begin;
    return inner;
  }

  /// The items up to the bracket that closes `opening`, added to `operands`.
  Operands items(const Token& opening, Operands operands = {}) {
    if (!peek().is(")") && !peek().is("]")) {
      do {
        operands.add(opening.is("(") ? argument() : comparison());
      } while (accept(","));
    }
    close(opening);
    return operands;
  }

  Piece argument() {
    if (peek().type != Type::Name || !peek(1).is("=")) return comparison();
    const Token& keyword = take();
    take();
    return node(Kind::Keyword, keyword.text, keyword.begin, {comparison()});
  }

  void close(const Token& opening) {
    const std::string_view closing = opening.is("(") ? ")" : "]";
    if (accept(closing)) return;
    if (peek().type != Type::End && !peek().is(")") && !peek().is("]")) refuse_leftover();
    fail(opening, fmt::format("this bracket \"{}\" is never closed", opening.text),
         fmt::format("add the missing \"{}\"", closing));
  }

  [[noreturn]] void refuse_missing_value() const {
    if (peek().type != Type::End) {
      fail(peek(),
           fmt::format("a number, a name or a bracket is missing before \"{}\"", typed(peek())));
    }
    if (at_ == 0) fail(peek(), "the formula is empty");
    fail(previous(), fmt::format("the formula ends too early, after \"{}\"", typed(previous())),
         "a number, a name or a bracket must follow");
  }

  /// Explains a token that follows a complete formula.
  [[noreturn]] void refuse_leftover() const {
    const Token& token = peek();
    if (token.is("=")) {
      fail(token, "a single \"=\" cannot stand here",
           "write == to compare; an equation has one name on its left, as in z = w*x + b");
    }
    if (token.is(")") || token.is("]")) {
      fail(token, fmt::format("this bracket \"{}\" was never opened", token.text));
    }
    if (token.is(",")) {
      fail(token, "a comma cannot stand here",
           "write a decimal with a point (0.5), and a list in square brackets ([1, 2])");
    }
    const auto left = typed(previous()), right = typed(token);
    std::string hint = "write * between them for a product";
    if (previous().type == Type::Name && !token.is("√")) {
      hint = fmt::format("write {0}*{1} for a product, or {0}({1}) for a function", left, right);
    }
    fail(token, fmt::format("an operator is missing between \"{}\" and \"{}\"", left, right), hint);
  }

  std::string_view text_;
  Span origin_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int nesting_ = 0;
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
