// A register of doubles in the instruction set that this file is being compiled for.
//
// This folder is compiled once for each instruction set, with INSTRUCTION_SET naming a namespace of
// its own. It must call no library template that could be left out of line: the linker would keep
// one set's copy for the whole program.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__AVX2__)
#include <immintrin.h>
#endif

namespace gradstep::kernels::INSTRUCTION_SET {

#if defined(__AVX512F__)
constexpr std::size_t pack_width = 8;
#elif defined(__AVX2__)
constexpr std::size_t pack_width = 4;
#else
constexpr std::size_t pack_width = 2;
#endif

using Doubles [[gnu::vector_size(pack_width * sizeof(double))]] = double;
using Bits [[gnu::vector_size(pack_width * sizeof(double))]] = std::uint64_t;

inline Bits bits_of(Doubles x) {
  return reinterpret_cast<Bits>(x);
}

inline Doubles from_bits(Bits x) {
  return reinterpret_cast<Doubles>(x);
}

inline std::uint64_t bits_of(double x) {
  return __builtin_bit_cast(std::uint64_t, x);
}

inline double from_bits(std::uint64_t x) {
  return __builtin_bit_cast(double, x);
}

/// Copies of a value, as a pack or as a plain double. Subtracting 0 keeps even the sign of a zero.
template <class Pack = Doubles>
Pack all(double value) {
  return value - Pack{};
}

using Unaligned [[gnu::aligned(alignof(double))]] = Doubles;

inline Doubles load_full(const double* place) {
  return *reinterpret_cast<const Unaligned*>(place);
}

inline void store_full(double* place, Doubles x) {
  *reinterpret_cast<Unaligned*>(place) = x;
}

// load_part and store_part touch the first `count` numbers only, for 0 < count < pack_width.
// totals(a, b, c, d) has the sum of each pack in its first places, as many as there is room for.
#if defined(__AVX512F__)

inline __mmask8 first_lanes(std::size_t count) {
  return static_cast<__mmask8>((1U << count) - 1);
}

inline Doubles load_part(const double* place, std::size_t count) {
  return _mm512_maskz_loadu_pd(first_lanes(count), place);
}

inline void store_part(double* place, Doubles x, std::size_t count) {
  _mm512_mask_storeu_pd(place, first_lanes(count), x);
}

/// x₀ + x₁, y₀ + y₁, x₂ + x₃, y₂ + y₃, ...
inline Doubles add_neighbours(Doubles x, Doubles y) {
  return __builtin_shufflevector(x, y, 0, 8, 2, 10, 4, 12, 6, 14) +
         __builtin_shufflevector(x, y, 1, 9, 3, 11, 5, 13, 7, 15);
}

inline Doubles totals(Doubles a, Doubles b, Doubles c, Doubles d) {
  const Doubles x = add_neighbours(a, b);
  const Doubles y = add_neighbours(c, d);
  const Doubles halves = __builtin_shufflevector(x, y, 0, 1, 8, 9, 4, 5, 12, 13) +
                         __builtin_shufflevector(x, y, 2, 3, 10, 11, 6, 7, 14, 15);
  return halves + __builtin_shufflevector(halves, halves, 4, 5, 6, 7, 0, 1, 2, 3);
}

inline Doubles square_root(Doubles x) {
  return _mm512_maskz_sqrt_pd(first_lanes(pack_width), x);
}

#elif defined(__AVX2__)

inline Doubles load_part(const double* place, std::size_t count) {
  return Doubles{place[0], count > 1 ? place[1] : 0, count > 2 ? place[2] : 0, 0};
}

inline void store_part(double* place, Doubles x, std::size_t count) {
  place[0] = x[0];
  if (count > 1) place[1] = x[1];
  if (count > 2) place[2] = x[2];
}

inline Doubles totals(Doubles a, Doubles b, Doubles c, Doubles d) {
  const Doubles x = _mm256_hadd_pd(a, b);
  const Doubles y = _mm256_hadd_pd(c, d);
  return __builtin_shufflevector(x, y, 0, 1, 4, 5) + __builtin_shufflevector(x, y, 2, 3, 6, 7);
}

inline Doubles square_root(Doubles x) {
  return _mm256_sqrt_pd(x);
}

#else

inline Doubles load_part(const double* place, std::size_t) {
  return Doubles{place[0], 0};
}

inline void store_part(double* place, Doubles x, std::size_t) {
  place[0] = x[0];
}

inline Doubles totals(Doubles a, Doubles b, Doubles, Doubles) {
  return Doubles{a[0], b[0]} + Doubles{a[1], b[1]};
}

inline Doubles square_root(Doubles x) {
  return Doubles{__builtin_sqrt(x[0]), __builtin_sqrt(x[1])};
}

#endif

}  // namespace gradstep::kernels::INSTRUCTION_SET
