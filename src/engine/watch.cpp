#include "engine/watch.hpp"

namespace gradstep::engine {

Watch watch_for(const plan::Plan& plan, const plan::Question& question) {
  Watch watch{question.moment, {plan.graph.equations[question.equation].reference}};
  if (question.on_short_batch != plan::none) {
    watch.on_short_batch = {plan.graph.equations[question.on_short_batch].reference};
  }
  return watch;
}

std::vector<Watch> watches_for_asks(const plan::Plan& plan) {
  std::vector<Watch> watches;
  watches.reserve(plan.questions.size());
  for (const plan::Question& question : plan.questions)
    watches.push_back(watch_for(plan, question));
  return watches;
}

}  // namespace gradstep::engine
