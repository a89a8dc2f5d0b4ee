// What can be said of a wrong formula that no slip gives.
#pragma once

#include <string>

#include "check/test_points.hpp"

namespace gradstep::check {

struct FormulaComparison {
  std::span<const TestPoint> points;
  const problem::Ask& given;
  const PointValues& given_values;
  const PointValues& right_values;
  formula::Expr right_formula;  ///< Empty in a problem that states its numbers.
  /// In a problem that states its numbers: a point for each of its values, which it names.
  std::span<const TestPoint> stated_values;
};

/// A sentence, if the formula has another shape than the answer; else nothing.
std::string difference_in_shape(const FormulaComparison& comparison);

/// A sentence: that it is transposed, or off by a factor or a term, or else a point at which it
/// differs.
std::string difference_in_value(const FormulaComparison& comparison);

}  // namespace gradstep::check
