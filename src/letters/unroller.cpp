#include "letters/unroller.hpp"

#include "letters/limits.hpp"

namespace gradstep::letters {

using algebra::Tensor;
using algebra::Term;
using plan::Equation;
using plan::Role;

Tensor Unroller::definition(plan::EquationId id) {
  const Equation& equation = symbols_.graph.equations[id];
  return Derivatives::works_out(equation) ? derivatives_.formula(id)
                                          : symbols_.read(equation.definition);
}

/// Beside letters, a table of numbers is better named than written out if it is large, or if it
/// meets sizes that are letters.
bool Unroller::keeps_its_name(const Quantity& quantity) const {
  constexpr std::size_t most_written = 40;
  const Equation& equation = symbols_.graph.equations[quantity.equation];
  const bool is_table = equation.role == Role::Given ||
                        (equation.role == Role::Sample && symbols_.plan.schedule.batches() == 1);
  if (!is_table || symbols_.structure.letters.empty() || quantity.name.axes.empty()) return false;
  const plan::Node& node = symbols_.graph[equation.reference];
  return !symbols_.stand_in.sizes.empty() ||
         node.size() * symbols_.plan.count(node.samples) > most_written;
}

Tensor Unroller::worked_out(const Quantity& quantity, std::int64_t step) {
  const plan::Plan& plan = symbols_.plan;
  if (quantity.is_letter) return quantity.name;
  if (quantity.equation == plan::none) {
    // A derivative that was left in named stages is too long to write in letters.
    if (quantity.is_derivative()) throw algebra::TooLarge();
    return {symbols_.algebra.number(static_cast<unsigned>(plan.schedule.first_sample(step)))};
  }
  if (keeps_its_name(quantity)) return quantity.name;
  const Equation& equation = plan.graph.equations[quantity.equation];
  const bool is_first = step == plan.schedule.start + 1;
  const auto variable =
      std::ranges::find(plan.variables, quantity.equation, &plan::Variable::equation);
  if (variable != plan.variables.end()) {
    const bool is_start = is_first || variable->next == plan::none;
    const Tensor source = symbols_.read(is_start ? variable->start : variable->next);
    return {in_letters(source.entry, is_start ? step : step - 1), source.axes};
  }
  const Tensor defined = is_first && equation.assumed != plan::none
                             ? symbols_.read(equation.assumed)
                             : definition(quantity.equation);
  Tensor result{in_letters(defined.entry, step), defined.axes};
  const bool is_of_step = equation.role == Role::Lookahead ||
                          (equation.role >= Role::Gradient && equation.role <= Role::Update);
  if (plan.rule && is_of_step && equation.phase == plan::Phase::Step) {
    lines.push_back({quantity.equation, step, defined, result});
  }
  return result;
}

const Tensor& Unroller::value(const Quantity& quantity, std::int64_t step) {
  const auto key = std::pair(&quantity, step);
  if (const auto known = values_.find(key); known != values_.end()) return known->second;
  Tensor result = worked_out(quantity, step);
  // What is the same for every sample has no axis for them.
  const algebra::Terms& axes = quantity.name.axes;
  const algebra::Terms own(axes.end() - std::ssize(result.axes), axes.end());
  return values_[key] = {result.at(own), axes};
}

Term Unroller::in_letters(Term term, std::int64_t step) {
  const Term whole = substituted(
      term, [&](Term entry) { return value(symbols_.quantity(entry), step).at(entry->args); });
  if (whole->cost > longest_formula) throw algebra::TooLarge();
  return simplified_(whole);
}

Term Unroller::in_named_values(Term term, std::int64_t step) {
  bool has_listed_entries = false;
  const std::function<Term(Term)> replacement = [&](Term entry) {
    const Quantity& quantity = symbols_.quantity(entry);
    if (symbols_.is_computed(quantity) || quantity.equation == plan::none) return Term();
    const Equation& equation = symbols_.graph.equations[quantity.equation];
    if (equation.role >= Role::Gradient && equation.role != Role::Rate) {
      return substituted(definition(quantity.equation).at(entry->args), replacement);
    }
    const Tensor& known = value(quantity, step);
    has_listed_entries = has_listed_entries || known.entry->listed != 0;
    return known.at(entry->args);
  };
  const Term result = substituted(term, replacement);
  if (has_listed_entries && symbols_.stand_in.sizes.empty()) return in_letters(term, step);
  // A derivative that is asked for as it is has been simplified already, with all names at hand.
  if (term.is(algebra::Kind::Symbol) &&
      std::ranges::all_of(term->args, [](Term i) { return i.is(algebra::Kind::Index); })) {
    const plan::EquationId id = symbols_.quantity(term).equation;
    if (id != plan::none && Derivatives::works_out(symbols_.graph.equations[id]) &&
        definition(id).at(term->args) == result)
      return result;
  }
  return simplified_(result);
}

}  // namespace gradstep::letters
