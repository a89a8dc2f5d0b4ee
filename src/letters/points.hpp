// Seeded values for a problem's letters, at which formulas are compared.
//
// Two formulas that agree at a few arbitrary points agree everywhere, unless they differ only
// beyond a kink or only where two indices are equal. So the points take each letter with both
// signs and at several scales, and indices both equal and different. Points at which the problem
// itself has no value, as where a logarithm's argument is negative, are left out.
#pragma once

#include <functional>
#include <span>

#include "engine/watch.hpp"
#include "letters/stand_in.hpp"

namespace gradstep::letters {

using Point = std::vector<number::Real>;

/// Runs a stand-in at up to `count` points at which all of `watches` and the loss have values, and
/// calls `visit` on each. Returns how many there were.
std::size_t run_at_points(StandIn& stand_in, std::vector<engine::Watch> watches, std::size_t count,
                          const std::function<void(const Point&, const engine::Recording&)>& visit);

/// The numeric problems that a problem in letters becomes at one set of sizes.
struct SamplePoints {
  std::shared_ptr<const problem::Structure> structure;
  std::vector<Point> numbers;
  std::string sizes;  ///< "m = 3, n = 4"
};

/// `count` points for each set of sizes, at which the problem's asks have values. Throws Error if
/// there are none.
std::vector<SamplePoints> sample_points(const problem::Problem& problem, std::size_t count = 8);

/// The moment at which a formula in a problem's letters and named values is read: in the first
/// step, where a parameter has its starting value.
plan::Moment moment_of_formulas(const plan::Schedule& schedule);

/// For a problem that has a value at none of the points tried.
Error without_any_point();

}  // namespace gradstep::letters
