// What a textbook would do with a formula: where it needs brackets and which sign a product takes.
#pragma once

#include <cstddef>

#include "formula/expr.hpp"
#include "formula/precedence.hpp"
#include "render/spellings.hpp"

namespace gradstep::render {

/// The look that a Name carries, or else `expr` itself.
const formula::Expr& shown(const formula::Expr& expr);

/// Whether `expr` is a list of equally long lists of single entries, some maybe left out.
bool is_matrix(const formula::Expr& expr);

/// The functions that are not drawn as name(arguments).
enum class CallForm {
  Plain,
  Exp,
  Root,
  Abs,
  Floor,
  Ceiling,
  Norm,
  Dot,
  Outer,
  Convolution,
  Identity,
  Transpose,
  Inverse,
  Sum
};

/// Whether this is an argument such as stride=1, which changes nothing and is not drawn.
bool is_idle_option(const formula::Expr& call, const formula::Expr& argument);

class Textbook {
 public:
  /// `room` is the width of a line, in characters.
  Textbook(Notation notation, std::size_t room) : notation_(notation), room_(room) {}

  /// Inside a script, operators have no spaces and fractions are not stacked.
  bool in_script = false;

  CallForm form_of(const formula::Expr& call) const;
  /// Whether an Index is drawn as a subscript, as x[i] is.
  bool is_lowered(const formula::Expr& index) const;
  bool fits_a_line(const formula::Expr& expr) const;

  /// Whether a quotient, a fraction or a derivative is drawn with a bar.
  bool is_stacked(const formula::Expr& expr) const;

  /// Whether the brackets around `expr` should grow with it.
  bool needs_tall_brackets(const formula::Expr& expr) const;

  /// How tightly `tree` holds together as it is drawn.
  formula::Binding binding(const formula::Expr& tree) const;

  /// Whether an operand needs brackets on the left or right of an operator of this kind.
  bool brackets_left(formula::Kind kind, const formula::Expr& operand) const;
  bool brackets_right(formula::Kind kind, const formula::Expr& operand) const;

  /// What stands before an operand, other than the first, of an operator.
  const Spelling& sign_before(const formula::Expr& expr, std::size_t operand) const;

 private:
  bool is_tall(const formula::Expr& expr) const;
  bool has_slash(const formula::Expr& expr) const;
  bool ends_in_sum(const formula::Expr& expr) const;
  bool is_coefficient(const formula::Expr& expr) const;
  bool ends_in_letter(const formula::Expr& tree) const;
  bool stands_beside(const formula::Expr& product, std::size_t operand) const;
  bool takes_coefficient(const formula::Expr& tree) const;
  formula::Kind drawn_kind(const formula::Expr& expr) const;

  Notation notation_;
  std::size_t room_;
};

}  // namespace gradstep::render
