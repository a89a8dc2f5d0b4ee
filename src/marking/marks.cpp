#include "marking/marks.hpp"

#include <algorithm>

#include "engine/thread_pool.hpp"
#include "marking/problem_marker.hpp"

namespace gradstep::marking {

double PartMark::computed() const {
  double total = hand_points;
  for (const MarkedAnswer& answer : answers) total += answer.points;
  return total;
}

std::optional<double> Paper::total() const {
  const auto is_overridden = [](const PartMark& part) { return part.override.has_value(); };
  if (override || (!fault.empty() && std::ranges::none_of(parts, is_overridden))) return override;
  double sum = 0;
  for (const PartMark& part : parts) sum += part.points();
  return sum;
}

check::Findings Paper::findings() const {
  check::Findings all;
  all.reserve(order.size());
  for (const auto& [part, place] : order) all.push_back(parts[part].answers[place].finding);
  return all;
}

std::vector<const check::Slip*> Paper::slips() const {
  std::vector<const check::Slip*> made;
  for (const auto& [part, place] : order) {
    for (const check::Slip* slip : slips_of(parts[part].answers[place].finding)) {
      if (std::ranges::count(made, slip) == 0) made.push_back(slip);
    }
  }
  return made;
}

std::vector<const check::Slip*> slips_of(const check::Finding& finding) {
  if (finding.mistakes.empty()) return {};
  if (!finding.is_pair) return {finding.mistakes[0]->slip};
  return {finding.mistakes[0]->slip, finding.mistakes[1]->slip};
}

Marks::Marks(const generate::Record& recorded, const Scheme& parts, const ClassSheet& responses,
             const CheckSettings& settings, const std::function<void(std::size_t)>& progress)
    : record(recorded), scheme(parts), sheet(responses) {
  const std::size_t problems = scheme.titles.size();
  for (std::size_t problem = 0; problem < problems; ++problem)
    versions_.emplace_back(record, scheme, settings, problem);
  papers.reserve(sheet.students.size());
  for (const Student& student : sheet.students)
    papers.push_back({&student, std::vector<PartMark>(scheme.parts.size()), {}, student.fault});

  // The problems share nothing, so each is marked by a thread of its own, some papers at a time.
  constexpr std::size_t at_a_time = 128;
  engine::ThreadPool pool(std::min(settings.solving.threads, problems));
  for (std::size_t first = 0; first < papers.size(); first += at_a_time) {
    const auto some = std::span(papers).subspan(first, std::min(at_a_time, papers.size() - first));
    std::vector<std::vector<ProblemMark>> marked(problems);
    pool.run(problems, [&](std::size_t problem, std::size_t) {
      for (Paper& paper : some)
        marked[problem].push_back(mark_problem(*this, versions_[problem], problem, paper));
    });
    for (std::size_t i = 0; i < some.size(); ++i) {
      for (const std::vector<ProblemMark>& problem : marked) {
        std::ranges::copy(problem[i].order, std::back_inserter(some[i].order));
        if (some[i].fault.empty()) some[i].fault = problem[i].fault;
      }
      if (!some[i].fault.empty())
        some[i] = {some[i].student, std::vector<PartMark>(scheme.parts.size()), {}, some[i].fault};
    }
    progress(first + some.size());
  }
}

}  // namespace gradstep::marking
