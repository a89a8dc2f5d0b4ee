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
  bool last_try = false;
  bool ties_allowed = false;
  bool tie_assumed = false;
};

inline constinit thread_local Precision precision;

[[noreturn]] void undecided();

/// Records that a narrow interval is taken to lie on a tie. Undecided while it is too early to.
void assume_tie();

}  // namespace gradstep::number::detail
