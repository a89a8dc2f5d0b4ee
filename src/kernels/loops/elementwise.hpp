// The loop of the element-wise operations.
#pragma once

#include "kernels/kernels.hpp"
#include "kernels/loops/packs.hpp"

namespace gradstep::kernels::loops {

/// out = function(a, b), or function(a) unless `Binary`, over a block.
///
/// The work is a number of runs of neighbouring results. Usually the whole block is one run; it is
/// one run an entry when an operand varies by entry alone or by sample alone.
template <class Arithmetic, bool Binary, class Number, class Function>
[[gnu::always_inline]] inline void elementwise(const Task& task, const Block& block, Number* out,
                                               const Number* a, const Number* b,
                                               Function function) {
  const std::size_t lanes = block.lanes;
  const Layout of_a = task.a;
  const Layout of_b = Binary ? task.b : task.a;
  const bool one_run =
      lanes == 1 || (of_a.by_entry == of_a.by_sample && of_b.by_entry == of_b.by_sample);
  const std::size_t runs = one_run ? 1 : task.entries;
  const std::size_t length = one_run ? task.entries * lanes : lanes;
  const bool a_moves = one_run ? of_a.by_entry : of_a.by_sample;
  const bool b_moves = one_run ? of_b.by_entry : of_b.by_sample;
  const auto run_stride = [lanes](Layout layout) -> std::size_t {
    return layout.by_entry ? (layout.by_sample ? lanes : 1) : 0;
  };

  out += task.first_entry * lanes;
  for (std::size_t run = 0; run < runs; ++run, out += length) {
    for_each_pack<Arithmetic>(length, [&](std::size_t start, auto count) {
      const auto& left = read<Arithmetic>(a, a_moves, start, count);
      if constexpr (Binary) {
        const auto& right = read<Arithmetic>(b, b_moves, start, count);
        Arithmetic::store(out + start, function(left, right), count);
      } else {
        Arithmetic::store(out + start, function(left), count);
      }
    });
    a += run_stride(of_a);
    if constexpr (Binary) b += run_stride(of_b);
  }
}

}  // namespace gradstep::kernels::loops
