// Pasted LaTeX, rewritten in the Unicode notation that the tokenizer reads:
// \frac{1}{2}\|\hat{y} - y\|^2 becomes {{1}/{2}}‖yhat - y‖^2.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace gradstep::formula {

struct PlainText {
  struct Place {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  std::string text;
  std::vector<Place> places;  ///< Where each byte of `text` comes from in the LaTeX.
};

inline bool is_latex(std::string_view text) {
  return text.find_first_of("\\{$") != std::string_view::npos;
}

/// Throws a located Error for a command that has no meaning in a formula.
PlainText from_latex(std::string_view latex, Span origin);

/// What a command without arguments shows: "·" for "cdot", "θ" for "theta", "" for "left".
std::optional<std::string_view> latex_symbol(std::string_view command);

}  // namespace gradstep::formula
