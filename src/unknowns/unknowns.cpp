#include "unknowns/unknowns.hpp"

#include <fmt/format.h>

#include "number/certify.hpp"
#include "number/enclosure.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::unknowns {
namespace {

Finding worked(Task& task) {
  switch (task.search.function->kind) {
    case SearchKind::Solve: return solve_equations(task);
    case SearchKind::Minimizer:
    case SearchKind::Maximizer:
    case SearchKind::LeastValue: return optimum(task);
    case SearchKind::Convex: return convexity(task);
    case SearchKind::Eigenvalues: return eigenvalues(task);
    case SearchKind::ConditionNumber: return condition_number(task);
    case SearchKind::LargestRate:
    case SearchKind::BestRate: return learning_rate(task);
    case SearchKind::Taylor: return taylor_polynomial(task);
    case SearchKind::DecisionBoundary: return decision_boundary(task);
    case SearchKind::Joints: return joints(task);
    case SearchKind::Limit: return limit(task);
    default: return stationary_points(task);
  }
}

/// Keeps the part of a finding that an index picks.
void pick(Finding& finding, std::size_t index) {
  const bool is_listed = finding.formula && finding.formula->kind == formula::Kind::List;
  const std::size_t count = is_listed               ? finding.formula->args.size()
                            : finding.shape.empty() ? 1
                                                    : finding.shape[0];
  if (index > count)
    throw Error(fmt::format("entry {} is asked for, but there are only {}", index, count));
  if (is_listed) finding.formula = formula::Expr(finding.formula[index - 1]);
  if (finding.shape.empty()) return;
  const auto each = static_cast<std::ptrdiff_t>(finding.values.size() / count);
  const auto first = finding.values.begin() + each * static_cast<std::ptrdiff_t>(index - 1);
  finding.values = {first, first + each};
  finding.shape.erase(finding.shape.begin());
}

formula::Expr closed_form_of(const Finding& finding, const ClosedForms& known) {
  std::vector<formula::Expr> forms;
  for (const Real& value : finding.values) {
    if (!forms.emplace_back(known.of(value))) return {};
  }
  if (forms.empty() || finding.shape.size() > 1) return {};
  return finding.shape.empty() ? forms[0] : formula::combine(formula::Kind::List, std::move(forms));
}

/// The formula round the calls is worked out on their results.
Finding combined(const plan::Plan& plan, const plan::Searches& searches,
                 const plan::Question& outer, std::span<const Real> numbers, Working& working,
                 bool wants_formula) {
  Variables variables;
  Expansion expansion(plan, numbers, variables);
  for (const plan::Unknown& letter : searches.letters)
    expansion.leave_open(letter, variables.add_letter(letter.formula));
  for (const plan::Unknown& letter : searches.stand_ins) {
    if (wants_formula) expansion.leave_open(letter, variables.add_letter(letter.formula));
  }
  for (const plan::Search& search : searches.calls) {
    Task task(plan, searches, search, numbers, working, wants_formula);
    const Finding part = worked(task);
    if (part.formula || part.values.size() != plan.graph.size(search.result)) {
      throw Error(
          fmt::format("{} has no one numerical result here, so it cannot be part of a formula",
                      search.function->name()),
          {}, "ask for it alone");
    }
    for (std::size_t i = 0; i < part.values.size(); ++i) {
      expansion.leave_open({plan.graph.equation_of(search.result), i}, part.values[i]);
    }
  }
  Finding finding{plan::squeezed(plan.graph.value_of(outer.equation).shape)};
  for (const Polynomial& entry : expansion.answer(outer)) {
    if (!entry.is_constant())
      throw Error("a formula round an unknown cannot hold letters", {},
                  "ask for the unknown alone");
    finding.values.push_back(entry.coefficient());
  }
  return finding;
}

}  // namespace

Finding find(const plan::Plan& plan, const plan::Question& question, std::span<const Real> numbers,
             Working& working, bool wants_formula) {
  number::require_long_fractions();
  const plan::Searches& searches = *question.searches;
  try {
    Finding finding;
    ClosedForms closed_forms;
    if (searches.formula) {
      finding = combined(plan, searches, *searches.formula, numbers, working, wants_formula);
    } else {
      Task task(plan, searches, searches.calls[0], numbers, working, wants_formula);
      finding = worked(task);
      closed_forms = std::move(task.variables.closed_forms);
    }
    for (const std::size_t index : searches.indices) pick(finding, index);
    if (searches.formula || !searches.indices.empty()) {
      finding.subject = working.symbols(question.formula);
      finding.remark.clear();
    }
    if (wants_formula) finding.closed_form = closed_form_of(finding, closed_forms);
    return finding;
  } catch (const number::MathError& failure) {
    throw Error(fmt::format("this cannot be worked out: {}", failure.what()), question.typed.span);
  }
}

Values values_of(const plan::Plan& plan, const plan::Question& question,
                 std::span<const Real> numbers) {
  constexpr int enough_bits = 4096;
  Values values;
  const auto attempt = [&] {
    Working silent;
    Finding finding = find(plan, question, numbers, silent, false);
    values = {std::move(finding.shape), std::move(finding.values)};
  };
  if (number::certify(attempt, enough_bits) == number::Certainty::Unsettled) {
    throw Error("the digits could not be settled", question.typed.span);
  }
  return values;
}

}  // namespace gradstep::unknowns
