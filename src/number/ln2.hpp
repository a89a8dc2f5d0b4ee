// ln 2 = high + low to within 2^-85, for reducing the arguments of exp and ln (Cody and Waite).
#pragma once

namespace gradstep::number {

/// It has 32 bits, so a small multiple of it is exact.
inline constexpr double ln2_high = 0x1.62e42feep-1;
inline constexpr double ln2_low = 0x1.a39ef35793c76p-33;

}  // namespace gradstep::number
