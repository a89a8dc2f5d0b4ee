// Runs a kernel on certified reals and on doubles in every instruction set that the machine has.
#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <random>
#include <vector>

#include "kernels/instruction_sets.hpp"
#include "number/real.hpp"

namespace gradstep::kernels::testing {

using number::MathError;
using Values = std::vector<double>;

/// Fills the room round a result, and whatever a kernel should overwrite.
constexpr double untouched = -777;

/// Small whole numbers: sums of their products are exact in any order, and ties are common.
inline Values whole_numbers(std::size_t count, std::mt19937& random, int limit = 9) {
  Values values(count);
  for (double& value : values) value = static_cast<int>(random() % (2 * limit + 1)) - limit;
  return values;
}

inline std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets;
  for (const auto set : {InstructionSet::Baseline, InstructionSet::Avx2, InstructionSet::Avx512}) {
    if (set <= widest_instruction_set()) sets.push_back(set);
  }
  return sets;
}

/// The exact fractions of doubles that are multiples of 2^-20.
inline std::vector<Real> reals(const Values& values) {
  std::vector<Real> result;
  result.reserve(values.size());
  for (const double value : values) {
    result.push_back(Real(std::llround(value * 0x1p20)) / Real(1 << 20));
  }
  return result;
}

struct Call {
  Task task;
  Block block;
  Values a;
  Values b;
  Values out;  ///< What the result's room holds before the call.

  Values on_doubles(InstructionSet set, std::size_t size) const {
    Values result = out;
    result.resize(size + 8, untouched);
    kernel_in(set, task)(task, block, result.data(), a.data(), b.data());
    CHECK(Values(result.begin() + size, result.end()) == Values(8, untouched));
    result.resize(size);
    return result;
  }

  Values on_reals(std::size_t size) const {
    std::vector<Real> result = reals(out);
    result.resize(size, Real(static_cast<std::int64_t>(untouched)));
    kernel_for<Real>(task)(task, block, result.data(), reals(a).data(), reals(b).data());
    Values values(size);
    for (std::size_t i = 0; i < size; ++i) values[i] = result[i].approximate();
    return values;
  }
};

/// The first place where two lists differ by more than rounding, or -1. NaN matches NaN.
inline int first_difference(const Values& found, const Values& expected) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const bool same = found[i] == expected[i] || (std::isnan(found[i]) && std::isnan(expected[i]));
    const double error = std::abs(found[i] - expected[i]) / (1 + std::abs(expected[i]));
    if (!same && !(error < 1e-13)) return static_cast<int>(i);
  }
  return -1;
}

inline void expect_of_doubles(const Call& call, const Values& expected) {
  for (const InstructionSet set : instruction_sets()) {
    INFO("instruction set ", static_cast<int>(set));
    CHECK(first_difference(call.on_doubles(set, expected.size()), expected) == -1);
  }
}

inline void expect(const Call& call, const Values& expected) {
  INFO("lanes ", call.block.lanes, ", operation ", static_cast<int>(call.task.operation), ", ",
       call.task.rows, " x ", call.task.inner, " x ", call.task.columns);
  expect_of_doubles(call, expected);
  CHECK(first_difference(call.on_reals(expected.size()), expected) == -1);
}

}  // namespace gradstep::kernels::testing
