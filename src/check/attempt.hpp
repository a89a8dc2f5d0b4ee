// How a typed answer stands to values that might lie behind it. docs/checking.md has the rules on
// how many digits an answer needs.
#pragma once

#include <span>

#include "check/response.hpp"
#include "number/digits.hpp"
#include "number/shape.hpp"

namespace gradstep::check {

/// Best first. A tensor fits as its worst entry does.
enum class Fit {
  Rounded,
  CutOff,
  OneUnit,  ///< Within one unit of the last place.
  None,
};

/// What is easily said of a wrong answer.
enum class Difference {
  Other,
  EntryCount,
  TooFewDigits,
  Sign,
  DecimalPoint,
  Transposed,
  LastDigit
};

/// A course's own margin. An answer within either one is right.
struct Tolerance {
  WideFloat absolute;
  WideFloat relative;
};

/// Reads "0.01" or "2%". Throws Error.
Tolerance read_tolerance(std::string_view text);

class Attempt {
 public:
  /// `asked` is how the problem wants its answers rounded. A count is never rounded.
  Attempt(std::vector<Typed> entries, const number::Rounding& asked, bool is_count)
      : entries_(std::move(entries)), asked_(asked), is_count_(is_count) {}

  const std::vector<Typed>& entries() const { return entries_; }

  /// An entry with fewer digits than are asked for counts as ending in zeros.
  Fit fit(const Values& values) const;
  bool is_within(const Tolerance& tolerance, const Values& values) const;
  /// Whether these are the typed numbers themselves, not just near them.
  bool equals(const Values& values) const;
  bool is_zero() const;
  /// The places of the entries that are neither rounded nor cut off from these values.
  std::vector<std::size_t> misfits(const Values& values) const;

  /// Whether each entry is within one unit of `right`, or within this share of it. For an update
  /// the share is of the change from `start`, if that is less; `start` is otherwise empty.
  bool is_near(const Values& right, const Values& start, double share) const;

  /// About how likely a stray answer that is this far from `right` is to hit one given value.
  double chance_of_hit(const Values& right) const;
  /// The largest difference of an entry.
  WideFloat distance(const Values& values) const;

  Difference difference(const Values& right, const number::Shape& shape) const;

 private:
  WideFloat unit_wanted(const Typed& typed, const WideFloat& value, const WideFloat& largest,
                        Fit as_typed) const;
  Fit fit_of(std::size_t entry, const WideFloat& value, const WideFloat& largest) const;

  std::vector<Typed> entries_;
  number::Rounding asked_;
  bool is_count_;
};

/// Whether `value` rounds to the digits typed, however few they are.
bool rounds_to(const WideFloat& value, const Typed& typed);
bool has_four_decimals(const Typed& typed);

/// Whether two numbers or lists agree to about 12 digits.
bool are_same(const WideFloat& a, const WideFloat& b);
bool are_same(const Values& a, const Values& b);

WideFloat largest_size(const Values& values);
Values scaled(Values values, const WideFloat& factor);
/// `shape` is that of `values`, a matrix.
Values transposed(const Values& values, const number::Shape& shape);

}  // namespace gradstep::check
