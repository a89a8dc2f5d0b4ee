// The calling thread's working precision: `certify` sets it and the arithmetic reads it.
#pragma once

#include <cstddef>

namespace gradstep::number::detail {

/// An interval narrower than 2^-tie_bits may be taken to lie on a tie.
inline constexpr int tie_bits = 256;

/// What a value becomes that does not fit a machine fraction, in the first two tries.
enum class Balls { None, OneDouble, TwoDoubles };

/// The defaults hold outside `certify`.
struct Precision {
  int bits = 256;                        ///< Of each end of an interval.
  std::size_t fraction_bits = 1U << 20;  ///< Two fractions that need more combine as intervals.
  bool certifying = false;
  Balls balls = Balls::None;
  bool last_try = false;      ///< No try with more bits will follow.
  bool ties_allowed = false;  ///< There are enough bits for `assume_tie`.
  bool tie_assumed = false;   ///< It has been called in this try.
};

/// The only state in this folder. `a + b` has no room for an argument, and a pointer to the
/// precision in each Real would make every number a third larger. `certify` sets this for the
/// length of one call and then resets it, so nothing passes from one call, or thread, to another.
inline constinit thread_local Precision precision;

/// Gives up this try, by throwing Undecided.
[[noreturn]] void undecided();

/// Records that a narrow interval is taken to lie on a tie. Undecided while it is too early to.
void assume_tie();

}  // namespace gradstep::number::detail
