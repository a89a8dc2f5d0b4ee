#include "marking/problem_versions.hpp"

#include <algorithm>

#include "problem/wording.hpp"

namespace gradstep::marking {

ProblemVersions::ProblemVersions(const generate::Record& record, const Scheme& scheme,
                                 const CheckSettings& settings, std::size_t problem)
    : record_(record),
      scheme_(scheme),
      settings_(settings),
      problem_(problem),
      loaded_(record.versions.size()) {}

std::shared_ptr<ProblemVersions::Planned> ProblemVersions::plan(const problem::Problem& problem) {
  std::map<std::optional<std::size_t>, std::vector<std::size_t>> by_change;
  for (const SchemePart& part : scheme_.parts) {
    if (part.problem == problem_ && part.counts && !part.is_by_hand())
      std::ranges::copy(part.asks, std::back_inserter(by_change[part.changed]));
  }
  solution::Options naming = solution::without_working(settings_.solving);
  naming.question = true;
  auto planned = std::make_shared<Planned>();
  for (const auto& [changed, numbers] : by_change) {
    const problem::Wording* wording = problem.structure->wording.get();
    if (changed && (wording == nullptr || *changed >= wording->parts.size() ||
                    !wording->parts[*changed].changed))
      throw Error("this version has other parts than the first");
    auto structure = std::make_shared<problem::Structure>(
        changed ? *wording->parts[*changed].changed : *problem.structure);
    structure->wording = nullptr;
    std::vector<problem::Ask> asks;
    asks.reserve(numbers.size());
    for (const std::size_t ask : numbers) asks.push_back(scheme_.asks[ask].ask);
    auto checker = std::make_unique<check::Checker>(problem::Problem{structure, problem.numbers},
                                                    asks, settings_.solving, settings_.tolerance);
    solve::Solver solver(checker->asked(), naming);
    planned->push_back({numbers, structure, std::move(checker), std::move(solver)});
  }
  return planned;
}

const ProblemVersions::Loaded& ProblemVersions::load(std::size_t version) {
  Loaded& loaded = loaded_[version - 1];
  if (loaded.planned) return loaded;
  const generate::RecordedProblem& recorded = record_.versions[version - 1][problem_];
  problem::Problem problem;
  std::shared_ptr<Planned> planned = known_.find(recorded.source.text, problem);
  if (!planned) {
    auto read =
        problem::ProblemTemplate::load(recorded.source, settings_.folder, settings_.overrides);
    problem = read.problem();
    planned = plan(problem);
    known_.add(recorded.source.text, std::move(read), planned);
  }
  for (Calculation& calculation : *planned) {
    solution::Solution solved = calculation.solver.solve({calculation.structure, problem.numbers});
    for (std::size_t i = 0; i < calculation.asks.size(); ++i)
      loaded.right[calculation.asks[i]] = {std::move(solved.answers[i]), solved.ask_names.at(i)};
  }
  const std::vector<std::size_t> posed = scheme_.posed_asks(problem_);
  for (std::size_t i = 0; i < std::min(posed.size(), recorded.options.size()); ++i) {
    if (loaded.right.contains(posed[i])) loaded.right[posed[i]].options = &recorded.options[i];
  }
  loaded.numbers = std::move(problem.numbers);
  loaded.planned = std::move(planned);
  return loaded;
}

check::Findings ProblemVersions::check(std::size_t version,
                                       const std::map<std::size_t, std::string>& texts) {
  constexpr std::size_t most_at_work = 16;
  const Loaded& loaded = load(version);
  if (std::ranges::count(at_work_, loaded.planned) == 0) at_work_.push_back(loaded.planned);
  if (at_work_.size() > most_at_work) {
    for (Calculation& calculation : *at_work_.front()) calculation.checker->release_plans();
    at_work_.erase(at_work_.begin());
  }
  check::Findings findings;
  for (Calculation& calculation : *loaded.planned) {
    std::vector<std::string> answers;
    answers.reserve(calculation.asks.size());
    for (const std::size_t ask : calculation.asks)
      answers.push_back(texts.contains(ask) ? texts.at(ask) : "");
    for (check::Finding& finding :
         calculation.checker->mark({calculation.structure, loaded.numbers}, answers)) {
      finding.ask = calculation.asks[finding.ask];
      finding.reconstruction.reset();
      findings.push_back(std::move(finding));
    }
  }
  return findings;
}

}  // namespace gradstep::marking
