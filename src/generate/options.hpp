// The options of a multiple-choice question. The wrong ones are what known slips give.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "generate/random.hpp"
#include "problem/problem.hpp"
#include "solution/solution.hpp"

namespace gradstep::generate {

/// A value for an answer or for one of its entries, and where it comes from.
struct Option {
  std::vector<solution::Entry> entries;
  bool is_right = false;
  std::string slip;  ///< Empty for the right one, and for a near value that no slip gives.
  document::Prose explanation;
};

/// `count` options in random order, or fewer if there are not so many classes. The right one's rank
/// by size is random too, so near values fill a side that has too few `slips`, which come likeliest
/// first. Any two differ by more than twice the margin in some entry.
std::vector<Option> choose_options(const Option& right, std::span<const number::Real> margins,
                                   std::span<const Option> slips,
                                   const problem::Structure& structure, std::size_t count,
                                   Random& random);

}  // namespace gradstep::generate
