// What solving a problem gives: answers for scripts, and the working for readers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "document/document.hpp"
#include "formula/expr.hpp"
#include "number/digits.hpp"
#include "number/shape.hpp"

namespace gradstep::solution {

/// One number of an answer.
struct Entry {
  number::Real number;
  number::Printed printed;  ///< What the solution shows; a class's label if `is_label`.
  std::string in_full;      ///< A JSON number right to 12 digits or more; empty if `is_label`.
  bool is_label = false;
};

struct Answer {
  std::string ask;      ///< As typed.
  number::Shape shape;  ///< A column is flat and a single entry is a scalar.
  std::vector<Entry> entries;
  /// An answer in letters, which has no entries; or the closed form of those that it has.
  formula::Expr formula;
};

/// One scalar calculation of the working, for scripts.
struct Line {
  std::int64_t step = 0;
  std::string section;
  std::string name;
  formula::Expr formula;
  formula::Expr substitution;  ///< A constant formula.
  std::string text;
  formula::Expr symbol;
  bool exact = false;    ///< Of the substitution and the result alike.
  std::string equation;  ///< Its name in the plan.
  std::size_t entry = 0;
};

/// "(a)" for the ask numbered 0.
inline std::string letter_of_ask(std::size_t ask) {
  constexpr std::size_t letters = 26;
  return "(" + std::string(ask / letters + 1, static_cast<char>('a' + ask % letters)) + ")";
}

/// A part's own text, and what it gives the key to say, with the problem's numbers in them.
struct PartText {
  std::vector<document::Block> text;
  std::vector<document::Block> answer;
};

struct Solution {
  std::string title;
  bool certified = false;
  /// Why the digits are not proved, for the formats that have no room for a note; else empty.
  std::string unproved;
  std::vector<Answer> answers;
  std::vector<Line> lines;
  document::Document document;
  /// The exam question. Its first section is the statement, and its last the list of what to find.
  document::Document question;
  std::vector<document::Prose>
      ask_wordings;  ///< A sentence for each answer: "Find the loss L after step 3."
  std::vector<document::Prose> ask_names;  ///< Each answer's symbol, or words where it has none.
  std::vector<PartText> part_texts;        ///< Empty for a part that changes the problem.
  std::string mistake;    ///< The name of the slip that was made on purpose, if any.
  document::Trail trail;  ///< Only with `Options::figures`.
};

}  // namespace gradstep::solution
