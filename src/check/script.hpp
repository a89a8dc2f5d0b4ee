// One student's answers to one problem, as far as they have been marked, and the runs that go on
// from them.
#pragma once

#include <map>
#include <span>

#include "check/attempt.hpp"
#include "check/finding.hpp"
#include "check/reruns.hpp"
#include "check/route.hpp"

namespace gradstep::check {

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

  /// All asks' values. They stay valid as long as this does.
  const std::vector<Figures>& values(const Route& route);
  /// Works out the values of these routes ahead of `values`, on several cores.
  void foresee(std::span<const Route> routes);
  /// The wrong answers that are held and make a difference to the value of `ask`.
  std::vector<std::size_t> wrong_behind(std::size_t ask, Route route);

  Reruns& reruns;
  std::vector<Line> lines;
  /// How many answers so far are wrong for no known reason.
  std::size_t unexplained = 0;

 private:
  bool is_wrong(std::size_t ask) const;

  std::vector<number::Real> numbers_;

  std::map<std::tuple<std::size_t, std::size_t, Holding>, std::vector<Figures>, std::less<>> runs_;
};

/// diagnosis.cpp: the slips that give the answer to `ask`, likeliest first, or else one pair of
/// slips. None unless the answer has enough digits to tell them from chance.
std::vector<Route> diagnose(Script& script, std::size_t ask);

}  // namespace gradstep::check
