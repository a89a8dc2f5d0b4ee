// The loops that move numbers: by a table, between a data set and a block, and into sums.
#pragma once

#include "kernels/kernels.hpp"
#include "kernels/loops/packs.hpp"

namespace gradstep::kernels::loops {

template <class Arithmetic, class Number = typename Arithmetic::Number>
struct Moves {
  using Pack = typename Arithmetic::Pack;

  static void gather(const Task& task, const Block& block, Number* out, const Number* a,
                     const Number*) {
    const std::size_t lanes = block.lanes;
    for (const std::int32_t place : task.table) {
      if (place < 0) {
        clear(out, lanes);
      } else {
        copy(out, a + place * lanes, lanes);
      }
      out += lanes;
    }
  }

  static void scatter_add(const Task& task, const Block& block, Number* out, const Number* a,
                          const Number*) {
    const std::size_t lanes = block.lanes;
    clear(out, task.entries * lanes);
    for (const std::int32_t place : task.table) {
      if (place >= 0) add(out + place * lanes, a, lanes);
      a += lanes;
    }
  }

  static void load_samples(const Task& task, const Block& block, Number* out, const Number* a,
                           const Number*) {
    for (std::size_t entry = 0; entry < task.entries; ++entry) {
      copy(out + entry * block.lanes, a + entry * task.columns + block.first, block.lanes);
    }
  }

  static void store_samples(const Task& task, const Block& block, Number* out, const Number* a,
                            const Number*) {
    for (std::size_t lane = 0; lane < block.lanes && block.done + lane < task.rows; ++lane) {
      Number* row = out + (block.done + lane) * task.entries;
      for (std::size_t entry = 0; entry < task.entries; ++entry) {
        row[entry] = a[entry * block.lanes + lane];
      }
    }
  }

  static void sum_samples(const Task& task, const Block& block, Number* out, const Number* a,
                          const Number*) {
    const std::size_t lanes = block.lanes;
    for (std::size_t entry = 0; entry < task.entries; ++entry, a += lanes) {
      Pack sum{};
      for_each_pack<Arithmetic>(lanes, [&](std::size_t start, auto count) {
        sum = sum + Arithmetic::load(a + start, count);
      });
      out[entry] = block.done > 0 ? out[entry] + Arithmetic::total(sum) : Arithmetic::total(sum);
    }
  }

 private:
  static void clear(Number* out, std::size_t size) {
    for_each_pack<Arithmetic>(size, [&](std::size_t start, auto count) {
      Arithmetic::store(out + start, Pack{}, count);
    });
  }

  static void copy(Number* out, const Number* from, std::size_t size) {
    for_each_pack<Arithmetic>(size, [&](std::size_t start, auto count) {
      Arithmetic::store(out + start, Arithmetic::load(from + start, count), count);
    });
  }

  static void add(Number* out, const Number* terms, std::size_t size) {
    for_each_pack<Arithmetic>(size, [&](std::size_t start, auto count) {
      Pack sum = Arithmetic::load(out + start, count);
      sum = sum + Arithmetic::load(terms + start, count);
      Arithmetic::store(out + start, sum, count);
    });
  }
};

}  // namespace gradstep::kernels::loops
