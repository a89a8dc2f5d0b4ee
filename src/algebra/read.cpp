#include "algebra/read.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "catalog/formulas.hpp"

namespace gradstep::algebra {
namespace {

/// Whether a call works entry by entry, and so is a function of numbers.
bool is_scalar_call(const formula::Expr& call) {
  const catalog::Function* function = catalog::find_function(call->text);
  if (function == nullptr || function->kind == catalog::Function::Kind::Tensor) return false;
  return function->adjoint.empty() &&
         call->args.size() == catalog::formula_of(function->signature)->args.size() &&
         std::ranges::none_of(call->args, [](const formula::Expr& arg) {
           return arg->kind == formula::Kind::Keyword;
         });
}

}  // namespace

Rational rational_of(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    return rational_of(text.substr(0, slash)) / rational_of(text.substr(slash + 1));
  }
  constexpr std::int64_t largest_exponent = 1000;
  const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
  std::string digits(text.substr(0, mark));
  std::string exponent_text(text.substr(std::min(mark + 1, text.size())));
  std::erase(digits, '+');
  std::erase(exponent_text, '+');
  std::int64_t exponent =
      exponent_text.empty() ? 0 : as_whole(exponent_text).value_or(largest_exponent + 1);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<std::int64_t>(digits.size() - point);
  }
  if (std::abs(exponent) > largest_exponent) throw TooLarge();
  mpz_class scale;
  mpz_ui_pow_ui(scale.get_mpz_t(), 10, static_cast<unsigned>(std::abs(exponent)));
  const Rational whole(mpz_class(digits, 10));
  return exponent < 0 ? Rational(whole / scale) : Rational(whole * scale);
}

Term read(Algebra& algebra, const formula::Expr& expr,
          const std::function<Term(const formula::Expr&)>& atom) {
  using enum formula::Kind;
  const formula::Kind kind = expr->kind;
  if (kind == Number) return algebra.number(rational_of(expr->text));
  const bool is_arithmetic = (kind >= Negate && kind <= Power) || kind == Compare;
  if (!is_arithmetic && !(kind == Call && is_scalar_call(expr))) return atom(expr);
  Terms args;
  for (const formula::Expr& arg : expr->args) args.push_back(read(algebra, arg, atom));
  for (std::size_t i = 1; i < args.size(); ++i) {
    if (kind == Subtract) args[i] = -args[i];
    if (kind == Divide) args[i] = power(args[i], -1);
  }
  switch (kind) {
    case Negate: return -args[0];
    case Add:
    case Subtract: return algebra.sum(args);
    case Multiply:
    case Divide: return algebra.product(args);
    default: return algebra.call(kind == Power ? "^" : expr->text, std::move(args));
  }
}

Term read_catalog(const catalog::Function& function, std::string_view formula, const Terms& args,
                  Term output) {
  Algebra& algebra = *args[0]->algebra;
  const formula::Expr signature = catalog::formula_of(function.signature);
  return read(algebra, catalog::formula_of(formula), [&](const formula::Expr& name) {
    for (std::size_t i = 0; i < args.size(); ++i) {
      if (signature[i]->text == name->text) return args[i];
    }
    if (name->text == "a") return output;
    if (name->text == "pi") return algebra.call("pi", {});
    if (const auto set = algebra.kinks.find(name->text); set != algebra.kinks.end()) {
      return set->second;
    }
    return algebra.number(name->text == "step_at_zero" || name->text == "first_at_tie" ? 1 : 0);
  });
}

}  // namespace gradstep::algebra
