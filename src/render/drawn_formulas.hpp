// Formulas that have been typeset already. The problems of a batch repeat their symbols and
// formulas, and differ only in their numbers.
#pragma once

#include <unordered_map>

#include "render/math.hpp"

namespace gradstep::render {

/// Each thread needs its own.
class DrawnFormulas {
 public:
  /// As render::typeset.
  void typeset(Math& math, const formula::Expr& expr, Notation notation, std::size_t room);

 private:
  struct Drawn {
    formula::Expr expr;
    Notation notation;
    std::size_t room;
    Math math;
  };

  std::unordered_multimap<std::size_t, Drawn> by_hash_;
};

}  // namespace gradstep::render
