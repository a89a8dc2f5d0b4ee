#include "check/submission.hpp"

#include <algorithm>

namespace gradstep::check {

bool Submission::is_wrong(AskId ask) const {
  return !is_accepted(items[ask].verdict.value_or(Verdict::Correct));
}

ValueSources Submission::sources(AskId ask, ValueSource accepted, ValueSource wrong) const {
  ValueSources held(items.size(), ValueSource::Computed);
  for (AskId earlier = 0; earlier < items.size(); ++earlier) {
    if (!items[earlier].verdict || !reruns.can_pin(earlier, ask)) continue;
    held[earlier] = is_wrong(earlier) ? wrong : accepted;
    if (held[earlier] == ValueSource::Unrounded && items[earlier].unrounded.empty()) {
      held[earlier] = ValueSource::Typed;
    }
  }
  return held;
}

std::vector<ValueSources> Submission::source_choices(AskId ask) const {
  std::vector<ValueSources> choices = {sources(ask, ValueSource::Computed, ValueSource::Computed),
                                       sources(ask, ValueSource::Computed, ValueSource::Unrounded),
                                       sources(ask, ValueSource::Typed, ValueSource::Typed)};
  choices.erase(std::unique(choices.begin(), choices.end()), choices.end());
  return choices;
}

std::vector<number::Real> Submission::numbers(const ValueSources& sources) const {
  std::vector<number::Real> all = numbers_;
  for (AskId ask = 0; ask < items.size(); ++ask) {
    const Item& item = items[ask];
    if (sources[ask] == ValueSource::Computed || !item.attempt) continue;
    std::vector<number::Real> answer;
    for (const Typed& typed : item.attempt->entries()) {
      const bool is_typed = sources[ask] == ValueSource::Typed;
      answer.push_back(is_typed
                           ? typed.number
                           : number::Real::uncertified(item.unrounded[answer.size()].to_double()));
    }
    reruns.pin(ask, answer, all);
  }
  return all;
}

void Submission::precompute(std::span<const Scenario> scenarios) {
  std::map<ValueSources, std::vector<number::Real>> held;
  std::map<Rerun*, std::vector<Rerun::Job>> orders;
  for (const Scenario& scenario : scenarios) {
    const auto [run, is_new] =
        runs_.try_emplace({scenario.first, scenario.second, scenario.sources});
    if (!is_new) continue;
    const auto [given, is_first] = held.try_emplace(scenario.sources);
    if (is_first) given->second = numbers(scenario.sources);
    orders[&reruns.under(scenario.first, scenario.second)].push_back({given->second, run->second});
  }
  const std::vector<std::pair<Rerun*, std::vector<Rerun::Job>>> jobs(orders.begin(), orders.end());
  reruns.in_parallel(jobs.size(), [&](std::size_t i) { jobs[i].first->run(jobs[i].second); });
}

const std::vector<Values>& Submission::values(const Scenario& scenario) {
  const auto key = std::tie(scenario.first, scenario.second, scenario.sources);
  if (const auto known = runs_.find(key); known != runs_.end()) return known->second;
  precompute({&scenario, 1});
  return runs_.find(key)->second;
}

std::vector<Scenario> Submission::single_slips(const ValueSources& sources) {
  std::vector<Scenario> singles;
  for (MistakeId id = 0; id < reruns.mistakes().size(); ++id) singles.push_back({sources, id});
  precompute(singles);
  return singles;
}

Values Submission::starting_values(AskId ask) {
  if (!reruns.is_updated(ask)) return {};
  if (!starts_) starts_ = reruns.starting_values(numbers_);
  // A list over steps has the same start at each of them.
  const Values& start = (*starts_)[ask];
  Values repeated;
  for (std::size_t i = 0; i < items[ask].right.size() && !start.empty(); ++i) {
    repeated.push_back(start[i % start.size()]);
  }
  return repeated;
}

std::vector<AskId> Submission::wrong_behind(AskId ask, Scenario scenario) {
  // They are let go one by one, earliest first, so that those that a later one hides drop out.
  std::vector<AskId> behind;
  for (const AskId earlier : reruns.order()) {
    if (scenario.sources[earlier] == ValueSource::Computed || !is_wrong(earlier)) continue;
    const Values& with = values(scenario)[ask];
    scenario.sources[earlier] = ValueSource::Computed;
    if (!are_same(with, values(scenario)[ask])) behind.push_back(earlier);
  }
  return behind;
}

}  // namespace gradstep::check
