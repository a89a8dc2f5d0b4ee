// The kernels on certified reals, and the choice among the builds of those on doubles.
#include "kernels/kernels.hpp"

#include <utility>

#include "kernels/instruction_sets.hpp"
#include "kernels/loops/choose.hpp"
#include "kernels/loops/elementwise.hpp"
#include "kernels/sample_kernels.hpp"
#include "number/real.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace gradstep::kernels {
namespace {

/// The Arithmetic of certified reals (see loops/packs.hpp).
struct Certified : loops::OneAtATime<Certified, Real> {
  static Real max(const Real& a, const Real& b) { return apply(Operation::Max, a, b); }
  static Real min(const Real& a, const Real& b) { return apply(Operation::Min, a, b); }
  /// Any number will do, so it need not bring an error bound into all that it is subtracted from.
  static Real peak(const Real& a, const Real& b) {
    return (b.approximate() > a.approximate() ? b : a).centre();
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

/// __builtin_cpu_supports would question the processor before main, in every run. A virtual machine
/// traps each question, and most problems never need the answer.
InstructionSet ask_processor() {
#if defined(__x86_64__)
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  unsigned a = 0, b = 0, c = 0, d = 0;
  if (__get_cpuid(1, &a, &b, &c, &d) != 0 && has(c, bit_OSXSAVE | bit_FMA) &&
      __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && has(b, bit_AVX2)) {
    // The operating system must also save the wider registers.
    constexpr unsigned registers_256 = 0x06, registers_512 = 0xE6;
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (has(saved, registers_512) && has(b, bit_AVX512F | bit_AVX512DQ | bit_AVX512VL)) {
      return InstructionSet::Avx512;
    }
    if (has(saved, registers_256)) return InstructionSet::Avx2;
  }
#endif
  return InstructionSet::Baseline;
}

}  // namespace

InstructionSet widest_instruction_set() {
  static const InstructionSet widest = ask_processor();
  return widest;
}

Kernel<double> kernel_in([[maybe_unused]] InstructionSet set, const Task& task, bool is_perturbed) {
  if (const auto kernel = sample_kernel<double>(task.primitive)) return kernel;
#if defined(__x86_64__)
  if (set == InstructionSet::Avx512) return avx512::vector_kernel(task, is_perturbed);
  if (set == InstructionSet::Avx2) return avx2::vector_kernel(task, is_perturbed);
#endif
  return baseline::vector_kernel(task, is_perturbed);
}

template <>
Kernel<double> kernel_for<double>(const Task& task) {
  return kernel_in(widest_instruction_set(), task);
}

Kernel<double> perturbed_kernel_for(const Task& task) {
  return kernel_in(widest_instruction_set(), task, true);
}

template <>
Kernel<Real> kernel_for<Real>(const Task& task) {
  if (const auto kernel = sample_kernel<Real>(task.primitive)) return kernel;
  if (task.primitive != Primitive::Elementwise) return loops::choose<Certified, Certified>(task);
  return takes_two(task.operation) ? certified_elementwise<true> : certified_elementwise<false>;
}

}  // namespace gradstep::kernels
