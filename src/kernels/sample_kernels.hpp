// The kernels that take one sample at a time and may refuse it: OneHot, Solve and Determinant.
#pragma once

#include "kernels/kernels.hpp"

namespace gradstep::kernels {

/// The loop for one of those three, on Real or on double. Null for any other primitive.
template <class Number>
Kernel<Number> sample_kernel(Primitive primitive);

}  // namespace gradstep::kernels
