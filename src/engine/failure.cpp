#include "engine/failure.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gradstep::engine {

number::MathError floating_failure(const number::Task& task, std::span<const double> second) {
  using enum number::Operation;
  const char* cause = "overflow: a number grew past 1e308";
  switch (task.primitive == number::Primitive::Elementwise ? task.operation : Identity) {
    case Ln:
    case Log2:
    case Log10:
    case TimesLn: cause = "ln needs a number above 0"; break;
    case Sqrt: cause = "sqrt needs a number that is not negative"; break;
    case Power: cause = "overflow, or a power that is not a real number"; break;
    case Divide:
    case Ratio:
      if (std::ranges::count(second, 0.0) > 0) cause = "division by zero";
      break;
    default: break;
  }
  return number::MathError(cause);
}

Error located_failure(const plan::Plan& plan, plan::NodeId id, Time time, std::string_view cause) {
  const plan::Node& node = plan.graph[id];
  std::string when;
  if (!node.constant && plan.rule) {
    when = time.after && time.step == plan.schedule.start
               ? "at the start, "
               : fmt::format("{} step {}, ", time.after ? "after" : "in", time.step);
  }
  const bool overflows = cause.starts_with("overflow");
  if (const auto known = plan.graph.failures.find(id);
      known != plan.graph.failures.end() && !overflows) {
    return Error(when + known->second.what(), known->second.span, known->second.hint);
  }
  const plan::Equation* owner =
      node.owner != plan::none ? &plan.graph.equations[node.owner] : nullptr;
  const bool diverges = overflows && time.step > plan.schedule.start + 1;
  return Error(fmt::format("{}{} cannot be computed: {}", when,
                           owner != nullptr ? owner->name : "this", cause),
               node.span.known() || owner == nullptr ? node.span : owner->span,
               diverges ? "the run diverges; try a smaller learning_rate, or fewer steps" : "");
}

}  // namespace gradstep::engine
