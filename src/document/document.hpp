// A worked solution or a report as data. It holds no markup: each writer in render/ lays it out.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "document/figure.hpp"
#include "document/prose.hpp"
#include "formula/expr.hpp"

namespace gradstep::document {

enum class Tone { Plain, Good, Bad, Note };

struct Paragraph {
  Prose text;
  Tone tone = Tone::Plain;
};

struct Term {
  formula::Expr expr;
  bool exact = true;  ///< Whether "=" or "≈" stands before it.
};

/// subject = term = term ≈ term: usually a symbol, its formula, the substitution and the result.
struct Calculation {
  formula::Expr subject;
  std::vector<Term> terms;
  Prose remark;         ///< A few words after it: "after step 3".
  bool nested = false;  ///< It works out one entry or one sample of the calculation above it.
  std::string letter;   ///< Of the part of the question that it answers: "(a)".
};

/// Short statements side by side under one label: "Given   x = 0.5   y = 1".
struct Facts {
  std::string label;
  std::vector<Calculation> items;
  Prose remark;  ///< In brackets after the items; without any, it is the plain text of the line.
  bool is_list_item = false;  ///< Its label is a letter or a bullet, in a narrow margin.
};

struct Table {
  Prose caption;
  std::vector<Prose> header;
  std::vector<std::vector<Prose>> rows;
};

using Block = std::variant<Paragraph, Calculation, Facts, Table, Figure>;

struct Section {
  enum class Kind {
    Plain,    ///< Unnumbered, and maybe without a heading: the givens, a closing table.
    Part,     ///< Opens a group of stages, such as "Step 2"; their numbers start again.
    Stage,    ///< One numbered stage of the working: "1. Look ahead".
    Answers,  ///< Its calculations are the answers, to be set off or boxed.
  };
  /// Names the sections that code looks for. A document has at most one of each but `Other`.
  enum class Id {
    Other,
    Statement,  ///< Of a question: all but what to find.
    Asks,       ///< Of a question: what to find.
    Givens,
    FirstForwardPass,
    Answers,
  };

  Kind kind = Kind::Plain;
  std::string heading;
  Prose why;  ///< A sentence after the heading.
  std::vector<Block> blocks;
  Id id = Id::Other;
};

struct Document {
  std::string title;
  std::vector<Section> sections;

  /// Null if there is no such section.
  Section* find(Section::Id id);
  /// Throws std::out_of_range if there is no such section.
  Section& at(Section::Id id);
  const Section& at(Section::Id id) const;
  /// Adds a section before the one with this id, or at the end if there is none.
  void insert_before(Section::Id id, Section section);
  /// Adds a section after the one with this id, or at the start if there is none.
  void insert_after(Section::Id id, Section section);
};

}  // namespace gradstep::document
