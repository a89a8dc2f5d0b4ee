// Which loop does which primitive.
#pragma once

#include "kernels/loops/moves.hpp"
#include "kernels/loops/products.hpp"
#include "kernels/loops/rows.hpp"

namespace gradstep::kernels::loops {

/// A loop that runs along the lanes has nothing to fill a pack with when there is one lane.
template <class Number, Kernel<Number> Several, Kernel<Number> One>
void by_lanes(const Task& task, const Block& block, Number* out, const Number* a, const Number* b) {
  // NOLINTNEXTLINE(bugprone-branch-clone): the two are the same only for Real.
  (block.lanes == 1 ? One : Several)(task, block, out, a, b);
}

/// The loop for a task in the arithmetic `Wide`, or in `Single` (of width 1) where that suits
/// better. Null for Elementwise and for the primitives that go sample by sample.
template <class Wide, class Single, class Number = typename Wide::Number>
Kernel<Number> choose(const Task& task) {
  using W = Rows<Wide>;
  using S = Rows<Single>;
  switch (task.primitive) {
    case Primitive::MatMul: return Products<Wide>::multiply;
    case Primitive::MatMulSumSamples: return Products<Wide>::multiply_and_sum;
    case Primitive::Gather: return by_lanes<Number, Moves<Wide>::gather, Moves<Single>::gather>;
    case Primitive::ScatterAdd:
      return by_lanes<Number, Moves<Wide>::scatter_add, Moves<Single>::scatter_add>;
    case Primitive::LoadSamples:
      return by_lanes<Number, Moves<Wide>::load_samples, Moves<Single>::load_samples>;
    case Primitive::StoreSamples: return Moves<Single>::store_samples;
    case Primitive::SumSamples:
      return by_lanes<Number, Moves<Wide>::sum_samples, Moves<Single>::sum_samples>;
    case Primitive::RowExtreme:
      if (task.operation == Operation::Min) {
        return by_lanes<Number, W::template extreme<Wide::min>, S::template extreme<Single::min>>;
      }
      return by_lanes<Number, W::template extreme<Wide::max>, S::template extreme<Single::max>>;
    case Primitive::RowPeak:
      return by_lanes<Number, W::template extreme<Wide::peak>, S::template extreme<Single::peak>>;
    case Primitive::RowWinners: return by_lanes<Number, W::winners, S::winners>;
    default: return nullptr;
  }
}

}  // namespace gradstep::kernels::loops
