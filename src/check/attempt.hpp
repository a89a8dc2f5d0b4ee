// How a typed answer stands to values that might lie behind it.
#pragma once

#include <span>

#include "check/response.hpp"

namespace gradstep::check {

/// Best first. A tensor fits as its worst entry does.
enum class Fit {
  Rounded,
  CutOff,
  OneUnit,  ///< Within one unit of the last place.
  None,
};

/// A course's own margin. An answer within either one is right.
struct Tolerance {
  Figure absolute = 0;
  Figure relative = 0;
};

/// Reads "0.01" or "2%". Throws Error.
Tolerance read_tolerance(std::string_view text);

class Attempt {
 public:
  /// `asked` is how the problem wants its answers rounded.
  Attempt(std::vector<Typed> entries, const number::Rounding& asked)
      : entries_(std::move(entries)), asked_(asked) {}

  const std::vector<Typed>& entries() const { return entries_; }

  /// An entry with fewer digits than are asked for counts as ending in zeros.
  Fit fit(std::span<const Figure> values) const;
  bool is_within(const Tolerance& tolerance, std::span<const Figure> values) const;
  /// Whether these are the typed numbers themselves, not just near them.
  bool equals(std::span<const Figure> values) const;
  bool is_zero() const;
  /// The places of the entries that are neither rounded nor cut off from these values.
  std::vector<std::size_t> misfits(std::span<const Figure> values) const;

  /// About how likely a stray answer that is this far from `right` is to hit one given value.
  double chance_of_hit(std::span<const Figure> right) const;
  /// The largest difference of an entry.
  Figure distance(std::span<const Figure> values) const;

  /// A sentence on how a wrong answer differs from the right one, if that is easily said.
  std::string difference(const Figures& right, const number::Shape& shape) const;

 private:
  Figure unit_wanted(const Typed& typed, Figure value, Figure largest, Fit as_typed) const;
  Fit fit_of(std::size_t entry, Figure value, Figure largest) const;

  std::vector<Typed> entries_;
  number::Rounding asked_;
};

/// Whether two lists agree to about 12 digits.
bool are_same(std::span<const Figure> a, std::span<const Figure> b);

}  // namespace gradstep::check
