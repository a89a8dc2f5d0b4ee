// The kernels on certified reals, and the choice among the builds of those on doubles.
#include "number/kernels.hpp"

#include <utility>

#include "number/instruction_sets.hpp"
#include "number/loops/choose.hpp"
#include "number/loops/elementwise.hpp"
#include "number/real.hpp"
#include "number/sample_kernels.hpp"

namespace gradstep::number {
namespace {

/// The Arithmetic of certified reals (see loops/packs.hpp).
struct Certified : loops::OneAtATime<Certified, Real> {
  static Real max(const Real& a, const Real& b) { return apply(Operation::Max, a, b); }
  static Real min(const Real& a, const Real& b) { return apply(Operation::Min, a, b); }
  static Real peak(const Real& a, const Real& b) {
    return b.approximate() > a.approximate() ? b : a;
  }

  /// Intervals cannot tell equal values apart, so entries are compared with the likely winner only:
  /// never with themselves, and a tie among the losers is never looked at.
  static void mark_extremes(Operation operation, Real* out, loops::Strided<Real> row, loops::Full) {
    const int better = operation == Operation::Min ? -1 : 1;
    const std::size_t end = row.size * row.stride;
    std::size_t leader = 0;
    for (std::size_t place = row.stride; place < end; place += row.stride) {
      if (better * row.first[place].approximate() > better * row.first[leader].approximate()) {
        leader = place;
      }
    }
    for (std::size_t place = 0; place < end;) {
      const int order = place == leader ? 0 : compare(row.first[place], row.first[leader]);
      if (order == better) {
        leader = std::exchange(place, 0);  // The approximations misled: start again.
      } else {
        out[place] = Real(order == 0 ? 1 : 0);
        place += row.stride;
      }
    }
  }
};

template <bool Binary>
void certified_elementwise(const Task& task, const Block& block, Real* out, const Real* a,
                           const Real* b) {
  loops::elementwise<Certified, Binary>(task, block, out, a, b, [&](const auto&... operands) {
    return apply(task.operation, operands...);
  });
}

}  // namespace

InstructionSet widest_instruction_set() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool has_512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                         __builtin_cpu_supports("avx512vl");
    return has_512 ? InstructionSet::Avx512 : InstructionSet::Avx2;
  }
#endif
  return InstructionSet::Baseline;
}

Kernel<double> kernel_in([[maybe_unused]] InstructionSet set, const Task& task) {
  if (const auto kernel = sample_kernel<double>(task.primitive)) return kernel;
#if defined(__x86_64__)
  if (set == InstructionSet::Avx512) return avx512::vector_kernel(task);
  if (set == InstructionSet::Avx2) return avx2::vector_kernel(task);
#endif
  return baseline::vector_kernel(task);
}

template <>
Kernel<double> kernel_for<double>(const Task& task) {
  return kernel_in(widest_instruction_set(), task);
}

template <>
Kernel<Real> kernel_for<Real>(const Task& task) {
  if (const auto kernel = sample_kernel<Real>(task.primitive)) return kernel;
  if (task.primitive != Primitive::Elementwise) return loops::choose<Certified, Certified>(task);
  return takes_two(task.operation) ? certified_elementwise<true> : certified_elementwise<false>;
}

}  // namespace gradstep::number
