// A question in the instructor's words: its `text`, and its lettered `parts` with their points.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "problem/markup.hpp"
#include "problem/overrides.hpp"
#include "problem/values.hpp"

namespace gradstep::problem {

inline constexpr std::size_t max_parts = 26;
inline constexpr double max_points = 10'000;

/// What a {{name}} stands for.
struct Quoted {
  std::string name;
  Path path;  ///< In the problem's file.
  /// One of these two; or neither, for a setting that the file leaves to its default.
  std::optional<Value> value;
  std::string words;
};

struct Part {
  Markup text;
  bool has_own_text = false;  ///< If not, `text` only tells what the part sets.
  Markup answer;              ///< For the key.
  double points = 1;
  std::size_t ask_count = 0;  ///< 0 for a part that is marked by hand.
  /// With `set`, the problem as this part changes it. That has this part alone, with its asks, and
  /// reads the same `Problem::numbers`. Without, the asks are the problem's own from `first_ask`.
  std::shared_ptr<const Structure> changed;
  std::size_t first_ask = 0;
};

struct Wording {
  std::optional<Markup> text;
  std::vector<Part> parts;  ///< None where the problem has a plain `ask`.
  std::vector<Quoted> quoted;
};

/// Reads `text` and `parts` of the problem `root`, if it has either, and gives `structure` the
/// parts' asks. `read_changed` reads a changed copy of `root` into the same numbers.
void read_wording(const Json& root, Structure& structure, Numbers& numbers,
                  const std::function<Structure(const Json&)>& read_changed);

/// A number from 0 to `most`, such as points or a share of them.
double read_amount(const Json& json, double most);

/// The structure's parts if it has any; otherwise its `asks` asks, as parts of one point each.
std::vector<Part> parts_of(const Structure& structure, std::size_t asks);

}  // namespace gradstep::problem
