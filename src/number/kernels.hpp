// The loops that do a plan's arithmetic, for certified reals and for doubles.
//
// Samples are a hidden innermost axis: a block of `lanes` samples stores entry i of sample s at
// [i * lanes + s]. A tensor that all samples share stores entry i at [i].
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "number/operation.hpp"

namespace gradstep::number {

enum class Primitive : std::uint8_t {
  /// out[first_entry + i] = operation(a[i], b[i]) for i < entries.
  Elementwise,
  /// out (rows x columns) = a (rows x inner) times b (inner x columns).
  MatMul,
  /// out[i] = a[table[i]], or 0 where table[i] is negative.
  Gather,
  /// out[j] = the sum of a[i] with table[i] == j, for j < entries; negative places are skipped.
  ScatterAdd,
  /// out[r] = the Max or Min (`operation`) of row r of a (rows x columns).
  RowExtreme,
  /// As RowExtreme with Max, but any entry near the largest will do, so it is never undecided.
  RowPeak,
  /// out (rows x columns) = each entry's share of its row's Max or Min, ties going by `ties`.
  RowWinners,
  /// out[i] = 1 where i + 1 is the value of a, else 0. a must be a whole number in 1..entries.
  OneHot,
  /// out (rows x columns) = the X with a (rows x rows) times X = b. A singular a is a MathError.
  Solve,
  /// out[0] = the determinant of a (rows x rows).
  Determinant,
  /// Fills a block from the shared a (entries x columns), whose column `Block::first` is lane 0.
  LoadSamples,
  /// Writes a block's samples into the shared out (rows x entries) from row `Block::done` on.
  /// Samples past the last row are dropped.
  StoreSamples,
  /// The shared out[i] = the sum of a[i] over all samples; the first block overwrites it.
  SumSamples,
  /// SumSamples of MatMul in one go, both operands varying by sample.
  MatMulSumSamples,
};

/// Who gets the gradient where several entries tie for the largest.
enum class Ties : std::uint8_t { First, Split, All };

/// How a kernel reads one operand.
struct Layout {
  bool by_entry = true;     ///< False: one entry stands for all (Elementwise only).
  bool by_sample = false;   ///< False: all lanes share it.
  bool transposed = false;  ///< Stored as the transpose (matrix products only).
};

/// Everything about one kernel call that is known before any value is.
struct Task {
  Primitive primitive = Primitive::Elementwise;
  Operation operation = Operation::Identity;
  Ties ties = Ties::First;
  Layout a;
  Layout b;
  std::size_t entries = 1;  ///< Of one sample's result.
  std::size_t first_entry = 0;
  std::size_t rows = 1;
  std::size_t inner = 1;
  std::size_t columns = 1;
  std::span<const std::int32_t> table;
};

/// The samples that one call works on. Shared tensors are computed with one lane.
struct Block {
  std::size_t lanes = 1;
  std::size_t first = 0;  ///< The place of lane 0 in the data set.
  std::size_t done = 0;   ///< Samples of this batch in earlier blocks.
};

/// Only an Elementwise `out` may be an operand. A failure on doubles leaves an infinity or a NaN.
template <class Number>
using Kernel = void (*)(const Task& task, const Block& block, Number* out, const Number* a,
                        const Number* b);

/// The loop for a task, on Real or on double; for doubles, in this processor's widest instructions.
template <class Number>
Kernel<Number> kernel_for(const Task& task);

class Real;
template <>
Kernel<Real> kernel_for<Real>(const Task& task);
template <>
Kernel<double> kernel_for<double>(const Task& task);

}  // namespace gradstep::number
