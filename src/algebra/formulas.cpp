#include "algebra/formulas.hpp"

#include "algebra/polynomial.hpp"
#include "algebra/read.hpp"
#include "algebra/simplify.hpp"
#include "algebra/write.hpp"

namespace gradstep::algebra {
namespace {

bool has_decimals(const formula::Expr& expr) {
  if (expr->kind == formula::Kind::Number)
    return expr->text.find_first_of(".eE") != std::string::npos;
  return std::ranges::any_of(expr->args, has_decimals);
}

/// Two names with one spelling may differ in their looks, as w₁ and w₂ of one parameter do.
std::string key_of(const formula::Expr& expr) {
  std::string key = std::to_string(static_cast<int>(expr->kind)) + expr->text + "(";
  for (const formula::Expr& arg : expr->args) key += key_of(arg);
  return key + ")";
}

formula::Expr rewritten(const formula::Expr& formula, const std::function<Term(Term)>& change) {
  try {
    Algebra algebra;
    std::map<std::string, Term> atoms;
    const Term term = read(algebra, formula, [&](const formula::Expr& atom) {
      Term& symbol = atoms[key_of(atom)];
      if (!symbol) symbol = algebra.declare({atom}).entry;
      return symbol;
    });
    const Term result = change(term);
    return result ? write({result}, {.decimals = has_decimals(formula)}) : formula;
  } catch (const TooLarge&) {
    return formula;
  } catch (const std::domain_error&) {
    return formula;
  }
}

}  // namespace

formula::Expr simplified(const formula::Expr& formula) {
  const Names none;
  return rewritten(formula, [&](Term term) { return Simplifier(none)(term); });
}

formula::Expr expanded(const formula::Expr& formula) {
  constexpr std::size_t most_terms = 500;
  return rewritten(formula, [](Term term) { return multiplied_out(term, most_terms); });
}

}  // namespace gradstep::algebra
