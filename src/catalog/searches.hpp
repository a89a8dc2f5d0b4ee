// The functions that ask for an unknown, such as solve(...) and largest_rate(). Only an ask may
// call them. src/unknowns works them out.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace gradstep::catalog {

struct Search {
  enum class Kind {
    Solve,
    Minimizer,
    Maximizer,
    LeastValue,
    StationaryPoints,
    LocalMinima,
    LocalMaxima,
    SaddlePoints,
    Convex,
    Eigenvalues,
    ConditionNumber,
    LargestRate,
    BestRate,
    Taylor,
    DecisionBoundary,
    Joints,
    Limit,
  };

  Kind kind;
  std::string_view signature;
  /// How many arguments it may be given, as digits. The first is what is studied, by default the
  /// loss. The second is the unknowns, by default the parameters. The rest are plain values.
  std::string_view counts;
  std::string_view title;  ///< The heading of its working.
  std::string_view description;

  std::string_view name() const { return signature.substr(0, signature.find('(')); }
  bool is_rate() const { return kind == Kind::LargestRate || kind == Kind::BestRate; }
};

std::span<const Search> searches();

/// The row with exactly this name, or null.
const Search* find_search(std::string_view name);

}  // namespace gradstep::catalog
