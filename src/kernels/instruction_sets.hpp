// The builds of the kernels on doubles, one for each instruction set.
#pragma once

#include "kernels/kernels.hpp"

namespace gradstep::kernels {

/// Each includes the ones before it.
enum class InstructionSet : std::uint8_t { Baseline, Avx2, Avx512 };

/// The widest that this processor runs.
InstructionSet widest_instruction_set();

/// As kernel_for<double>, in a set no wider than the processor's.
Kernel<double> kernel_in(InstructionSet set, const Task& task, bool is_perturbed = false);

// What vector/kernels.cpp defines. Null for the primitives that go sample by sample.
namespace baseline {
Kernel<double> vector_kernel(const Task& task, bool is_perturbed);
}
namespace avx2 {
Kernel<double> vector_kernel(const Task& task, bool is_perturbed);
}
namespace avx512 {
Kernel<double> vector_kernel(const Task& task, bool is_perturbed);
}

}  // namespace gradstep::kernels
