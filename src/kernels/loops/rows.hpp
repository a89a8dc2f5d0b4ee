// The loops that look for the largest or smallest entry of each row.
#pragma once

#include "kernels/kernels.hpp"
#include "kernels/loops/packs.hpp"

namespace gradstep::kernels::loops {

/// Folds a pack of rows, one a lane, with `pick`.
template <class Arithmetic, class Number, class Count, class Pick>
typename Arithmetic::Pack fold(Strided<Number> row, Count count, Pick pick) {
  typename Arithmetic::Pack best = Arithmetic::load(row.first, count);
  for (std::size_t column = 1; column < row.size; ++column) {
    best = pick(best, Arithmetic::load(row.first + column * row.stride, count));
  }
  return best;
}

template <class Arithmetic, class Number = typename Arithmetic::Number>
struct Rows {
  using Pack = typename Arithmetic::Pack;

  template <auto Pick>
  static void extreme(const Task& task, const Block& block, Number* out, const Number* a,
                      const Number*) {
    const std::size_t lanes = block.lanes;
    for (std::size_t row = 0; row < task.rows; ++row, a += task.columns * lanes, out += lanes) {
      for_each_pack<Arithmetic>(lanes, [&](std::size_t start, auto count) {
        const Strided<Number> entries{a + start, task.columns, lanes};
        const auto pick = [](const Pack& x, const Pack& y) -> Pack { return Pick(x, y); };
        Arithmetic::store(out + start, fold<Arithmetic>(entries, count, pick), count);
      });
    }
  }

  static void winners(const Task& task, const Block& block, Number* out, const Number* a,
                      const Number*) {
    const std::size_t lanes = block.lanes;
    const std::size_t row_size = task.columns * lanes;
    for (std::size_t row = 0; row < task.rows; ++row, a += row_size, out += row_size) {
      for_each_pack<Arithmetic>(lanes, [&](std::size_t start, auto count) {
        const Strided<Number> entries{a + start, task.columns, lanes};
        Arithmetic::mark_extremes(task.operation, out + start, entries, count);
        if (task.ties == Ties::First) keep_first(out + start, row_size, lanes, count);
        if (task.ties == Ties::Split) split(out + start, row_size, lanes, count);
      });
    }
  }

 private:
  template <class Count>
  static void keep_first(Number* marks, std::size_t end, std::size_t stride, Count count) {
    Pack unclaimed = Arithmetic::spread(Number(1));
    for (std::size_t place = 0; place < end; place += stride) {
      const Pack share = Arithmetic::load(marks + place, count) * unclaimed;
      unclaimed = unclaimed - share;
      Arithmetic::store(marks + place, share, count);
    }
  }

  template <class Count>
  static void split(Number* marks, std::size_t end, std::size_t stride, Count count) {
    Pack tied{};
    for (std::size_t place = 0; place < end; place += stride) {
      tied = tied + Arithmetic::load(marks + place, count);
    }
    const Pack share = Arithmetic::spread(Number(1)) / tied;
    for (std::size_t place = 0; place < end; place += stride) {
      Arithmetic::store(marks + place, Arithmetic::load(marks + place, count) * share, count);
    }
  }
};

}  // namespace gradstep::kernels::loops
