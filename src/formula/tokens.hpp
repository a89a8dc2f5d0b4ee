// The words of a formula. What is pasted from a PDF or from LaTeX gets its ASCII spelling here.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace gradstep::formula {

struct Token {
  enum class Type {
    Number,
    Fraction,  ///< One character such as ½; `text` is "1/2".
    Name,
    Raised,  ///< An exponent in superscript; `text` is "2", "-1", "t" or "T".
    Mark,    ///< A layer's or a sample's number in superscript: `text` is "2" for ⁽²⁾.
    Symbol,
    End,
  };
  Type type = Type::End;
  std::string text;
  std::size_t begin = 0;
  std::size_t end = 0;
  bool follows_space = false;

  bool is(std::string_view symbol) const { return type == Type::Symbol && text == symbol; }
};

/// The tokens of `text`, closed by an End. Throws Error at a character that has no meaning.
std::vector<Token> tokenize(std::string_view text, Span origin);

}  // namespace gradstep::formula
