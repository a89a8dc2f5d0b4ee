// A problem in letters as an ordinary one: each letter becomes a given, each size a small whole
// number of its own, and each unknown function an arbitrary smooth one. The planner then checks its
// shapes and differentiates it as it does any problem, and the engine can run it at any point.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "plan/planner.hpp"

namespace gradstep::letters {

/// Formulas are compared on two sets of sizes, so that nothing can depend on a size by chance.
/// There are more to choose from, since XᵀX has an inverse only where X has more rows than columns.
inline constexpr int sets_wanted = 2, size_sets = 4;

class StandIn {
 public:
  /// Throws Error where the problem makes no sense. A problem without letters stands for itself.
  StandIn(const problem::Problem& problem, int set);

  /// "m = 3, n = 4"
  std::string sizes_in_words() const;
  /// The numbers of each letter lie after the problem's own. Null for a name that has none.
  const problem::Value* value_of(const problem::Letter& letter) const;

  std::map<std::string, std::size_t> sizes;
  /// Its letters' numbers are all 0.
  problem::Problem numeric;
  std::unique_ptr<plan::Planner> planner;

 private:
  void choose_sizes(const problem::Problem& problem, int set);
  void add_values(const problem::Problem& problem, problem::Structure& structure, int set);
  Error in_letters(const Error& error) const;
};

/// A numeric problem with a letter for each of its numbers, and with one step of its optimizer.
problem::Problem in_letters(const problem::Problem& problem);

}  // namespace gradstep::letters
