#include "solve/planned_problem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/work.hpp"
#include "explain/counts.hpp"
#include "figures/findings.hpp"
#include "number/certify.hpp"
#include "question/question.hpp"

namespace gradstep::solve {
namespace {

using document::Paragraph;
using document::Section;
using explain::Scene;
using solution::Options;
using solution::Solution;

/// Each number of a list over steps takes over a kilobyte in a document; docs/limits.md has the
/// limit. The lengths are those of `answers`, or the planned ones where there are none yet.
void refuse_long_lists(const plan::Plan& plan, std::span<const solution::Answer> answers = {}) {
  constexpr std::size_t most_listed = 500'000;
  std::size_t listed = 0;
  for (std::size_t i = 0; i < plan.questions.size(); ++i) {
    const plan::Question& question = plan.questions[i];
    if (question.moment.every == 0) continue;
    listed += answers.empty() ? plan.answer_entries(question) : answers[i].entries.size();
    if (listed <= most_listed) continue;
    throw Error(
        fmt::format("a written solution may list at most {} numbers over steps", most_listed),
        question.typed.span,
        "ask for fewer steps, as in \"loss after every 1000\", or use --format csv");
  }
}

number::Rounding rounding_for(const problem::Structure& structure, const Options& options) {
  number::Rounding rounding = structure.rounding;
  rounding.fractions = options.fractions;
  return rounding;
}

/// A bare 0 says too little of a value that is only known to be below a half.
Held held_of(const number::Real& value, const number::Rounding& rounding) {
  try {
    const number::Printed printed = print(value, rounding);
    return !printed.is_cut ? Held::All : printed.text == "0" ? Held::TooFew : Held::Some;
  } catch (const number::Doubted&) {
    return Held::TooFew;
  }
}

const char* note_on(Basis basis) {
  switch (basis) {
    case Basis::ProofButForTie:
      return "Some value lies within 1e-77 of 0, of a rounding tie or of a threshold. That could "
             "not be proved to be exact, and it is taken to be.";
    case Basis::Guard:
      return "This long run was computed in floating point. Its digits are checked against "
             "rounding, but not proved.";
    default:
      return "This long run was computed in floating point, and is sensitive to rounding. Only the "
             "digits that held in all of several perturbed runs are given; they are not proved.";
  }
}

}  // namespace

void add_note(Solution& solution, std::string text) {
  if (solution.document.sections.empty()) return;
  solution.document.insert_before(
      Section::Id::Answers,
      Section{.blocks = {Paragraph{{std::move(text)}, document::Tone::Note}}});
}

PlannedProblem::PlannedProblem(const problem::Structure& structure, const Options& options,
                               bool extras)
    : structure_(structure),
      options_(options),
      rounding_(rounding_for(structure, options)),
      planner_(structure, options.edits),
      outline_(explain::outline_of(planner_, options, extras)),
      illustrator_(planner_, options, outline_),
      notation_(planner_.plan, structure),
      working_(planner_.plan, notation_, options, rounding_),
      evaluator_(planner_.plan, outline_.watches, structure.steps_span, options) {
  // `until` may stop the run long before its lists are full, so those are counted after it.
  if (options.document && !planner_.plan.until) refuse_long_lists(planner_.plan);
}

Solution PlannedProblem::written(const problem::Problem& problem,
                                 const engine::Recording& recording, const Options& options,
                                 bool certified) {
  Solution solution{problem.title};
  const explain::Context context{planner_.plan, structure_, options,  rounding_, notation_,
                                 outline_,      recording,  working_, solution};
  explain::read_answers(context);
  unknowns_.after_answers_read(solution);
  if (options.document) refuse_long_lists(planner_.plan, solution.answers);
  // A tie that only the working meets later leaves the answers proved.
  solution.certified = certified && !number::has_assumed_tie() && !unknowns_.assumes_tie();
  if (options.question) {
    question::write_question(context, problem,
                             [&] { return figures::draw_stated_model(context, problem); });
  }
  illustrator_.read_trail(context);
  if (options.working) {
    if (options.document && !options.question) {
      Section opening{.id = Section::Id::Givens};
      if (!problem.note.empty()) opening.blocks.emplace_back(Paragraph{{problem.note}});
      explain::write_givens(context, opening);
      if (!opening.blocks.empty()) solution.document.sections.push_back(std::move(opening));
    }
    if (structure_.architecture) {
      std::vector<formula::Expr> asks;
      for (const plan::Question& question : planner_.plan.questions)
        asks.push_back(question.formula);
      explain::write_counts(*structure_.architecture, asks, options_.detail, solution);
    }
    for (const Scene& scene : outline_.scenes) {
      if (!scene.moment.after) explain::write_scene(context, scene);
      if (&scene == outline_.scenes.data()) illustrator_.draw_model(context);
    }
    const bool is_one_step = planner_.plan.schedule.steps() == 1;
    if (options.document && !is_one_step) explain::write_history(context);
    illustrator_.draw_run(context, problem);
    for (const Scene& scene : outline_.scenes) {
      if (scene.moment.after) explain::write_scene(context, scene);
    }
    if (options.document && is_one_step) explain::write_history(context);
  }
  if (!options.document) {
    solution.document = {};
    return solution;
  }
  solution.document.title = problem.title;
  unknowns_.after_working(solution);
  figures::draw_findings(context, problem, unknowns_);
  Section notes;
  if (options.working) explain::write_notes(context, notes);
  if (!notes.blocks.empty()) solution.document.sections.push_back(std::move(notes));
  explain::write_answers(context);
  unknowns_.after_answers_written(context);
  return solution;
}

/// The first step is the one that a reader follows by hand, so its working is certified where that
/// is cheap: a gradient that cancels to 0 must not print as 1e-17.
Solution PlannedProblem::with_true_first_step(const problem::Problem& problem,
                                              const engine::Recording& run) {
  constexpr double first_step_work = 5e4;
  constexpr int enough_bits = 768;
  if (outline_.scenes.empty()) return written(problem, run, options_, false);
  const std::size_t watch = outline_.scenes[0].watch;
  if (engine::work_of(planner_.plan, outline_.watches[watch].nodes, true) > first_step_work) {
    return written(problem, run, options_, false);
  }
  if (!first_step_) {
    first_step_.emplace(planner_.plan, std::vector{outline_.watches[watch]},
                        engine::Runner<number::Real>::Manner{.most_steps = 1});
  }
  engine::Runner<number::Real>& runner = *first_step_;
  engine::Recording mended = run;
  Solution solution;
  const auto attempt = [&] {
    std::ranges::copy(runner.run(problem.numbers).values,
                      mended.values.data() + run.readings[watch][0].first);
    solution = written(problem, mended, options_, false);
  };
  const bool settles =
      number::certify(std::ref(attempt), enough_bits) != number::Certainty::Unsettled;
  if (!settles) return written(problem, run, options_, false);
  return solution;
}

Held PlannedProblem::digits_held(const engine::Recording& run) const {
  Held held = Held::All;
  for (std::size_t ask = 0; ask < planner_.plan.questions.size(); ++ask) {
    for (const engine::Reading& reading : run.readings[ask]) {
      for (const number::Real& value : run.values_of(reading)) {
        if (value.margin() == 0) continue;
        if (planner_.plan.questions[ask].is_label) return Held::TooFew;
        held = std::min(held, held_of(value, rounding_));
      }
    }
  }
  return held == Held::Some && options_.all_digits ? Held::TooFew : held;
}

Solution PlannedProblem::written_in_doubles(const problem::Problem& problem) {
  try {
    return with_true_first_step(problem, evaluator_.doubles());
  } catch (const number::Doubted&) {
    Options answers_only = options_;
    answers_only.working = false;
    Solution solution = written(problem, evaluator_.doubles(), answers_only, false);
    add_note(solution,
             "The working is left out, since rounding leaves no digit of some of its values.");
    return solution;
  }
}

Solution PlannedProblem::solve(const problem::Problem& problem) {
  Solution solution;
  unknowns_ = question::UnknownAnswers(
      {planner_.plan, structure_, options_, rounding_, notation_, outline_, {}, working_, solution},
      problem.numbers);
  const auto read = [&](const engine::Recording& run) {
    solution = written(problem, run, options_, true);
  };
  const auto judge = [&](const engine::Recording& run) { return digits_held(run); };
  Basis basis = evaluator_.evaluate(problem.numbers, std::ref(read), std::ref(judge));
  if (basis == Basis::Proof && unknowns_.assumes_tie()) basis = Basis::ProofButForTie;
  if (basis == Basis::Proof) return solution;
  if (basis != Basis::ProofButForTie) solution = written_in_doubles(problem);
  add_note(solution, note_on(basis));
  if (!solution.certified) solution.unproved = note_on(basis);
  return solution;
}

}  // namespace gradstep::solve
