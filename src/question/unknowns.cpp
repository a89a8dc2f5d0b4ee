#include "question/unknowns.hpp"

#include <algorithm>

#include "formula/changed.hpp"
#include "question/question.hpp"

namespace gradstep::question {

unknowns::Style style_of(const explain::Context& context) {
  const auto in_symbols = [&context](const formula::Expr& formula) {
    return changed(formula, [&](const formula::Expr& part) {
      if (part->kind == formula::Kind::Index && part[0]->text.size() == 1 &&
          part[1]->kind == formula::Kind::Number) {
        return formula::Expr(formula::Kind::Subscript, ",", part->args);
      }
      // The index of a sum stays bare, which is how a writer knows to lower it.
      const auto& equations = context.plan.graph.equations;
      const bool is_index = part->text.size() == 1 &&
                            std::ranges::count(equations, part->text, &plan::Equation::name) == 0;
      return part->kind == formula::Kind::Name && !is_index
                 ? Statement(context, {}).symbol(part->text)
                 : part;
    });
  };
  const auto subject = [&context](const plan::Question& operand) {
    const std::int64_t step = operand.moment.latest_step(context.plan.schedule);
    const bool is_later = operand.moment.after && step > context.plan.schedule.start;
    return explain::subject_of(context, operand,
                               is_later ? std::optional(engine::Time{step, true}) : std::nullopt);
  };
  return {in_symbols, subject, context.rounding};
}

std::string moment_of_search(const explain::Context& context, const plan::Question& question) {
  const plan::Question& studied = question.searches->calls[0].operands[0];
  const plan::Schedule& schedule = context.plan.schedule;
  const std::int64_t step = studied.moment.latest_step(schedule);
  const bool is_at_start = step == schedule.start + (studied.moment.after ? 0 : 1);
  if (is_at_start || !context.plan.rule) return {};
  return (studied.moment.after ? "after step " : "in step ") + std::to_string(step);
}

}  // namespace gradstep::question
