// The loops that do a plan's arithmetic, for certified reals and for doubles.
//
// Samples are a hidden innermost axis: a block of `lanes` samples stores entry i of sample s at
// [i * lanes + s]. A tensor that all samples share stores entry i at [i].
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/noise.hpp"
#include "number/task.hpp"

namespace gradstep::number {
class Real;
}

namespace gradstep::kernels {

using number::Layout;
using number::Operation;
using number::Primitive;
using number::Real;
using number::Task;
using number::Ties;

/// The samples that one call works on. Shared tensors are computed with one lane.
struct Block {
  std::size_t lanes = 1;
  std::size_t first = 0;   ///< The place of lane 0 in the data set.
  std::size_t done = 0;    ///< Samples of this batch in earlier blocks.
  Noise* noise = nullptr;  ///< For perturbed kernels.
};

/// Only an Elementwise `out` may be an operand. A failure on doubles leaves an infinity or a NaN.
template <class Number>
using Kernel = void (*)(const Task& task, const Block& block, Number* out, const Number* a,
                        const Number* b);

/// The loop for a task, on Real or on double; for doubles, in this processor's widest instructions.
template <class Number>
Kernel<Number> kernel_for(const Task& task);

template <>
Kernel<Real> kernel_for<Real>(const Task& task);
template <>
Kernel<double> kernel_for<double>(const Task& task);

/// As kernel_for<double>, with `Block::noise` in what it rounds. Sums and matrix products are left
/// as they are: the noise in their terms is far larger than their own rounding.
Kernel<double> perturbed_kernel_for(const Task& task);

}  // namespace gradstep::kernels
