// How names look on paper. A name's `look` is the tree that draws it: ŷ for yhat, w₁ for w1.
#pragma once

#include <string_view>

#include "formula/expr.hpp"

namespace gradstep::formula {

/// The look of a name, built from Name, Accent and Subscript nodes: "w1" is w₁, "yhat" and "y_hat"
/// are ŷ, "W_xh" is W with xh below. Greek names stay spelt out ("theta"); writers draw the letter.
Expr look_of_name(std::string_view name);

/// The look of a symbol that a course writes, such as "α", "x^[2]" or "w_{ij}". Never fails:
/// what is not notation becomes a Word.
Expr look_of_symbol(std::string_view symbol);

/// Whether two names differ at most in underscores, as w_1 and w1 do.
bool same_spelling(std::string_view a, std::string_view b);

/// The entry that a name's subscript of one or two characters spells: x[i,j] for x_ij. Else empty.
Expr as_entry(const Expr& name);

/// The Greek letter that a name spells out ("θ" for "theta", "Δ" for "Delta"), or "".
std::string_view greek_letter(std::string_view name);

/// A function's name as books write it: "ReLU" for relu.
std::string_view written_name(std::string_view function);

}  // namespace gradstep::formula
