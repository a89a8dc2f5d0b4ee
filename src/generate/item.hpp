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

/// What a slip makes of an answer.
struct SlipValue {
  Option value;
  std::size_t right_entries = 0;
  /// The letter of an earlier answer that the slip changes too, where it would be charged.
  std::optional<std::string> shows_earlier;
};

struct Asked : solve::PosedAsk {
  std::vector<Option> options;   ///< For the whole answer, in multiple choice.
  std::vector<Gap> gaps;         ///< Otherwise, in a quiz: one for each entry.
  std::vector<SlipValue> slips;  ///< For a rubric: likeliest first, and each value once.
};

using Part = solve::PartOf<Asked>;

struct Item {
  std::string title;
  std::vector<document::Block> statement;
  std::vector<Part> parts;
  bool has_points = false;  ///< The problem has `parts`, and not just asks.
  document::Document key;

  double points() const;
};

enum class Key { None, Answers, Worked };

/// What a quiz site does to the numbers that it compares.
struct SiteArithmetic {
  int decimals = 0;     ///< It rounds what is typed to this many; 0 if it does not.
  int significant = 0;  ///< It keeps this many digits of a key.
  double smallest = 0;  ///< It cannot tell a smaller key from 0.
};

struct ItemStyle {
  Key key = Key::None;
  std::size_t choices = 0;             ///< 0 for open questions.
  std::optional<SiteArithmetic> site;  ///< For a quiz, which is written before any other file.
  bool slips = false;
  /// Only `fractions` and `certify` are read. They must not change within a family.
  solution::Options printing;
};

/// `random` places the options. Throws Error.
Item make_item(const Variant& variant, const ItemStyle& style, Random random);

}  // namespace gradstep::generate
