// Loads the problems of a batch that differ only in their numbers, without parsing them again.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "problem/load.hpp"

namespace gradstep::problem {

/// A loaded problem's text with holes where its plain numbers, its title and its note stand.
class ProblemTemplate {
 public:
  /// As problem::load.
  static ProblemTemplate load(const Source& source, const Folder& folder = {},
                              const Overrides& overrides = {});

  const Problem& problem() const { return problem_; }

  /// If `text` differs from the template only in the holes, makes `out` what `load` would give and
  /// returns true. The structure is shared, so its spans are those of the template's text. On
  /// false, which a very long or large number also gives, `out` holds nothing of use.
  bool match(std::string_view text, Problem& out) const;

 private:
  struct Hole {
    Span span;
    std::size_t number = 0;
    std::string Problem::*prose = nullptr;  ///< Set if the hole is a string.
  };

  std::string text_;
  Problem problem_;
  std::vector<Hole> holes_;                 ///< In the order of the text.
  std::vector<std::size_t> fixed_numbers_;  ///< Those of the problem's that fill no hole.
};

/// A key for a cache of templates: it leaves out the title, the note and the numbers below the top
/// level. Texts of one hash may still need different templates, so only `match` can tell.
std::size_t skeleton_hash(std::string_view text);

}  // namespace gradstep::problem
