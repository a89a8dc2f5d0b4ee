// One variant as a question of an exam or a quiz, with its key. It holds no markup.
#pragma once

#include <string>
#include <vector>

#include "generate/family.hpp"
#include "generate/options.hpp"

namespace gradstep::generate {

inline constexpr std::size_t max_gaps = 200;  ///< In one item.

/// A number to type, and how far from it an entry may be.
struct Target {
  number::Real value;
  number::Real tolerance;
  document::Prose explanation;  ///< Of a slip's value.
};

/// A place for one entry of an answer. Either it has options, or a number is typed into it.
struct Gap {
  Target right;
  std::vector<Target> slips;
  std::vector<Option> options;
};

/// One ask.
struct Part {
  solution::Answer answer;
  document::Prose wording;
  std::vector<Option> options;  ///< For the whole answer, in multiple choice.
  std::vector<Gap> gaps;        ///< Otherwise, in a quiz: one for each entry.
};

struct Item {
  /// Its first section is the statement, and its last lists what to find.
  document::Document question;
  std::vector<Part> parts;
  document::Document key;
};

enum class Key { None, Answers, Worked };

struct ItemStyle {
  Key key = Key::None;
  std::size_t choices = 0;  ///< 0 for open questions.
  bool gaps = false;
  /// A quiz site takes what is smaller than this for 0, so such an entry gets options.
  double smallest_typed = 0;
  /// Only `fractions` and `certify` are read. They must not change within a family.
  solution::Options printing;
};

/// `random` places the options. Throws Error.
Item make_item(const Variant& variant, const ItemStyle& style, Random random);

}  // namespace gradstep::generate
