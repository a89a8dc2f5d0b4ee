// The asks for unknowns in a solution. They are worked out apart from the run, so that they are
// proved even where a long run is not, and then take the places that the run has left for them.
#pragma once

#include <map>

#include "explain/context.hpp"
#include "unknowns/unknowns.hpp"

namespace gradstep::question {

class UnknownAnswers {
 public:
  /// Takes the place of unknowns::find, for the ask at a place.
  using Finder = std::function<unknowns::Finding(std::size_t, unknowns::Working&)>;

  UnknownAnswers() = default;
  /// The context needs no recording. Throws Error.
  UnknownAnswers(const explain::Context& context, std::span<const number::Real> numbers,
                 const Finder& finder = {});

  /// Whether some value had to be taken to lie on a tie.
  bool assumes_tie() const { return assumes_tie_; }

  /// The line of the Answers for the ask at a place.
  const document::Calculation& closing(std::size_t ask) const { return found_.at(ask).closing; }

  /// For each ask, what a picture of its finding needs.
  std::vector<unknowns::Plot> plots() const;

  // Each comes after the part of a solution that its name says.
  void after_answers_read(solution::Solution& solution) const;
  void after_working(solution::Solution& solution) const;
  void after_answers_written(const explain::Context& context) const;

 private:
  struct Found {
    solution::Answer answer;
    document::Calculation closing;
    unknowns::Plot plot;
  };

  std::map<std::size_t, Found> found_;  ///< By the ask's place.
  std::vector<document::Section> working_;
  bool assumes_tie_ = false;
};

}  // namespace gradstep::question
