#include "engine/watch.hpp"

namespace gradstep::engine {

Watch watch_for(const plan::Plan& plan, const plan::Question& question) {
  Watch watch{question.moment, {plan.graph.equations[question.equation].reference}};
  if (question.on_short_batch != plan::none) {
    watch.on_short_batch = {plan.graph.equations[question.on_short_batch].reference};
  }
  return watch;
}

}  // namespace gradstep::engine
