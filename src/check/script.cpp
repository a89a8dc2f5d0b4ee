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

const std::vector<Figures>& Script::values(const Holding& holding, std::size_t first,
                                           std::size_t second) {
  const auto [run, is_new] = runs_.try_emplace({first, second, holding});
  if (is_new) run->second = reruns.run(numbers(holding), first, second);
  return run->second;
}

std::vector<std::size_t> Script::wrong_behind(std::size_t ask, const Holding& holding,
                                              std::size_t first, std::size_t second) {
  // They are let go one by one, earliest first, so that those that a later one hides drop out.
  std::vector<std::size_t> behind;
  Holding rest = holding;
  for (const std::size_t earlier : reruns.order()) {
    if (holding[earlier] == Held::Computed || !is_wrong(earlier)) continue;
    const Figures& with = values(rest, first, second)[ask];
    rest[earlier] = Held::Computed;
    if (!are_same(with, values(rest, first, second)[ask])) behind.push_back(earlier);
  }
  return behind;
}

}  // namespace gradstep::check
