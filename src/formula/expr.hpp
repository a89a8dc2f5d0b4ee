// The formula tree: what the user typed, and what a solution prints.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace gradstep::formula {

enum class Kind : std::uint8_t {
  /// `text` is a decimal as typed. A printed value may also have a sign or be a fraction: "-2/3".
  Number,
  /// `text` is the name as a formula spells it. A printed name may have one argument: its look.
  Name,
  Negate,
  Add,
  Subtract,
  /// `text` is " " where the factors stand side by side, as in A x, and "·" for two names with
  /// that sign, which between vectors is the dot product.
  Multiply,
  Divide,
  Power,
  MatMul,     ///< a @ b
  Hadamard,   ///< a .* b
  Transpose,  ///< a^T
  Compare,    ///< `text` is one of < <= > >= == !=
  Call,       ///< `text` is the function, with a ' for each derivative: f'(z).
  Keyword,    ///< A call's argument `text`=args[0].
  Index,      ///< args[0][args[1], ...]
  List,       ///< [a, b]; a list of lists prints as a matrix.

  // The kinds below are only printed, never parsed, but for the Superscript of x⁽²⁾.
  Word,         ///< Upright text: "new", "otherwise".
  Subscript,    ///< args[0] with the rest below it, parted by `text` ("" or ",").
  Superscript,  ///< args[0] with args[1] above it as a mark, not a power.
  Bracketed,    ///< args[0] in the brackets that `text` opens: "(" or "[".
  Accent,       ///< args[0] under `text`: "hat", "tilde" or "bar"; or before "prime".
  Applied,      ///< The symbol args[0] applied to the rest: u₉(w), ∇L(w), σ′(z).
  Partial,      ///< ∂args[0]/∂args[1]
  Nabla,        ///< ∇args[0]
  Sum,          ///< Σ args[0], over the index args[1] if there is one.
  Ellipsis,     ///< Stands for terms, rows or columns left out.
};

struct Node;

/// A handle on an immutable tree; copies share it. A default one is empty and tests false.
class Expr {
 public:
  Expr() = default;
  Expr(Kind kind, std::string text, std::vector<Expr> args = {}, Span span = {});

  explicit operator bool() const { return node_ != nullptr; }
  const Node* operator->() const { return node_.get(); }
  const Expr& operator[](std::size_t argument) const;

 private:
  std::shared_ptr<const Node> node_;
};

struct Node {
  Node(Kind its_kind, std::string&& its_text, std::vector<Expr>&& its_args, Span its_span)
      : kind(its_kind), text(std::move(its_text)), args(std::move(its_args)), span(its_span) {}

  Kind kind;
  std::string text;
  std::vector<Expr> args;
  Span span;
};

inline Expr::Expr(Kind kind, std::string text, std::vector<Expr> args, Span span)
    : node_(std::make_shared<const Node>(kind, std::move(text), std::move(args), span)) {}

inline const Expr& Expr::operator[](std::size_t argument) const {
  return node_->args[argument];
}

inline Expr numeral(std::string text) {
  return {Kind::Number, std::move(text)};
}

Expr numeral(std::integral auto whole) {
  return numeral(std::to_string(whole));
}
inline Expr name(std::string text) {
  return {Kind::Name, std::move(text)};
}

inline Expr word(std::string text) {
  return {Kind::Word, std::move(text)};
}

inline Expr call(std::string function, std::vector<Expr> args) {
  return {Kind::Call, std::move(function), std::move(args)};
}

inline Expr combine(Kind kind, std::vector<Expr> args) {
  return {kind, {}, std::move(args)};
}

}  // namespace gradstep::formula
