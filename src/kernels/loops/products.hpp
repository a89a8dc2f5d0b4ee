// Matrix products. With samples innermost, nearly every one takes one of two forms, and both read
// their operands where they lie, a tile of results at a time, with the tile's sums in registers:
//
//   combinations   out(i, :) = Σₖ weight(i, k) · run(k, :)    a shared matrix times samples
//   dot products   out(i, j) = Σₖ a(i, k, :) · b(k, j, :)     a product summed over samples
//
// where ":" is a run of neighbouring numbers. The loops over a tile are unrolled by pragma, which
// comes early enough for the compiler to keep the sums out of memory.
#pragma once

#include <type_traits>

#include "kernels/kernels.hpp"
#include "kernels/loops/packs.hpp"

namespace gradstep::kernels::loops {

template <class Arithmetic, class Number = typename Arithmetic::Number>
class Products {
 public:
  static void multiply(const Task& task, const Block& block, Number* out, const Number* a,
                       const Number* b) {
    const std::size_t lanes = block.lanes;
    const Matrix left = matrix(a, task.a, task.rows, task.inner, lanes);
    const Matrix right = matrix(b, task.b, task.inner, task.columns, lanes);
    if (lanes == 1) {
      single_sample(task, out, left, right);
    } else if (task.a.by_sample == task.b.by_sample) {
      lane_by_lane(task, lanes, out, left, right);
    } else if (task.b.by_sample) {
      shared_left(task, lanes, out, left, right);
    } else {
      shared_right(task, lanes, out, left, right);
    }
  }

  static void multiply_and_sum(const Task& task, const Block& block, Number* out, const Number* a,
                               const Number* b) {
    const std::size_t lanes = block.lanes;
    const Matrix left = matrix(a, task.a, task.rows, task.inner, lanes);
    const Matrix right = matrix(b, task.b, task.inner, task.columns, lanes);
    const bool one_run = left.across == lanes && right.down == lanes;
    dot_products({out, left, right, task.rows, task.columns, one_run ? 1 : task.inner,
                  one_run ? task.inner * lanes : lanes, block.done > 0});
  }

 private:
  using Pack = typename Arithmetic::Pack;
  static constexpr std::size_t width = Arithmetic::width;
  static constexpr std::size_t tile_width = Arithmetic::tile_width;
  static constexpr std::size_t tile_height = width == 1 ? 1 : 4;

  /// Entry (i, j) starts at first[i * down + j * across].
  struct Matrix {
    const Number* first;
    std::size_t down;
    std::size_t across;

    const Number* at(std::size_t i, std::size_t j) const { return first + i * down + j * across; }
    Matrix transposed() const { return {first, across, down}; }
  };

  struct Combinations {
    Number* out;
    std::size_t out_stride;
    std::size_t rows;
    Matrix weights;
    Strided<Number> runs;
    std::size_t length;
  };

  struct DotProducts {
    Number* out;
    Matrix a;
    Matrix b;
    std::size_t rows;
    std::size_t columns;
    std::size_t runs;
    std::size_t length;
    bool add;  ///< To what `out` holds.
  };

  /// A vector's entries are neighbours both down and across, however it is stored.
  static Matrix matrix(const Number* first, Layout layout, std::size_t rows, std::size_t columns,
                       std::size_t lanes) {
    const std::size_t entry = layout.by_sample ? lanes : 1;
    if (rows == 1 || columns == 1) return {first, entry, entry};
    return layout.transposed ? Matrix{first, entry, rows * entry}
                             : Matrix{first, columns * entry, entry};
  }

  /// With no lanes to run along, runs along whichever axis has its entries side by side.
  static void single_sample(const Task& task, Number* out, const Matrix& a, const Matrix& b) {
    if (task.columns > 1 && b.across == 1) {
      shared_left(task, 1, out, a, b);
    } else if (task.columns == 1 && task.rows > 1 && a.down == 1) {
      combinations({out, 0, 1, b.transposed(), {a.first, task.inner, a.across}, task.rows});
    } else {
      const bool one_run = a.across == 1;
      dot_products({out, a, b, task.rows, task.columns, one_run ? 1 : task.inner,
                    one_run ? task.inner : 1, false});
    }
  }

  static void shared_left(const Task& task, std::size_t lanes, Number* out, const Matrix& a,
                          const Matrix& b) {
    const std::size_t out_stride = task.columns * lanes;
    const bool one_run = b.across == lanes;
    for (std::size_t j = 0; j < (one_run ? 1 : task.columns); ++j) {
      const Strided<Number> runs{b.at(0, j), task.inner, b.down};
      combinations({out + j * lanes, out_stride, task.rows, a, runs, one_run ? out_stride : lanes});
    }
  }

