#include "check/slip.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "plan/planner.hpp"
#include "problem/load.hpp"

namespace gradstep::check {

std::vector<const Slip*> all_slips() {
  std::vector<const Slip*> slips;
  for (const auto table : {forward_slips(), backward_slips(), path_slips(), update_slips(),
                           run_slips(), counting_slips(), unknown_slips()}) {
    for (const Slip& slip : table) slips.push_back(&slip);
  }
  std::ranges::stable_sort(slips, std::greater<>(), &Slip::likelihood);
  return slips;
}

const Slip& slip_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Slip* slip : all_slips()) {
    if (same_name(name, slip->name)) return *slip;
    names.emplace_back(slip->name);
  }
  throw Error(fmt::format("there is no mistake {}", in_quotes(name)), {},
              did_you_mean(name, names, "gradstep list mistakes shows them all"));
}

std::string Mistake::explanation() const {
  return fmt::format("{}{}{}", slip->explanation, way.detail.empty() ? "" : " ", way.detail);
}

std::vector<Mistake> mistakes_for(const StatedProblem& stated) {
  std::vector<Mistake> mistakes;
  for (const Slip* slip : all_slips()) {
    for (Way& way : slip->ways(stated)) mistakes.push_back({slip, std::move(way)});
  }
  return mistakes;
}

std::shared_ptr<const problem::Structure> with_settled_asks(const problem::Structure& structure) {
  const plan::Planner planner(structure);
  auto settled = std::make_shared<problem::Structure>(structure);
  for (std::size_t i = 0; i < planner.plan.questions.size(); ++i) {
    const plan::Question& question = planner.plan.questions[i];
    if (structure.asks.empty()) settled->asks.push_back(problem::parse_ask(question.typed.text));
    using enum problem::Ask::Ending;
    if (structure.optimizer && !question.searches)
      settled->asks[i].ending = question.moment.after ? After : In;
  }
  return settled;
}

}  // namespace gradstep::check
