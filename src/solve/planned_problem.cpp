#include "solve/planned_problem.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/work.hpp"
#include "number/certify.hpp"
#include "question/question.hpp"
#include "solve/doubts.hpp"

namespace gradstep::solve {
namespace {

using document::Paragraph;
using document::Section;
using explain::Scene;
using solution::Options;
using solution::Solution;

constexpr int easy_bits = 4096;

/// The precision at which a plan's intervals, of two numbers each, still fit in memory.
int affordable_bits(const plan::Plan& plan) {
  constexpr std::size_t memory_in_bits = 4'000'000'000, least_bits = 768, samples_at_once = 16;
  std::size_t entries = 1;
  for (plan::NodeId id = 0; id < static_cast<plan::NodeId>(plan.graph.size()); ++id) {
    const plan::Node& node = plan.graph[id];
    if (node.op != plan::Op::Kernel) continue;
    entries += node.size() * (node.samples == plan::Samples::None ? 1 : samples_at_once);
  }
  return static_cast<int>(std::clamp<std::size_t>(memory_in_bits / (2 * entries), least_bits,
                                                  number::default_precision_limit));
}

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
      arithmetic_(arithmetic_for(planner_.plan, structure, options.certify)),
      affordable_bits_(affordable_bits(planner_.plan)),
      outline_(explain::outline_of(planner_, options, extras)),
      illustrator_(planner_, options, outline_),
      notation_(planner_.plan, structure),
      working_(planner_.plan, notation_, options, rounding_) {
  // `until` may stop the run long before its lists are full, so those are counted after it.
  if (options.document && !planner_.plan.until) refuse_long_lists(planner_.plan);
}

Solution PlannedProblem::written(const problem::Problem& problem,
                                 const engine::Recording& recording, bool certified) {
  Solution solution{problem.title};
  const explain::Context context{planner_.plan, structure_, options_, rounding_, notation_,
                                 outline_,      recording,  working_, solution};
  explain::read_answers(context);
  if (options_.document) refuse_long_lists(planner_.plan, solution.answers);
  // A tie that only the working meets later leaves the answers proved.
  solution.certified = certified && !number::has_assumed_tie();
  if (options_.question) {
    question::write_question(context, problem,
                             [&] { return figures::draw_stated_model(context, problem); });
  }
  illustrator_.read_trail(context);
  if (options_.working) {
    if (options_.document && !options_.question) {
      Section opening{.id = Section::Id::Givens};
      if (!problem.note.empty()) opening.blocks.emplace_back(Paragraph{{problem.note}});
      explain::write_givens(context, opening);
      if (!opening.blocks.empty()) solution.document.sections.push_back(std::move(opening));
    }
    if (structure_.architecture) explain::write_counts(context);
    for (const Scene& scene : outline_.scenes) {
      if (!scene.moment.after) explain::write_scene(context, scene);
      if (&scene == outline_.scenes.data()) illustrator_.draw_model(context);
    }
    const bool is_one_step = planner_.plan.schedule.steps() == 1;
    if (options_.document && !is_one_step) explain::write_history(context);
    illustrator_.draw_run(context, problem);
    for (const Scene& scene : outline_.scenes) {
      if (scene.moment.after) explain::write_scene(context, scene);
    }
    if (options_.document && is_one_step) explain::write_history(context);
  }
  if (!options_.document) {
    solution.document = {};
    return solution;
  }
  solution.document.title = problem.title;
  Section notes;
  if (options_.working) explain::write_notes(context, notes);
  if (!notes.blocks.empty()) solution.document.sections.push_back(std::move(notes));
  explain::write_answers(context);
  return solution;
}

bool PlannedProblem::solve_certified(const problem::Problem& problem, int most_bits,
                                     Solution& solution) {
  if (!certified_) certified_.emplace(planner_.plan, outline_.watches);
  engine::Runner<number::Real>& runner = *certified_;
  const auto attempt = [&] {
    solution = written(problem, runner.run(problem.numbers, options_.progress), true);
  };
  const number::Certainty certainty =
      number::certify(std::ref(attempt), std::min(most_bits, affordable_bits_));
  if (certainty == number::Certainty::AssumedTie) {
    add_note(solution,
             "Some value lies within 1e-77 of 0, of a rounding tie or of a threshold. That could "
             "not be proved to be exact, and it is taken to be.");
  }
  return certainty != number::Certainty::Unsettled;
}

/// The first step is the one that a reader follows by hand, so its working is certified where that
/// is cheap: a gradient that cancels to 0 must not print as 1e-17.
Solution PlannedProblem::with_true_first_step(const problem::Problem& problem,
                                              const engine::Recording& run) {
  constexpr double first_step_work = 5e4;
  constexpr int enough_bits = 768;
  if (outline_.scenes.empty()) return written(problem, run, false);
  const std::size_t watch = outline_.scenes[0].watch;
  if (engine::work_of(planner_.plan, outline_.watches[watch].nodes, true) > first_step_work) {
    return written(problem, run, false);
  }
  if (!first_step_) first_step_.emplace(planner_.plan, std::vector{outline_.watches[watch]}, 1);
  engine::Runner<number::Real>& runner = *first_step_;
  engine::Recording mended = run;
  Solution solution;
  const auto attempt = [&] {
    std::ranges::copy(runner.run(problem.numbers).values,
                      mended.values.data() + run.readings[watch][0].first);
    solution = written(problem, mended, false);
  };
  const bool settles =
      number::certify(std::ref(attempt), enough_bits) != number::Certainty::Unsettled;
  if (!settles) return written(problem, run, false);
  return solution;
}

Solution PlannedProblem::solve_floating(const problem::Problem& problem) {
  if (!floating_) floating_.emplace(planner_.plan, outline_.watches);
  Solution solution = with_true_first_step(
      problem, floating_->run(problem.numbers, options_.progress, options_.threads));
  add_note(solution,
           "This long run was computed in floating point, so its digits are not proved; "
           "--certify proves them.");
  return solution;
}

bool PlannedProblem::is_doubtful(const problem::Problem& problem, const Solution& solution) {
  if (prints_noise(solution.answers)) return true;
  if (!floating_) return false;
  const std::vector<number::Real> numbers = nudged_numbers(problem);
  Solution shadow;
  explain::read_answers({planner_.plan, structure_, options_, rounding_, notation_, outline_,
                         floating_->run(numbers), working_, shadow});
  return !print_alike(solution.answers, shadow.answers);
}

Solution PlannedProblem::solve_floating_first(const problem::Problem& problem) {
  std::optional<Solution> floating;
  std::exception_ptr failure;
  try {
    floating = solve_floating(problem);
    if (arithmetic_ != Arithmetic::FloatingChecked || !is_doubtful(problem, *floating)) {
      return std::move(*floating);
    }
  } catch (const Error&) {
    failure = std::current_exception();
  }
  if (Solution certified; solve_certified(problem, easy_bits, certified)) return certified;
  if (!floating) std::rethrow_exception(failure);
  add_note(*floating,
           "This run is sensitive to rounding, so some of these digits may well be wrong.");
  return std::move(*floating);
}

Solution PlannedProblem::solve_insisting(const problem::Problem& problem) {
  Solution solution;
  if (solve_certified(problem, number::default_precision_limit, solution)) return solution;
  throw Error(fmt::format("the digits could not be settled, even with {} bits", affordable_bits_),
              structure_.steps_span,
              planner_.plan.schedule.steps() > 1
                  ? "this run magnifies the smallest rounding; run fewer steps"
                  : "a formula magnifies the smallest rounding, as sin(10^99999) does");
}

Solution PlannedProblem::solve(const problem::Problem& problem) {
  Solution solution;
  switch (arithmetic_) {
    case Arithmetic::Certified: return solve_insisting(problem);
    case Arithmetic::CertifiedIfEasy:
      return solve_certified(problem, easy_bits, solution) ? solution : solve_floating(problem);
    case Arithmetic::FloatingChecked:
    case Arithmetic::FloatingFirst: return solve_floating_first(problem);
    default: return solve_floating(problem);
  }
}

}  // namespace gradstep::solve