  static void shared_right(const Task& task, std::size_t lanes, Number* out, const Matrix& a,
                           const Matrix& b) {
    for (std::size_t i = 0; i < task.rows; ++i, out += task.columns * lanes) {
      const Strided<Number> runs{a.at(i, 0), task.inner, a.across};
      combinations({out, lanes, task.columns, b.transposed(), runs, lanes});
    }
  }

  static void lane_by_lane(const Task& task, std::size_t lanes, Number* out, const Matrix& a,
                           const Matrix& b) {
    for (std::size_t i = 0; i < task.rows; ++i) {
      for (std::size_t j = 0; j < task.columns; ++j, out += lanes) {
        for_each_pack<Arithmetic>(lanes, [&](std::size_t start, auto count) {
          Pack sum{};
          for (std::size_t k = 0; k < task.inner; ++k) {
            sum = sum + read<Arithmetic>(a.at(i, k), task.a.by_sample, start, count) *
                            read<Arithmetic>(b.at(k, j), task.b.by_sample, start, count);
          }
          Arithmetic::store(out + start, sum, count);
        });
      }
    }
  }

  /// Calls visit(start, size) for tiles that cover start..end, `Size` at a time and then smaller.
  /// The size is a compile-time constant.
  template <std::size_t Size, class Visit>
  [[gnu::always_inline]] static void for_each_tile(std::size_t start, std::size_t end,
                                                   Visit visit) {
    for (; start + Size <= end; start += Size) {
      visit(start, std::integral_constant<std::size_t, Size>{});
    }
    if constexpr (Size > 1) {
      if (start < end) for_each_tile<Size - 1>(start, end, visit);
    }
  }

  /// A strip of the runs stays in the cache while all the weights pass over it.
  static void combinations(const Combinations& job) {
    const std::size_t full_packs = job.length / width;
    for_each_tile<tile_width>(0, full_packs, [&](std::size_t pack, auto packs) {
      combine_strip<decltype(packs)::value>(job, pack * width, Full{});
    });
    if constexpr (width > 1) {
      if (job.length % width > 0) combine_strip<1>(job, full_packs * width, job.length % width);
    }
  }

  template <std::size_t Packs, class Count>
  [[gnu::noinline]] static void combine_strip(const Combinations& job, std::size_t start,
                                              Count count) {
    for_each_tile<tile_height>(0, job.rows, [&](std::size_t row, auto rows) {
      combine_tile<decltype(rows)::value, Packs>(job, row, start, count);
    });
  }

  template <std::size_t Height, std::size_t Packs, class Count>
  [[gnu::always_inline]] static void combine_tile(const Combinations& job, std::size_t row,
                                                  std::size_t start, Count count) {
    Pack sums[Height][Packs]{};
    for (std::size_t k = 0; k < job.runs.size; ++k) {
      const Number* run = job.runs.first + k * job.runs.stride + start;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < Height; ++i) {
        const auto& weight = Arithmetic::spread(*job.weights.at(row + i, k));
#pragma GCC unroll 4
        for (std::size_t j = 0; j < Packs; ++j) {
          sums[i][j] = sums[i][j] + weight * Arithmetic::load(run + j * width, count);
        }
      }
    }
    const std::size_t stride = job.out_stride;
    Number* out = job.out + row * stride + start;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Height; ++i) {
#pragma GCC unroll 4
      for (std::size_t j = 0; j < Packs; ++j) {
        Arithmetic::store(out + i * stride + j * width, std::move(sums[i][j]), count);
      }
    }
  }

  static void dot_products(const DotProducts& job) {
    for_each_tile<tile_height>(0, job.rows, [&](std::size_t row, auto rows) {
      for_each_tile<tile_width>(0, job.columns, [&](std::size_t column, auto columns) {
        dot_tile<decltype(rows)::value, decltype(columns)::value>(job, row, column);
      });
    });
  }

  template <std::size_t Height, std::size_t Width>
  [[gnu::noinline]] static void dot_tile(const DotProducts& job, std::size_t row,
                                         std::size_t column) {
    Pack sums[Height][Width]{};
    for (std::size_t k = 0; k < job.runs; ++k) {
      for_each_pack<Arithmetic>(job.length, [&](std::size_t start, auto count) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < Height; ++i) {
          const auto& left = Arithmetic::load(job.a.at(row + i, k) + start, count);
#pragma GCC unroll 4
          for (std::size_t j = 0; j < Width; ++j) {
            const auto& right = Arithmetic::load(job.b.at(k, column + j) + start, count);
            sums[i][j] = sums[i][j] + left * right;
          }
        }
      });
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Height; ++i) {
      Arithmetic::store_totals(job.out + (row + i) * job.columns + column, sums[i], job.add);
    }
  }
};

}  // namespace gradstep::kernels::loops
