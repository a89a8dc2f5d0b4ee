// exp, ln and their relatives on packs of doubles, each within a few units in the last place.
//
// exp:  x = n·ln 2 + r with |r| ≤ ½·ln 2, so eˣ = 2ⁿ·(1 + (eʳ − 1)), by Taylor's series to r¹³.
// ln:   x = 2ⁿ·m with √½ ≤ m < √2, and ln m = 2·artanh s for s = (m − 1)/(m + 1), to s²¹.
//
// There are no branches, and a NaN goes through every step. They stay out of line so that a value
// gives the same bits wherever in an array it lies.
#pragma once

#include <limits>
#include <numbers>

#include "kernels/vector/pack.hpp"
#include "number/ln2.hpp"

namespace gradstep::kernels::INSTRUCTION_SET {

using number::ln2_high;
using number::ln2_low;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;
constexpr int fraction_bits = 52;
constexpr int exponent_bias = 1023;

/// Adding this rounds a small number to a whole one, and leaves that in the sum's lowest bits.
constexpr double rounder = 0x1.8p52;

inline Doubles magnitude(Doubles x) {
  return from_bits(bits_of(x) & ~sign_bit);
}

/// 2ⁿ, given n + rounder.
inline Doubles power_of_two(Doubles shifted) {
  return from_bits((bits_of(shifted) + exponent_bias) << fraction_bits);
}

/// eʳ − 1 for r = x − n·ln 2. The terms are paired (Estrin) so that few wait for one another.
inline Doubles reduced_expm1(Doubles x, Doubles n) {
  const Doubles r = (x - n * ln2_high) - n * ln2_low;
  const Doubles r2 = r * r;
  const Doubles r4 = r2 * r2;
  const Doubles low = (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
  const Doubles middle = (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
  const Doubles high =
      (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
  return r + r2 * (low + r4 * (middle + r4 * high));
}

[[gnu::noinline]] inline Doubles exponential(Doubles x) {
  // Where the result is 0, work on 0 instead: an underflow is slow on many processors.
  const auto vanishes = x < -746.0;
  const Doubles bounded = vanishes ? Doubles{} : (x > 710.0 ? all(710) : x);
  const Doubles n = (bounded * std::numbers::log2e + rounder) - rounder;
  // 2ⁿ itself may be out of range where the result is not, so it comes in two factors.
  const Doubles half = n * 0.5 + rounder;
  const Doubles first = power_of_two(half);
  const Doubles second = vanishes ? Doubles{} : power_of_two((n - (half - rounder)) + rounder);
  return (first + first * reduced_expm1(bounded, n)) * second;
}

/// 1/(1 + e⁻ˣ), or eˣ/(1 + eˣ) below 0, where e⁻ˣ could overflow.
inline Doubles logistic(Doubles x) {
  const Doubles small = exponential(-magnitude(x));
  return (x < 0.0 ? small : all(1)) / (1.0 + small);
}

/// tanh |x| = g/(g + 2) with g = e^(2|x|) − 1, found without cancellation. It is 1 from 20 on.
[[gnu::noinline]] inline Doubles hyperbolic_tangent(Doubles x) {
  const Doubles size = magnitude(x);
  const Doubles twice = size > 20.0 ? all(40) : size + size;
  const Doubles shifted = twice * std::numbers::log2e + rounder;
  const Doubles scale = power_of_two(shifted);
  const Doubles growth = scale * reduced_expm1(twice, shifted - rounder) + (scale - 1.0);
  return from_bits(bits_of(growth / (growth + 2.0)) | (bits_of(x) & sign_bit));
}

/// (2·artanh s − 2s)/s for z = s².
inline Doubles artanh_tail(Doubles z) {
  const Doubles z2 = z * z;
  const Doubles z4 = z2 * z2;
  const Doubles low = (2.0 / 3 + z * (2.0 / 5)) + z2 * (2.0 / 7 + z * (2.0 / 9));
  const Doubles middle = (2.0 / 11 + z * (2.0 / 13)) + z2 * (2.0 / 15 + z * (2.0 / 17));
  return z * (low + z4 * (middle + z4 * (2.0 / 19 + z * (2.0 / 21))));
}

[[gnu::noinline]] inline Doubles logarithm(Doubles x) {
  const auto subnormal = x < 0x1p-1022;
  const Bits normal = bits_of(subnormal ? x * 0x1p54 : x);
  // The offset makes the exponent step up at √2 rather than at 2.
  const Bits offset = bits_of(all(1)) - bits_of(all(std::numbers::sqrt2 / 2));
  const Bits exponent = (normal + offset) >> fraction_bits;
  const Doubles f = from_bits(normal - ((exponent - exponent_bias) << fraction_bits)) - 1.0;
  const Doubles n = from_bits(exponent + bits_of(all(rounder))) -
                    (subnormal ? all(rounder + exponent_bias + 54) : all(rounder + exponent_bias));
  // 2s = f − s·f, which leaves the exact f as the leading term.
  const Doubles s = f / (2.0 + f);
  const Doubles result = n * ln2_high + (f - (s * (f - artanh_tail(s * s)) - n * ln2_low));
  const Doubles outside = x == 0.0 ? all(-infinity) : all(not_a_number);
  return x > 0.0 ? (x < infinity ? result : x) : outside;
}

/// ln(1 + x) = ln u + (what rounding u = 1 + x lost)/u.
inline Doubles logarithm_1p(Doubles x) {
  const Doubles u = 1.0 + x;
  const Doubles rough = logarithm(u);
  return magnitude(rough) < infinity ? rough + (x - (u - 1.0)) / u : rough;
}

}  // namespace gradstep::kernels::INSTRUCTION_SET
