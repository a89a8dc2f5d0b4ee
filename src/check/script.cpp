#include "check/script.hpp"

namespace gradstep::check {

bool Script::is_wrong(std::size_t ask) const {
  return !is_accepted(lines[ask].verdict.value_or(Verdict::Correct));
}

Holding Script::holding(std::size_t ask, Held accepted, Held wrong) const {
  Holding held(lines.size(), Held::Computed);
  for (std::size_t earlier = 0; earlier < lines.size(); ++earlier) {
    if (!lines[earlier].verdict || !reruns.can_pin(earlier, ask)) continue;
    held[earlier] = is_wrong(earlier) ? wrong : accepted;
    if (held[earlier] == Held::Unrounded && lines[earlier].unrounded.empty()) {
      held[earlier] = Held::Typed;
    }
  }
  return held;
}

std::vector<number::Real> Script::numbers(const Holding& holding) const {
  std::vector<number::Real> all = numbers_;
  for (std::size_t ask = 0; ask < lines.size(); ++ask) {
    const Line& line = lines[ask];
    if (holding[ask] == Held::Computed || !line.attempt) continue;
    std::vector<number::Real> answer;
    for (const Typed& typed : line.attempt->entries()) {
      answer.push_back(holding[ask] == Held::Typed ? typed.number
                                                   : number::Real::uncertified(static_cast<double>(
                                                         line.unrounded[answer.size()])));
    }
    reruns.pin(ask, answer, all);
  }
  return all;
}

void Script::foresee(std::span<const Route> routes) {
  std::map<Holding, std::vector<number::Real>> held;
  std::map<Rerun*, std::vector<Rerun::Order>> orders;
  for (const Route& route : routes) {
    const auto [run, is_new] = runs_.try_emplace({route.first, route.second, route.holding});
    if (!is_new) continue;
    const auto [given, is_first] = held.try_emplace(route.holding);
    if (is_first) given->second = numbers(route.holding);
    orders[&reruns.under(route.first, route.second)].push_back({given->second, run->second});
  }
  const std::vector<std::pair<Rerun*, std::vector<Rerun::Order>>> jobs(orders.begin(),
                                                                       orders.end());
  reruns.share_out(jobs.size(), [&](std::size_t i) { jobs[i].first->run(jobs[i].second); });
}

const std::vector<Figures>& Script::values(const Route& route) {
  const auto key = std::tie(route.first, route.second, route.holding);
  if (const auto known = runs_.find(key); known != runs_.end()) return known->second;
  foresee({&route, 1});
  return runs_.find(key)->second;
}

std::vector<std::size_t> Script::wrong_behind(std::size_t ask, Route route) {
  // They are let go one by one, earliest first, so that those that a later one hides drop out.
  std::vector<std::size_t> behind;
  for (const std::size_t earlier : reruns.order()) {
    if (route.holding[earlier] == Held::Computed || !is_wrong(earlier)) continue;
    const Figures& with = values(route)[ask];
    route.holding[earlier] = Held::Computed;
    if (!are_same(with, values(route)[ask])) behind.push_back(earlier);
  }
  return behind;
}

}  // namespace gradstep::check
