// One student's answers to one problem, as far as they have been marked, and the runs that go on
// from them.
#pragma once

#include <map>

#include "check/attempt.hpp"
#include "check/finding.hpp"
#include "check/reruns.hpp"

namespace gradstep::check {

/// What a run takes for one ask's value.
enum class Held : std::uint8_t {
  Computed,
  Typed,
  Unrounded,  ///< What was in the student's calculator, where that has been retraced.
};

/// One for each ask.
using Holding = std::vector<Held>;

class Script {
 public:
  struct Line {
    Figures right;
    std::optional<Attempt> attempt;
    /// Set once it is marked, if later answers may go on from it.
    std::optional<Verdict> verdict;
    Figures unrounded;
  };

  Script(Reruns& ways, const problem::Problem& problem, std::vector<Line> answers)
      : reruns(ways), lines(std::move(answers)), numbers_(ways.with_room(problem.numbers)) {}

  /// Holds the answers before `ask`: the accepted ones in one way, and the others in another.
  Holding holding(std::size_t ask, Held accepted, Held wrong) const;
  std::vector<number::Real> numbers(const Holding& holding) const;
  const std::vector<number::Real>& numbers() const { return numbers_; }

  /// All asks' values under up to two mistakes. They stay valid as long as this does.
  const std::vector<Figures>& values(const Holding& holding, std::size_t first = Reruns::no_mistake,
                                     std::size_t second = Reruns::no_mistake);
  /// The wrong answers that are held and make a difference to the value of `ask`.
  std::vector<std::size_t> wrong_behind(std::size_t ask, const Holding& holding,
                                        std::size_t first = Reruns::no_mistake,
                                        std::size_t second = Reruns::no_mistake);

  Reruns& reruns;
  std::vector<Line> lines;

 private:
  bool is_wrong(std::size_t ask) const;

  std::vector<number::Real> numbers_;
  std::map<std::tuple<std::size_t, std::size_t, Holding>, std::vector<Figures>> runs_;
};

/// An account of a wrong answer.
struct Diagnosis {
  Holding holding;
  std::size_t first = Reruns::no_mistake;
  std::size_t second = Reruns::no_mistake;
};

/// diagnosis.cpp: the slips that give the answer to `ask`, likeliest first, or else one pair of
/// slips. None unless the answer has enough digits to tell them from chance.
std::vector<Diagnosis> diagnose(Script& script, std::size_t ask);

}  // namespace gradstep::check
