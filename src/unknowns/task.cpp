#include "unknowns/task.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "algebra/formulas.hpp"
#include "formula/print.hpp"

namespace gradstep::unknowns {

Task::Task(const plan::Plan& planned, const plan::Searches& all, const plan::Search& call,
           std::span<const Real> given, Working& written, bool wants_formula)
    : plan(planned), search(call), numbers(given), working(written) {
  stands_in = !wants_formula && !all.stand_ins.empty();
  std::vector<plan::Unknown>& letters = open_letters = all.letters;
  if (wants_formula) letters.insert(letters.end(), all.stand_ins.begin(), all.stand_ins.end());
  std::erase_if(letters, [&](const plan::Unknown& letter) {
    return std::ranges::any_of(search.unknowns, [&](const plan::Unknown& unknown) {
      return unknown.equation == letter.equation && unknown.entry == letter.entry;
    });
  });
  expand();
  in_letters = wants_formula && is(SearchKind::Taylor);
  for (const std::vector<Tensor>* tensors : {&operands, &arguments}) {
    for (const Tensor& tensor : *tensors) {
      for (std::size_t i = 0; i < tensor.size() * letters.size(); ++i) {
        in_letters =
            in_letters || variables.depends(tensor[i % tensor.size()], count() + i / tensor.size());
      }
    }
  }
  if (!in_letters) return;
  // A formula has no rounded numbers, so it starts again with ln(2) and the like kept as calls.
  variables = Variables(true);
  expand();
}

void Task::expand() {
  variables.unknowns = count();
  Expansion open(plan, numbers, variables);
  Expansion closed(plan, numbers, variables);
  for (const plan::Unknown& unknown : search.unknowns) {
    open.leave_open(unknown, variables.add_letter(unknown.formula));
  }
  for (const plan::Unknown& letter : open_letters) {
    const Polynomial variable = variables.add_letter(letter.formula);
    open.leave_open(letter, variable);
    closed.leave_open(letter, variable);
  }
  operands.clear();
  arguments.clear();
  for (const plan::Question& operand : search.operands) operands.push_back(open.answer(operand));
  // A parameter in a point, as in taylor(loss, w, w, 2), means its value.
  for (const plan::Question& argument : search.arguments)
    arguments.push_back(closed.answer(argument));
}

formula::Expr Task::point_symbol() const {
  const plan::Unknown& first = search.unknowns[0];
  if (count() == 1) return symbol(0);
  if (count() == plan.graph.value_of(first.equation).size() && first.entry == 0 &&
      std::ranges::is_sorted(search.unknowns, {}, &plan::Unknown::entry) &&
      std::ranges::count(search.unknowns, first.equation, &plan::Unknown::equation) ==
          std::ssize(search.unknowns)) {
    return working.symbols(first.formula[0]);
  }
  std::vector<formula::Expr> names;
  for (VariableId id = 0; id < count(); ++id) names.push_back(symbol(id));
  return formula::combine(formula::Kind::List, std::move(names));
}

formula::Expr Task::formula(const Polynomial& p) const {
  return algebra::simplified(variables.written(p, exact_number));
}

Polynomial Task::function() const {
  const Tensor& entries = operands[0];
  // With the input left open, every sample gives the same formula.
  const auto is_first = [&](const Polynomial& entry) { return entry.is_same(entries[0]); };
  if (std::ranges::all_of(entries, is_first)) return entries[0].trimmed();
  throw Error(
      fmt::format("{} needs one number, but {} is {}", search.function->name(),
                  formula::print(search.operands[0].formula),
                  number::describe(plan.graph.value_of(search.operands[0].equation).shape)));
}

std::string Task::key() const {
  std::string text =
      std::to_string(search.operands[0].moment.step) + formula::print(search.operands[0].formula);
  for (const plan::Unknown& unknown : search.unknowns)
    text.append(" ").append(formula::print(unknown.formula));
  for (const plan::Question& argument : search.arguments)
    text.append(" ").append(formula::print(argument.formula));
  return text;
}

Replacements Task::stated_values() {
  Replacements values;
  for (VariableId id = 0; id < count(); ++id) {
    plan::Question stated = search.operands[0];
    stated.equation = search.unknowns[id].equation;
    values[id] = Expansion(plan, numbers, variables).answer(stated)[search.unknowns[id].entry];
  }
  return values;
}

Range Task::range() const {
  if (arguments.empty()) return {};
  require_one_unknown();
  require_numbers();
  const Tensor& ends = arguments[0];
  if (ends.size() != 2 || compare(ends[0].coefficient(), ends[1].coefficient()) >= 0) {
    throw Error("a range is two numbers, the smaller first, such as [-5, 5]");
  }
  return {ends[0].coefficient(), ends[1].coefficient()};
}

bool Task::has_degree_at_most(const Polynomial& p, std::size_t degree) const {
  for (const VariableId id : p.variables()) {
    for (VariableId unknown = 0; variables.is_call(id) && unknown < count(); ++unknown) {
      if (variables.depends(Polynomial::variable(id), unknown)) return false;
    }
  }
  return std::ranges::all_of(p.terms(), [&](const auto& term) {
    return std::cmp_less_equal(std::ranges::lower_bound(term.first, count()) - term.first.begin(),
                               degree);
  });
}

void Task::require_numbers() const {
  if (!in_letters) return;
  throw Error(fmt::format("{} cannot be worked in letters here", search.function->name()), {},
              "give the other letters values");
}

void Task::require_one_unknown() const {
  if (count() == 1) return;
  throw Error(
      fmt::format("this {} needs one unknown, and it has {}", search.function->name(), count()));
}

Finding Task::points(const std::vector<std::vector<Real>>& found) const {
  Finding finding{.shape = search.point_shape, .subject = point_symbol()};
  if (found.size() != 1) finding.shape.insert(finding.shape.begin(), found.size());
  if (found.empty()) finding.shape = {0};
  for (const std::vector<Real>& point : found) {
    finding.values.insert(finding.values.end(), point.begin(), point.end());
  }
  return finding;
}

}  // namespace gradstep::unknowns
