#include "check/slips.hpp"

#include <algorithm>

#include "check/finding.hpp"
#include "plan/planner.hpp"
#include "solve/evaluator.hpp"
#include "solve/solver.hpp"

namespace gradstep::check {
namespace {

using solution::Answer;

/// Even 0.5 and 0.5000 differ here. Seeded exams depend on that.
bool have_same_text(const Answer& ours, const Answer& theirs) {
  const auto text = [](const solution::Entry& entry) -> auto& {
    return entry.printed.text;
  };
  return std::ranges::equal(ours.entries, theirs.entries, {}, text, text);
}

}  // namespace

struct SlipTrials::State {
  struct Trial {
    std::string name;
    std::string explanation;
    solve::Solver solver;
  };

  solve::Solver right;
  std::vector<Trial> trials;
};

SlipTrials::SlipTrials(std::shared_ptr<const problem::Structure> structure,
                       solution::Options options, std::span<const std::string_view> only) {
  options = solution::with_all_digits(solution::without_working(std::move(options)));
  structure = with_settled_asks(*structure);
  state_ = std::make_unique<State>(State{{structure, options}});
  const plan::Planner planner(*structure);
  for (const Mistake& mistake : mistakes_for({*structure, planner.plan})) {
    if (!only.empty() && std::ranges::count(only, mistake.slip->name) == 0) continue;
    options.edits = {mistake.way.edit};
    options.proof_budget = solve::budget_for_slip;
    try {
      state_->trials.push_back(
          {std::string(mistake.slip->name), mistake.explanation(), {structure, options}});
    } catch (const Error&) {
      continue;  // The problem makes no sense with this slip.
    }
  }
}

SlipTrials::SlipTrials(SlipTrials&&) noexcept = default;
SlipTrials& SlipTrials::operator=(SlipTrials&&) noexcept = default;
SlipTrials::~SlipTrials() = default;

std::vector<SlipOutcome> SlipTrials::run(const problem::Problem& problem) {
  const std::vector<Answer> right = state_->right.solve(problem).answers;
  std::vector<SlipOutcome> outcomes;
  for (State::Trial& trial : state_->trials) {
    std::vector<Answer> answers;
    try {
      answers = trial.solver.solve(problem).answers;
    } catch (const Error&) {
      continue;
    }
    for (std::size_t i = 0; i < right.size(); ++i) {
      // Under a slip, a Taylor polynomial comes as its value, which is no answer to show.
      if (answers[i].shape != right[i].shape || is_in_letters(right[i])) answers[i] = right[i];
    }
    if (std::ranges::equal(answers, right, have_same_text)) continue;
    outcomes.push_back({trial.name, trial.explanation, std::move(answers)});
  }
  return outcomes;
}

}  // namespace gradstep::check
