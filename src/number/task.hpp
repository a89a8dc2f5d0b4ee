// The operations on tensors from which every plan is built. src/kernels has their loops.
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
  /// As RowExtreme with Max, but any number near the largest will do, so it is never undecided.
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

}  // namespace gradstep::number
