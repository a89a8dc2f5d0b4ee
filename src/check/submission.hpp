// One student's answers to one problem, as far as they have been marked, and the runs that go on
// from them. Each run is made once.
#pragma once

#include <map>
#include <span>

#include "check/attempt.hpp"
#include "check/finding.hpp"
#include "check/reruns.hpp"
#include "check/scenario.hpp"
#include "check/test_points.hpp"

namespace gradstep::check {

class Submission {
 public:
  /// One ask, and the student's answer to it.
  struct Item {
    Values right;
    std::optional<Attempt> attempt;
    /// Set once it is marked, if later answers may go on from it.
    std::optional<Verdict> verdict;
    Values unrounded;  ///< Of the run that reproduces a wrong answer.
    /// The scenarios of the slips with which it is charged.
    std::vector<Scenario> slips;
    PointValues formula_values;  ///< Of an answer that is a formula.
  };

  Submission(Reruns& ways, const problem::Problem& problem, std::vector<Item> answers)
      : reruns(ways), items(std::move(answers)), numbers_(ways.with_room(problem.numbers)) {}

  /// Takes the accepted answers before `ask` from one source, and the wrong ones from another.
  ValueSources sources(AskId ask, ValueSource accepted, ValueSource wrong) const;
  /// What a slip in `ask` may come on top of: first nothing, then the student's own values.
  std::vector<ValueSources> source_choices(AskId ask) const;
  /// The problem's numbers, with the student's own in their pins.
  std::vector<number::Real> numbers(const ValueSources& sources) const;
  const std::vector<number::Real>& numbers() const { return numbers_; }

  /// All asks' values. They stay valid as long as this does.
  const std::vector<Values>& values(const Scenario& scenario);
  /// Works out the values of these scenarios ahead of `values`, on several cores.
  void precompute(std::span<const Scenario> scenarios);
  /// A scenario for each single slip, on top of these sources, with its values worked out.
  std::vector<Scenario> single_slips(const ValueSources& sources);
  /// What `ask` is before the first step, if it asks for something that steps update; else empty.
  Values starting_values(AskId ask);
  /// The student's wrong answers that a scenario takes, and that change the value of `ask`.
  std::vector<AskId> wrong_behind(AskId ask, Scenario scenario);

  Reruns& reruns;
  std::vector<Item> items;
  /// How many answers so far are wrong for no known reason.
  std::size_t unexplained = 0;

 private:
  bool is_wrong(AskId ask) const;

  std::vector<number::Real> numbers_;
  std::optional<std::vector<Values>> starts_;
  std::map<std::tuple<MistakeId, MistakeId, ValueSources>, std::vector<Values>, std::less<>> runs_;
};

}  // namespace gradstep::check
