// Leads a student through a problem's working, one value at a time. The terminal and the web page
// both just pass on what the student types, and show the reply.
#pragma once

#include "check/checker.hpp"
#include "tutor/lesson.hpp"

namespace gradstep::tutor {

enum class Outcome : std::uint8_t { Open, Right, Shown, Skipped };

/// What has happened at one step.
struct Record {
  Outcome outcome = Outcome::Open;
  std::string answer;  ///< The value that later steps go on from.
  std::size_t wrong_tries = 0;
  std::size_t hints = 0;
  std::vector<const check::Slip*> slips;
};

/// All that a tutor remembers, so that a later one can go on from it.
struct State {
  std::size_t place = 0;  ///< Past the last step once the lesson is over.
  std::vector<Record> records;
};

class Tutor {
 public:
  using Reply = std::vector<document::Block>;

  /// With `keeps_answers`, no right value is ever shown. Throws Error.
  Tutor(const problem::Problem& problem, const solution::Options& options,
        check::Tolerance tolerance = {}, bool keeps_answers = false);

  /// Takes a value, or one of hint, show, skip, back and quit.
  Reply hear(std::string_view line);
  /// The score, and what to practise.
  Reply closing() const;

  const Lesson& lesson() const { return lesson_; }
  const State& state() const { return state_; }
  /// Throws Error for the state of another lesson.
  void resume(State state);

  bool is_over() const { return state_.place >= lesson_.steps.size(); }
  bool is_all_right() const;

 private:
  Record& record() { return state_.records[state_.place]; }
  void mark(std::string_view answer, Reply& reply);
  void correct(const check::Finding& finding, Reply& reply);
  void hint(Reply& reply);
  void show(Reply& reply);
  void leave_as(Outcome outcome);

  Lesson lesson_;
  check::Checker checker_;
  bool keeps_answers_;
  State state_;
};

}  // namespace gradstep::tutor
