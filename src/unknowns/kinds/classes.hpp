// What a stationary point is, and how a list of such points answers an ask.
#pragma once

#include "unknowns/task.hpp"

namespace gradstep::unknowns {

enum class PointClass { Minimum, Maximum, Saddle, Inflection };

struct StationaryPoint {
  std::vector<Real> at;
  PointClass kind = PointClass::Saddle;
};

const char* in_words(PointClass kind);

/// Those of the class that the task asks for, if it asks for one.
Finding classed_points(const Task& task, const std::vector<StationaryPoint>& points);

/// The answer to minimizer, maximizer or least_value. There may be no such point.
Finding best_points(const Task& task, const std::vector<std::vector<Real>>& points,
                    const Real& value);

/// 1 where the least value is wanted, and -1 for the greatest.
inline int direction_of(const Task& task) {
  return task.is(SearchKind::Maximizer) ? -1 : 1;
}

/// ∂p/∂q
inline formula::Expr partial(const formula::Expr& p, const formula::Expr& q) {
  return formula::combine(formula::Kind::Partial, {p, q});
}

}  // namespace gradstep::unknowns
