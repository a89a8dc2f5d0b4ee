// Formulas are compared by their values. Two different ones agree on a set of measure zero, so a
// few seeded points tell them apart, and no form of a right one has to be foreseen.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "check/response.hpp"
#include "problem/problem.hpp"
#include "solution/solution.hpp"

namespace gradstep::check {

/// A problem in numbers at which formulas are evaluated.
struct TestPoint {
  problem::Problem problem;
  /// For a problem that states numbers: the one value that is moved off them, if any.
  std::string moved;
  /// For a problem in letters: the number that stands in for each size.
  std::map<std::string, std::size_t> sizes;
};

/// The problem itself, and then one point for each value that it states, with that value moved by
/// under 0.1%. So near, a unit that is active stays active.
std::vector<TestPoint> points_near(const problem::Problem& problem);

/// Seeded values for a problem's letters. The first points are at the first set of sizes.
std::vector<TestPoint> points_for_letters(const problem::Problem& problem);

/// An ask's answer at each point; nothing where it has none.
using PointValues = std::vector<std::optional<solution::Answer>>;

/// Nothing is rounded along the way, whatever the problem says of carrying.
PointValues values_at(std::span<const TestPoint> points, const problem::Ask& ask);

Values values_of(const solution::Answer& answer);
/// As the result of a calculation with exact numbers.
std::vector<Typed> as_typed(const solution::Answer& answer);

/// To about 8 digits, which a run on doubles holds too, or to within `margin`.
bool agree(const Values& a, const Values& b, double margin = 0);
/// A row and a column with the same entries agree.
bool agree(const solution::Answer& a, const solution::Answer& b);
/// Whether both have values at `least` points or more, and agree at all of those.
bool agree(const PointValues& a, const PointValues& b, std::size_t least);

bool have_same_shape(const solution::Answer& a, const solution::Answer& b);

}  // namespace gradstep::check
