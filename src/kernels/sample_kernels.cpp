#include "kernels/sample_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "number/real.hpp"

namespace gradstep::kernels {
namespace {

using number::MathError;

double approximate(double value) {
  return value;
}

double approximate(const Real& value) {
  return value.approximate();
}

bool equals(double value, std::int64_t whole) {
  return value == static_cast<double>(whole);
}

bool equals(const Real& value, std::int64_t whole) {
  return compare(value, Real(whole)) == 0;
}

/// Whether a pivot is 0. A double is, if it is no more than the `noise` of rounding.
bool vanishes(double pivot, double noise) {
  return std::abs(pivot) <= noise;
}

bool vanishes(const Real& pivot, double) {
  return equals(pivot, 0);
}

/// How good a pivot a number makes.
double merit(double value) {
  return std::abs(value);
}

/// An exact 0 ranks below a number that is merely too small for a double.
double merit(const Real& value) {
  return value.is_exact() && value.whole() == 0 ? -1 : std::abs(value.approximate());
}

/// The place, from 0, that an index from 1 to `size` names.
template <class Number>
std::size_t place_of(const Number& index, std::size_t size) {
  const double value = approximate(index);
  if (value >= 0.5 && value < static_cast<double>(size) + 0.5) {
    // Cutting off, unlike std::round, needs no call to the C library for each sample.
    const auto nearest = static_cast<std::int64_t>(2 * value + 1) / 2;
    if (equals(index, nearest)) return static_cast<std::size_t>(nearest) - 1;
  }
  if (std::isnan(value)) throw MathError("an index is not a number");
  if (std::abs(value) < 0x1p53 && !equals(index, std::llround(value))) {
    throw MathError(fmt::format("index {} is not a whole number", value));
  }
  if (std::abs(value) < 0.5) throw MathError("index 0 does not exist: indices count from 1");
  throw MathError(fmt::format("index {} is outside 1 to {}", std::round(value), size));
}

template <class Number>
void one_hot(const Task& task, const Block& block, Number* out, const Number* a, const Number*) {
  std::fill_n(out, task.entries * block.lanes, Number(0));
  for (std::size_t lane = 0; lane < block.lanes; ++lane) {
    out[place_of(a[lane], task.entries) * block.lanes + lane] = Number(1);
  }
}

/// Gaussian elimination with partial pivoting on one sample's augmented matrix [A | B].
template <class Number>
class Elimination {
 public:
  Elimination(std::size_t size, std::size_t right_sides)
      : size_(size), width_(size + right_sides), entries_(size_ * width_) {}

  /// Fills `columns` columns, from `first` on, with one lane of an operand.
  void fill(std::size_t first, std::size_t columns, const Number* operand, Layout layout,
            std::size_t lane, std::size_t lanes) {
    for (std::size_t i = 0; i < size_ * columns; ++i) {
      at(i / columns, first + i % columns) = operand[layout.by_sample ? i * lanes + lane : i];
    }
  }

  /// Elimination can lose many digits even of exact entries, so these get the noise too.
  void perturb(const Noise* noise) {
    if constexpr (std::is_same_v<Number, double>) {
      if (noise == nullptr || noise->size == 0) return;
      std::uint64_t key = noise->key;
      for (double& entry : entries_) entry = perturbed(entry, noise->size, ++key);
    }
  }

  /// Makes A upper triangular, keeping its determinant. False if A is singular.
  bool triangulate() {
    measure();
    for (std::size_t k = 0; k < size_; ++k) {
      raise_pivot(k);
      if (vanishes(at(k, k), rounding_in(k))) return false;
      for (std::size_t i = k + 1; i < size_; ++i) {
        const Number factor = at(i, k) / at(k, k);
        for (std::size_t j = k + 1; j < width_; ++j) at(i, j) = at(i, j) - factor * at(k, j);
      }
    }
    return true;
  }

