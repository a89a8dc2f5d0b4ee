// The Arithmetic of doubles (see loops/packs.hpp), a register at a time and one at a time.
#pragma once

#include "kernels/loops/rows.hpp"
#include "kernels/vector/pack.hpp"

namespace gradstep::kernels::INSTRUCTION_SET {

/// `value`, unless a or b is a NaN: a failure must reach the final values.
template <class Pack>
Pack unless_failed(Pack a, Pack b, Pack value) {
  // NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself.
  return a == a ? (b == b ? value : b) : a;
}

/// A comparison of a and b as 1 or 0.
template <class Pack, class Condition>
Pack indicator(Pack a, Pack b, Condition holds) {
  return unless_failed(a, b, holds ? all<Pack>(1) : Pack{});
}

template <class Arithmetic, class Pack>
struct FloatingPoint {
  static Pack max(Pack a, Pack b) { return unless_failed(a, a, a > b ? a : b); }
  static Pack min(Pack a, Pack b) { return unless_failed(a, a, a < b ? a : b); }
  static Pack peak(Pack a, Pack b) { return max(a, b); }

  template <class Count>
  static Pack best_of(Operation operation, loops::Strided<double> row, Count count) {
    return loops::fold<Arithmetic>(row, count, [operation](Pack a, Pack b) {
      return operation == Operation::Min ? min(a, b) : max(a, b);
    });
  }

  template <class Count>
  static void mark_extremes(Operation operation, double* out, loops::Strided<double> row,
                            Count count) {
    const Pack best = best_of(operation, row, count);
    for (std::size_t place = 0; place < row.size * row.stride; place += row.stride) {
      const Pack entry = Arithmetic::load(row.first + place, count);
      Arithmetic::store(out + place, indicator(best, best, entry == best), count);
    }
  }
};

struct Single : loops::OneAtATime<Single, double>, FloatingPoint<Single, double> {};

struct Wide : FloatingPoint<Wide, Doubles> {
  using Number = double;
  using Pack = Doubles;
  static constexpr std::size_t width = pack_width;
  /// Four rows of this many sums, and their operands, fit in the 32 or 16 registers.
  static constexpr std::size_t tile_width = width == 8 ? 4 : width == 4 ? 3 : 2;

  static Pack load(const double* place, loops::Full) { return load_full(place); }
  static Pack load(const double* place, std::size_t count) { return load_part(place, count); }
  static void store(double* place, Pack x, loops::Full) { store_full(place, x); }
  static void store(double* place, Pack x, std::size_t count) { store_part(place, x, count); }
  static Pack spread(double value) { return all(value); }
  static double total(Pack x) { return totals(x, x, x, x)[0]; }

  template <std::size_t Size>
  static void store_totals(double* place, const Pack (&sums)[Size], bool add) {
    const Pack found = totals(sums[0], sums[1 % Size], sums[2 % Size], sums[3 % Size]);
    if constexpr (Size == width) {
      store_full(place, add ? load_full(place) + found : found);
    } else {
      store_part(place, add ? load_part(place, Size) + found : found, Size);
    }
  }
};

}  // namespace gradstep::kernels::INSTRUCTION_SET
