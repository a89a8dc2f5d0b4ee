// Printing an entry's result, and deciding between "=" and "≈" along its line.
#include "explain/worked_entry.hpp"

#include "explain/tensor_formula.hpp"

namespace gradstep::explain {

using formula::Kind;

bool is_bare(const formula::Expr& expr) {
  return expr->kind == Kind::Number ||
         (expr->kind == Kind::Negate && expr[0]->kind == Kind::Number);
}

number::Printed printed_result(const plan::Equation& equation, const Frame& frame, Part part,
                               const number::Rounding& rounding) {
  const auto printed = [&](plan::NodeId node) {
    return print(frame.values(node, part.sample.value_or(0))[part.entry.value_or(0)], rounding);
  };
  number::Printed text = printed(equation.reference);
  // A carried value is exact only because it has been rounded.
  if (frame.scene.is_carried && frame.has(equation.definition)) {
    const number::Printed before = printed(equation.definition);
    text.exact = before.exact && before.text == text.text;
  }
  return text;
}

void append_numbers(std::vector<document::Term>& terms, const WorkedEntry& entry) {
  const Substitution& numbers = entry.numbers;
  bool exact = entry.result.exact;
  if (numbers.expr && !is_bare(numbers.expr)) {
    const bool is_true = numbers.exact || numbers.is_exactly_zero;
    if (!entry.formula().operands.empty() || terms.empty()) {
      terms.push_back({as_term(numbers.expr), is_true});
    }
    exact = exact && is_true;
    if (entry.reduced.expr) terms.push_back({entry.reduced.expr, entry.reduced.exact && is_true});
  }
  if (!terms.empty() && is_bare(terms.back().expr)) terms.pop_back();
  terms.push_back({formula::numeral(entry.result.text), exact});
}

}  // namespace gradstep::explain
