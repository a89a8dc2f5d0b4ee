#include "check/exercise.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "check/slips.hpp"
#include "plan/planner.hpp"
#include "solve/solver.hpp"

namespace gradstep::check {
namespace {

using document::Paragraph;
using document::Section;

void mark(solution::Solution& solution, const Mistake& mistake) {
  solution.mistake = mistake.slip->name;
  solution.certified = false;
  std::vector<Section>& sections = solution.document.sections;
  if (sections.empty()) return;
  solution.document.at(Section::Id::Answers).heading += " (wrong on purpose)";
  sections.insert(sections.begin(),
                  Section{.blocks = {Paragraph{{"This solution holds a deliberate mistake."},
                                               document::Tone::Bad}}});
  sections.push_back({.heading = "The mistake: " + solution.mistake,
                      .blocks = {Paragraph{{mistake.explanation()}}}});
}

}  // namespace

solution::Solution solve_with(const Slip& slip, const problem::Problem& problem,
                              solution::Options options) {
  const std::vector<SlipOutcome> outcomes = SlipTrials(problem.structure, options).run(problem);
  const std::shared_ptr<const problem::Structure> structure = with_settled_asks(*problem.structure);
  const plan::Planner planner(*structure);
  for (Way& way : slip.ways({*structure, planner.plan})) {
    const Mistake mistake{&slip, std::move(way)};
    if (std::ranges::count(outcomes, mistake.explanation(), &SlipOutcome::explanation) == 0)
      continue;
    options.edits = {mistake.way.edit};
    solution::Solution solution = solve::Solver(structure, options).solve(problem);
    mark(solution, mistake);
    return solution;
  }
  std::vector<std::string> others;
  for (const SlipOutcome& outcome : outcomes) {
    if (others.empty() || others.back() != outcome.name) others.push_back(outcome.name);
  }
  throw Error(fmt::format("{} changes none of this problem's answers", slip.name), {},
              others.empty() ? "no known mistake does" : "try " + list_words(others, "or"));
}

}  // namespace gradstep::check
