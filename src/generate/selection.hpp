// Choosing the fair variants of a family. Exams are reprinted from a seed, so whatever decides
// here which variant comes next must never change: docs/instructors.md states the rules.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "generate/family.hpp"

namespace gradstep::generate {

/// What an instructor may accept in a variant after all.
struct Allowances {
  bool kinks = false;
  bool ties = false;
  bool no_gradient = false;
  std::set<std::string> excluded;  ///< The `numbers_of` of variants that other exams have.
};

struct Selection {
  std::vector<Draw> draws;  ///< Variant 1 first. Asking for more only adds to the end.
  /// How many problems were left out, by a reason that reads on from the count: "on a kink".
  std::map<std::string, std::size_t> left_out;
  /// Chosen variants on which more slips give the right answers than on the best ones.
  std::size_t second_best = 0;
  /// In an exam file: how many variants come again, and the versions that were drawn again.
  std::size_t repeated = 0;
  std::vector<std::size_t> drawn_again;
};

/// Throws an Error, located at `vary`, if there are not `count` fair variants.
Selection select(Family& family, std::size_t count, std::uint64_t seed, const Allowances& allowed);

/// "3 on a kink and 1 with no gradient"
std::string reasons_in_words(const Selection& selection);

}  // namespace gradstep::generate
