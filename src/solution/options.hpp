// How much of a solution to build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "plan/edits.hpp"

namespace gradstep::solution {

enum class Detail { Brief, Normal, Full };

/// Which equations are worked. The last two are for quoting lines, and make no whole solution.
enum class Extent {
  Whole,
  FirstSteps,
  AnswerLines,  ///< Only those that give the answers, in whichever step that is.
};

struct Options {
  bool working = true;   ///< False: the answers alone.
  bool document = true;  ///< Fill `Solution::document`.
  bool lines = false;    ///< Fill `Solution::lines`.
  /// Fill `Solution::question`. The document then leaves the givens to it.
  bool question = false;
  bool letters = false;  ///< Letter the answers as the question does, also without it.
  bool figures = false;  ///< Put pictures in the document, for the formats that draw them.
  bool sketch = false;   ///< Put in a small plot of a long run's loss instead, for a terminal.
  bool in_full = true;   ///< Fill `Entry::in_full`, whose 12 digits may take a slower try.
  Detail detail = Detail::Normal;
  Extent extent = Extent::Whole;
  bool fractions = false;
  bool certify = false;    ///< Certify a long run too.
  std::int64_t every = 0;  ///< Steps between the rows of the table; 0 chooses.
  /// The work that proving a run may take otherwise; see solve/prover.hpp.
  double proof_budget = 5e9;
  bool proves_short_runs = true;  ///< False: they too are proved only on doubt.
  /// Refuse a run of which fewer digits hold than the rounding asks for, rather than print those.
  bool all_digits = false;
  std::size_t threads = 1;  ///< The most that a run may use. No result depends on it.
  /// Called now and then during a long run with the steps done and the steps to do. What it throws
  /// cancels the run, and must not be an Error. A check may call it from several threads.
  std::function<void(std::int64_t, std::int64_t)> progress;
  plan::Edits edits;        ///< How to depart from the problem as it is stated.
  bool in_letters = false;  ///< Work a numeric problem's general formulas instead.
  bool expand = false;      ///< A formula has letters only, and no named values.
  bool exact = false;       ///< A numeric answer also gets its closed form.
};

/// The same choices for a run of which only `Solution::answers` is wanted.
inline Options without_working(Options options) {
  options.working = options.document = options.lines = options.question = false;
  return options;
}

/// The same choices for a run by which other answers are judged.
inline Options with_all_digits(Options options) {
  options.all_digits = true;
  return options;
}

}  // namespace gradstep::solution
