// What a solution will show, decided from the plan before anything is run.
#pragma once

#include <optional>
#include <vector>

#include "explain/frame.hpp"
#include "explain/recurrence.hpp"
#include "plan/planner.hpp"
#include "solution/options.hpp"

namespace gradstep::explain {

/// The table of a run of several steps: one row a step, or every so many.
struct History {
  struct Column {
    plan::EquationId named;  ///< The value that heads it.
    plan::NodeId node;
    bool after;
  };

  std::vector<Column> columns;
  std::int64_t every = 1;
  bool has_loss = false;  ///< It is then the last column.
  /// The watches, each reading its columns in order.
  std::size_t start = 0;
  std::size_t after_rows = 0;
  std::size_t after_last = 0;
  std::size_t during_rows = 0;
  std::size_t during_last = 0;
};

/// A watch on how many entries are at each of these kinks.
struct KinkWatch {
  std::size_t watch = 0;
  std::vector<const plan::Kink*> kinks;
};

struct Outline {
  /// The first ones read the plan's questions, in order.
  std::vector<engine::Watch> watches;
  /// The first is the first step, and also holds the givens. None if no working is wanted.
  std::vector<Scene> scenes;
  std::optional<History> history;
  std::vector<KinkWatch> kinks;
  std::vector<Cell> cells;  ///< Whose gates the working names.

  /// Returns its place.
  std::size_t add_watch(plan::Moment moment, std::vector<plan::NodeId> nodes) {
    watches.push_back({moment, std::move(nodes)});
    return watches.size() - 1;
  }
};

/// With `extras`, the outline also has what is good to know but was not asked, such as the loss
/// after the last step. Computing that may fail where the asks do not.
Outline outline_of(plan::Planner& planner, const solution::Options& options, bool extras);

}  // namespace gradstep::explain
