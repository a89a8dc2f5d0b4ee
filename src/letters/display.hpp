// Terms as formulas: in our language for scripts, and in a textbook's symbols for readers.
#pragma once

#include <functional>
#include <map>

#include "document/document.hpp"
#include "letters/symbolic_plan.hpp"

namespace gradstep::letters {

/// Which of a line's indices are written, and which are the axes of a vector or a matrix.
struct Layout {
  algebra::Terms axes;
  algebra::NamedIndices named;
  bool is_row = false;
  bool indexes_sums = false;
};

/// What to write for a quantity in place of its symbol; empty to keep that.
using Replacement = std::function<formula::Expr(const Quantity&)>;

/// A value that is put in for a symbol, in brackets if it starts with a number: η(2w).
formula::Expr as_factor(const formula::Expr& value);

class Display {
 public:
  explicit Display(SymbolicPlan& symbols) : symbols_(symbols) {}

  /// A formula of our language. Throws NoMatrixForm.
  formula::Expr plain(algebra::Term term, const Layout& layout) const;
  /// The same in symbols, such as δᵢⱼ and ∂L/∂zᵢ. It still prints as the plain formula.
  formula::Expr shown(algebra::Term term, const Layout& layout,
                      const Replacement& replacement = {});

  /// All of a quantity at once.
  static Layout whole(const Quantity& quantity) {
    return {quantity.name.axes, {}, quantity.is_row};
  }
  /// For a line of working: with an index for the sample, and for every axis if these terms have no
  /// matrix form.
  Layout for_line(const Quantity& subject, const algebra::Terms& terms) const;

  /// "m × n"
  void append_shape(document::Prose& text, const algebra::Terms& sizes);
  /// Sentences on the symbols that have been shown so far and that a reader may not know.
  document::Prose legend() const;

 private:
  formula::Expr written(algebra::Term term, const Layout& layout, algebra::Style style) const;
  formula::Expr in_symbols(const formula::Expr& whole);
  formula::Expr with_indices(const formula::Expr& indexed);

  SymbolicPlan& symbols_;
  std::map<std::string, std::size_t> upper_axes_;  ///< Of each derivative shown, by its ask.
  std::map<std::string, document::Prose> legend_;
};

}  // namespace gradstep::letters
