// What the parser stands on: a place in the tokens, nodes that know their span, and the errors
// about brackets and missing parts. The grammar is in parse.cpp.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "formula/parse.hpp"
#include "formula/tokens.hpp"

namespace gradstep::formula {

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

class TokenReader {
 protected:
  using Type = Token::Type;

  TokenReader(std::string_view text, Span origin) : text_(text), origin_(origin) {
    if (text.size() > max_length) {
      fail(0, 1, fmt::format("this formula is too long: the limit is {} characters", max_length),
           "split it into several equations");
    }
    tokens_ = tokenize(text, origin);
    for (Token& token : tokens_) {
      if (token.text == "log_2" || token.text == "log_10") token.text.erase(3, 1);
    }
  }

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
    return text_.substr(begin, std::max(begin, previous().end) - begin);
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
    const Span span = part_of(origin_, begin, typed_since(begin).size());
    return {Expr(kind, std::move(text), std::move(operands.exprs), span), begin,
            operands.height + 1};
  }

  Piece join(Kind kind, const Piece& left, const Piece& right) const {
    return node(kind, {}, left.begin, {left, right});
  }

  bool at_closing_bracket() const { return peek().is(")") || peek().is("]") || peek().is("}"); }

  void close(const Token& opening) {
    const std::string_view closing = opening.is("(")   ? ")"
                                     : opening.is("[") ? "]"
                                     : opening.is("{") ? "}"
                                     : opening.is("⟨") ? "⟩"
                                                       : std::string_view(opening.text);
    if (accept(closing)) return;
    if (peek().type != Type::End && !at_closing_bracket()) refuse_leftover();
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
    if (at_closing_bracket()) {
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
};

}  // namespace gradstep::formula