  /// Of a triangular A.
  Number determinant() {
    Number product(1);
    for (std::size_t k = 0; k < size_; ++k) product = product * at(k, k);
    return product;
  }

  /// Back-substitutes in a triangular A. Entry i of the solution goes to out[i * stride].
  void solve(Number* out, std::size_t stride) {
    for (std::size_t j = size_; j < width_; ++j) {
      for (std::size_t i = size_; i-- > 0;) {
        for (std::size_t k = i + 1; k < size_; ++k) at(i, j) = at(i, j) - at(i, k) * at(k, j);
        at(i, j) = at(i, j) / at(i, i);
        out[(i * (width_ - size_) + j - size_) * stride] = at(i, j);
      }
    }
  }

 private:
  Number& at(std::size_t row, std::size_t column) { return entries_[row * width_ + column]; }

  void measure() {
    row_scales_.assign(size_, 0);
    column_scales_.assign(size_, 0);
    finite_ = true;
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j < size_; ++j) {
        const double scale = merit(at(i, j));
        finite_ = finite_ && std::isfinite(scale);
        row_scales_[i] = std::max(row_scales_[i], scale);
        column_scales_[j] = std::max(column_scales_[j], scale);
      }
    }
  }

  /// What rounding may leave of a zero pivot k. It goes by the pivot's own row and column, so that
  /// unknowns in very different units do not look like a singular matrix.
  /// A matrix that holds a failure is never called singular, so the failure reaches the result.
  double rounding_in(std::size_t k) const {
    if (!finite_) return -1;
    return 16 * static_cast<double>(size_) * std::numeric_limits<double>::epsilon() *
           std::min(row_scales_[k], column_scales_[k]);
  }

  /// Swaps the best pivot into row k. Negating the other row keeps the determinant's sign.
  void raise_pivot(std::size_t k) {
    std::size_t best = k;
    for (std::size_t i = k + 1; i < size_; ++i) {
      if (merit(at(i, k)) > merit(at(best, k))) best = i;
    }
    if (best == k) return;
    std::swap(row_scales_[k], row_scales_[best]);
    for (std::size_t j = k; j < width_; ++j) at(k, j) = std::exchange(at(best, j), -at(k, j));
  }

  std::size_t size_;
  std::size_t width_;
  std::vector<Number> entries_;
  std::vector<double> row_scales_;
  std::vector<double> column_scales_;
  bool finite_ = true;
};

template <class Number>
void solve(const Task& task, const Block& block, Number* out, const Number* a, const Number* b) {
  Elimination<Number> system(task.rows, task.columns);
  for (std::size_t lane = 0; lane < block.lanes; ++lane) {
    system.fill(0, task.rows, a, task.a, lane, block.lanes);
    system.fill(task.rows, task.columns, b, task.b, lane, block.lanes);
    system.perturb(block.noise);
    if (!system.triangulate()) throw MathError("the matrix is singular, so it has no inverse");
    system.solve(out + lane, block.lanes);
  }
}

template <class Number>
void determinant(const Task& task, const Block& block, Number* out, const Number* a,
                 const Number*) {
  Elimination<Number> matrix(task.rows, 0);
  for (std::size_t lane = 0; lane < block.lanes; ++lane) {
    matrix.fill(0, task.rows, a, task.a, lane, block.lanes);
    matrix.perturb(block.noise);
    out[lane] = matrix.triangulate() ? matrix.determinant() : Number(0);
  }
}

}  // namespace

template <class Number>
Kernel<Number> sample_kernel(Primitive primitive) {
  switch (primitive) {
    case Primitive::OneHot: return one_hot<Number>;
    case Primitive::Solve: return solve<Number>;
    case Primitive::Determinant: return determinant<Number>;
    default: return nullptr;
  }
}

template Kernel<Real> sample_kernel(Primitive);
template Kernel<double> sample_kernel(Primitive);

}  // namespace gradstep::kernels
